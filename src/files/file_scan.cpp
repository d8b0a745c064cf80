#include "files/file_scan.hpp"

#include <com/sun/star/container/XNameAccess.hpp>
#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/io/XInputStream.hpp>
#include <com/sun/star/ucb/XSimpleFileAccess.hpp>

#include <algorithm>
#include <string_view>

namespace pyforcalc::calc {
namespace {

// Each name of a Python function has a word that starts with "py". "Copy" has none.
bool has_python_word(std::string_view text) {
    for (const char second : {'y', 'Y'}) {
        for (auto at = text.find(second, 2); at != std::string_view::npos; at = text.find(second, at + 1)) {
            const auto before = text[at - 2] | ' ';
            if ((text[at - 1] | ' ') == 'p' && (before < 'a' || before > 'z')) {
                return true;
            }
        }
    }
    return false;
}

// Calc writes a name that it doesn't know in lower case, and one that it knows in upper case.
bool has_unknown_own_name(std::string_view text) {
    return text.find("org.pyforcalc.addin.") != std::string_view::npos;
}

bool part_may_hold(const Reference<css::io::XInputStream>& part, bool (*is_in)(std::string_view)) {
    constexpr sal_Int32 chunk_size = 1 << 16;
    Sequence<sal_Int8> chunk;
    std::string text;
    while (const auto count = part->readBytes(chunk, chunk_size)) {
        const bool is_first = text.empty();
        // The last letters stay, for a word that spans two chunks.
        text.erase(0, text.size() - std::min<std::size_t>(text.size(), 32));
        text.append(reinterpret_cast<const char*>(chunk.getConstArray()), count);
        // An encrypted part, or one in UTF-16, can't be searched.
        if ((is_first && !text.starts_with("<?xml") && !text.starts_with("<work")) || is_in(text)) {
            return true;
        }
    }
    return false;
}

bool holds_formulas(const OUString& part) {
    return part == "content.xml" || part == "xl/workbook.xml" ||
           (part.startsWith("xl/worksheets/") && part.endsWith(".xml"));
}

Reference<css::container::XNameAccess> open_archive(const Reference<XComponentContext>& context, const OUString& url) {
    return create<css::container::XNameAccess>(context, "com.sun.star.packages.zip.ZipFileAccess", Any(url));
}

} // namespace

bool file_may_hold_python(const Reference<XComponentContext>& context, const Document& document) {
    const auto model = as<css::frame::XModel>(document.model());
    const auto arguments = model->getArgs();
    const bool is_recovered = std::ranges::any_of(
        items(arguments), [](const css::beans::PropertyValue& argument) { return argument.Name == "SalvagedFile"; });
    if (is_recovered || !model->getURL().startsWith("file:")) {
        return true;
    }
    bool may_hold = true;
    // Any other file that is no zip archive throws.
    error_of([&] {
        if (model->getURL().endsWith(".fods")) {
            const auto files = create<css::ucb::XSimpleFileAccess>(context, "com.sun.star.ucb.SimpleFileAccess");
            may_hold = part_may_hold(files->openFileRead(model->getURL()), has_python_word);
            return;
        }
        const auto archive = open_archive(context, model->getURL());
        const auto parts = archive->getElementNames();
        const auto sheets = std::ranges::count_if(items(parts), holds_formulas) - 1;
        const bool is_usual = archive->hasByName("content.xml") != 0 || sheets >= document.sheet_count();
        may_hold = !is_usual || std::ranges::any_of(items(parts), [&](const OUString& part) {
            return holds_formulas(part) &&
                   part_may_hold(as<css::io::XInputStream>(archive->getByName(part)), has_python_word);
        });
    });
    return may_hold;
}

bool is_xlsx_saved_without_us(const Reference<XComponentContext>& context, const Document& document) {
    const auto url = as<css::frame::XModel>(document.model())->getURL();
    bool found = false;
    if (url.startsWith("file:")) {
        error_of([&] {
            const auto archive = open_archive(context, url);
            const auto parts = archive->getElementNames();
            found = std::ranges::any_of(items(parts), [&](const OUString& part) {
                return part.startsWith("xl/") && holds_formulas(part) &&
                       part_may_hold(as<css::io::XInputStream>(archive->getByName(part)), has_unknown_own_name);
            });
        });
    }
    return found;
}

} // namespace pyforcalc::calc
