#include "files/excel_import/source_file.hpp"

#include "archive/bad_file.hpp"
#include "office/trust/source.hpp"

#include <com/sun/star/io/XTempFile.hpp>
#include <com/sun/star/ucb/XSimpleFileAccess.hpp>

namespace pyforcalc::calc {
namespace {

// Unlike the model's own, this is there for a document that was made from a template.
OUString loaded_url(const Document& document) {
    OUString url;
    load_argument(document.model(), "URL") >>= url;
    return url;
}

// The office doesn't hand out the stream that it has read.
Reference<css::io::XTempFile> fetch_again(const Reference<XComponentContext>& context, const OUString& url) {
    constexpr sal_Int32 chunk_size = 1 << 20;
    const auto input =
        create<css::ucb::XSimpleFileAccess>(context, "com.sun.star.ucb.SimpleFileAccess")->openFileRead(url);
    auto copy = create<css::io::XTempFile>(context, "com.sun.star.io.TempFile");
    for (Sequence<sal_Int8> chunk; input->readBytes(chunk, chunk_size) > 0;) {
        copy->getOutputStream()->writeBytes(chunk);
    }
    copy->getOutputStream()->flush();
    return copy;
}

} // namespace

bool ExcelSource::is_remote(const Document& document) {
    return !local_path(loaded_url(document));
}

std::optional<ExcelSource> ExcelSource::of(const Reference<XComponentContext>& context, const Document& document) {
    OUString filter;
    load_argument(document.model(), "FilterName") >>= filter;
    if (filter.indexOf("Excel 2007") < 0 && filter.indexOf("Office Open XML") < 0) {
        return std::nullopt;
    }
    if (filter.endsWith("Binary")) {
        throw archive::BadFile("it is an .xlsb file. In Excel, save it as .xlsx");
    }
    if (const auto path = local_path(loaded_url(document))) {
        return ExcelSource{.path = *path};
    }
    std::optional<ExcelSource> source;
    error_of([&] {
        const auto copy = fetch_again(context, loaded_url(document));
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
