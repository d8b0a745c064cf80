#include "files/excel_import/source_file.hpp"

#include "archive/bad_file.hpp"
#include "office/scoped.hpp"
#include "office/trust/source.hpp"

#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/io/XTempFile.hpp>

namespace pyforcalc::calc {
namespace {

Reference<css::io::XTempFile> copy_of_stream(const Reference<XComponentContext>& context, const Document& document) {
    const auto input = source_stream(document.model());
    constexpr sal_Int32 chunk_size = 1 << 20;
    const auto seekable = as<css::io::XSeekable>(input);
    const AtExit restore([&, position = seekable->getPosition()] { seekable->seek(position); });
    seekable->seek(0);
    auto copy = create<css::io::XTempFile>(context, "com.sun.star.io.TempFile");
    for (Sequence<sal_Int8> chunk; input->readBytes(chunk, chunk_size) > 0;) {
        copy->getOutputStream()->writeBytes(chunk);
    }
    copy->getOutputStream()->flush();
    return copy;
}

} // namespace

std::optional<ExcelSource> ExcelSource::of(const Reference<XComponentContext>& context, const Document& document) {
    OUString filter;
    load_argument(document.model(), "FilterName") >>= filter;
    if (filter.indexOf("Excel 2007") < 0 && filter.indexOf("Office Open XML") < 0) {
        return std::nullopt;
    }
    if (filter.endsWith("Binary")) {
        throw archive::BadFile("it is an .xlsb file. In Excel, save it as .xlsx");
    }
    if (const auto path = local_path(as<css::frame::XModel>(document.model())->getURL())) {
        return ExcelSource{.path = *path};
    }
    std::optional<ExcelSource> source;
    error_of([&] {
        const auto copy = copy_of_stream(context, document);
        if (const auto path = local_path(copy->getUri())) {
            source = {.path = *path, .copy = as<XInterface>(copy)};
        }
    });
    if (!source) {
        throw archive::BadFile("it can't be read a second time. Open a copy on this computer");
    }
    return source;
}

} // namespace pyforcalc::calc
