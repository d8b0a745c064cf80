#include "office/pictures/graphic.hpp"

#include <com/sun/star/graphic/XGraphicProvider.hpp>
#include <com/sun/star/io/XInputStream.hpp>

namespace pyforcalc::calc {

// From a stream, so that a workbook embeds it.
Reference<css::graphic::XGraphic> graphic_from(const Reference<XComponentContext>& context, std::string_view bytes) {
    const Sequence<sal_Int8> content(reinterpret_cast<const sal_Int8*>(bytes.data()),
                                     static_cast<sal_Int32>(bytes.size()));
    css::beans::PropertyValue source;
    source.Name = "InputStream";
    source.Value <<= create<css::io::XInputStream>(context, "com.sun.star.io.SequenceInputStream", Any(content));
    return create<css::graphic::XGraphicProvider>(context, "com.sun.star.graphic.GraphicProvider")
        ->queryGraphic({&source, 1});
}

Reference<css::graphic::XGraphic> empty_graphic(const Reference<XComponentContext>& context) {
    // It is a PNG of one clear pixel: for an SVG that draws nothing, Calc puts a broken image in an .xlsx file.
    constexpr std::string_view empty_picture(
        "\x89\x50\x4e\x47\x0d\x0a\x1a\x0a\x00\x00\x00\x0d\x49\x48\x44\x52\x00\x00\x00\x01\x00\x00\x00\x01"
        "\x08\x06\x00\x00\x00\x1f\x15\xc4\x89\x00\x00\x00\x0b\x49\x44\x41\x54\x78\x9c\x63\x60\x00\x02\x00"
        "\x00\x05\x00\x01\x7a\x5e\xab\x3f\x00\x00\x00\x00\x49\x45\x4e\x44\xae\x42\x60\x82",
        68);
    return graphic_from(context, empty_picture);
}

} // namespace pyforcalc::calc
