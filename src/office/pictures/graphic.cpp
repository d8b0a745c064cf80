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

} // namespace pyforcalc::calc
