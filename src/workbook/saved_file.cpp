#include "workbook/saved_file.hpp"

#include "archive/saved_cells.hpp"
#include "office/configuration.hpp"
#include "office/from_calc.hpp"
#include "office/trust/source.hpp"
#include "workbook/inner_results.hpp"

#include <com/sun/star/container/XNameAccess.hpp>
#include <com/sun/star/document/XStorageBasedDocument.hpp>
#include <com/sun/star/document/XUndoManagerSupplier.hpp>
#include <com/sun/star/embed/XStorage.hpp>
#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/io/XStream.hpp>
#include <com/sun/star/ucb/XSimpleFileAccess.hpp>
#include <com/sun/star/util/XModifiable.hpp>

namespace pyforcalc::calc {
namespace {

OUString url_of(const Document& document) {
    return as<css::frame::XModel>(document.model())->getURL();
}

// The flag for a modified document is no sign: calculating sets it too.
bool may_have_been_edited(const Reference<XComponentContext>& context, const Document& document) {
    const auto undo = as<css::document::XUndoManagerSupplier>(document.model())->getUndoManager();
    const auto settings = as<css::container::XNameAccess>(open_settings(context, "/org.openoffice.Office.Common/Undo"));
    const bool leaves_no_steps = settings->getByName("Steps") == Any(sal_Int32{0});
    return undo->isUndoPossible() != 0 || undo->isRedoPossible() != 0 ||
           (leaves_no_steps && as<css::util::XModifiable>(document.model())->isModified() != 0);
}

archive::SavedGrids saved_in_stream(const Reference<css::io::XInputStream>& stream, const Document& document,
                                    const std::vector<Block>& blocks) {
    const auto content = [&](const archive::TakeBytes& take) {
        constexpr sal_Int32 chunk_size = 1 << 16;
        Sequence<sal_Int8> chunk;
        while (const auto count = stream->readBytes(chunk, chunk_size)) {
            take({reinterpret_cast<const char*>(chunk.getConstArray()), static_cast<std::size_t>(count)});
        }
    };
    return archive::saved_in_ods(content, blocks, null_date_of(document.model()));
}

std::optional<archive::SavedGrids> saved_grids_in(const Reference<XComponentContext>& context, const Document& document,
                                                  const std::vector<Block>& blocks) {
    OUString filter;
    load_argument(document.model(), "FilterName") >>= filter;
    const auto path = local_path(url_of(document));
    if (filter.startsWith("calc8")) {
        // The storage has the password, and the bytes that were loaded.
        const auto storage = as<css::document::XStorageBasedDocument>(document.model())->getDocumentStorage();
        return saved_in_stream(storage->cloneStreamElement("content.xml")->getInputStream(), document, blocks);
    }
    if (path && filter.indexOf("Flat XML") >= 0) {
        const auto files = create<css::ucb::XSimpleFileAccess>(context, "com.sun.star.ucb.SimpleFileAccess");
        return saved_in_stream(files->openFileRead(url_of(document)), document, blocks);
    }
    if (path && (filter.indexOf("Excel 2007") >= 0 || filter.indexOf("Office Open XML") >= 0) &&
        !filter.endsWith("Binary")) {
        return archive::saved_in_xlsx(archive::ZipReader(*path), blocks);
    }
    return std::nullopt;
}

} // namespace

std::optional<std::filesystem::file_time_type> file_time_of(const Document& document) {
    std::error_code error;
    const auto time = std::filesystem::last_write_time(local_path(url_of(document)).value_or(""), error);
    return error ? std::nullopt : std::optional(time);
}

std::optional<std::map<Position, engine::SavedFormula>>
saved_formulas_in(const Reference<XComponentContext>& context, const Document& document,
                  std::optional<std::filesystem::file_time_type> time_at_load, const std::vector<Block>& blocks) {
    auto grids = may_have_been_edited(context, document) || file_time_of(document) != time_at_load
                     ? std::nullopt
                     : saved_grids_in(context, document, blocks);
    if (!grids) {
        return std::nullopt;
    }
    auto inner = read_inner_results(document);
    std::map<Position, engine::SavedFormula> formulas;
    for (auto& [position, grid] : *grids) {
        formulas.emplace(position, engine::SavedFormula{.shown = std::move(grid), .inner = std::move(inner[position])});
    }
    return formulas;
}

} // namespace pyforcalc::calc
