#include "files/copies/rewriting.hpp"

#include "audit/words.hpp"
#include "engine/error_codes.hpp"
#include "files/excel_import/excel_import.hpp"
#include "files/excel_import/findings.hpp"
#include "files/excel_import/kept_scripts.hpp"
#include "formula/lexer.hpp"
#include "office/options.hpp"
#include "office/pictures/shape.hpp"
#include "office/scripts.hpp"
#include "office/strings.hpp"
#include "office/trust/source.hpp"

#include <com/sun/star/container/XNamed.hpp>
#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/sheet/XSheetCellCursor.hpp>
#include <com/sun/star/sheet/XSheetCellRange.hpp>
#include <osl/file.hxx>

namespace pyforcalc::calc {
namespace {

// With the cells that it is merged with.
bool lies_in_cell(const Document& document, const Reference<css::drawing::XShape>& shape, const Position& cell) {
    // Rows and columns are rounded, in 1/100 mm.
    constexpr sal_Int32 slack = 30;
    const auto cursor =
        document.sheet(cell.sheet)->createCursorByRange(as<css::sheet::XSheetCellRange>(document.cell(cell)));
    cursor->collapseToMergedArea();
    const auto corner = as<css::beans::XPropertySet>(cursor)->getPropertyValue("Position").get<css::awt::Point>();
    const auto room = as<css::beans::XPropertySet>(cursor)->getPropertyValue("Size").get<css::awt::Size>();
    const auto start = shape->getPosition();
    const auto size = shape->getSize();
    return start.X + slack >= corner.X && start.X + size.Width <= corner.X + room.Width + slack &&
           start.Y + slack >= corner.Y && start.Y + size.Height <= corner.Y + room.Height + slack;
}

std::vector<excel::write::Picture> pictures_to_rewrite(const Document& document) {
    std::vector<excel::write::Picture> pictures;
    for (std::int32_t sheet = 0, count = document.sheet_count(); sheet < count; ++sheet) {
        const auto cells = document.whole_sheet(sheet);
        for (const auto& picture : PictureShape::on_sheet(document, sheet)) {
            const auto shape = as<css::drawing::XShape>(picture.identity());
            const auto& owner = picture.label.owner;
            pictures.push_back({.name = to_utf8(as<css::container::XNamed>(shape)->getName()),
                                .owner = owner,
                                .is_hidden = picture.is_hidden(),
                                .lies_in_its_cell = cells.contains(owner) && lies_in_cell(document, shape, owner)});
        }
    }
    return pictures;
}

excel::write::Facts facts_to_rewrite(Workbook& workbook, excel::write::Aim aim) {
    const auto& document = workbook.document();
    const auto scripts = aim == excel::write::Aim::values_copy ? Scripts() : read_scripts(document.model());
    return {.script = scripts.initialization,
            .shares_namespace = scripts.shared_namespace,
            .follows_excel = follows_excel(document.model()),
            .kept_scripts = read_kept_scripts(document),
            .pictures = pictures_to_rewrite(document),
            .preview_of =
                [&workbook](std::u16string_view handle) {
                    const auto* held = workbook.session().held_for(handle);
                    return held != nullptr ? held->preview : std::u16string();
                },
            .error_at =
                [&document](const Position& cell) {
                    const auto code = document.error_at(cell);
                    return code != 0 ? std::optional(engine::error_of_calc_code(code)) : std::nullopt;
                }};
}

} // namespace

SaveNotes rewrite_file(Workbook& workbook, const std::filesystem::path& from, const std::filesystem::path& to,
                       excel::write::Aim aim) {
    const auto facts = facts_to_rewrite(workbook, aim);
    SaveNotes lines;
    if (const auto saved = workbook.engine().saved_results(); !saved.empty() && aim != excel::write::Aim::save) {
        lines.push_back("The copy has saved results, not fresh ones, in " + audit::counted(saved.size(), "cell") +
                        " that this machine can't compute, starting with " +
                        workbook.document().name_of({.first = saved.begin()->first}));
    }
    for (const auto& [place, text] : from.extension() == ".ods" ? excel::write::rewrite_ods_with_values(from, to, facts)
                                                                : excel::write::rewrite_xlsx(from, to, aim, facts)) {
        lines.push_back(place.empty() ? text : std::string(place).append(": ").append(text));
    }
    return lines;
}

// Calc first compiles each formula as for Excel 97, and recurses without end once that passes 64 KB.
void check_fits_in_xlsx(const Document& document) {
    constexpr std::size_t most_bytes = 65'000;
    constexpr std::size_t longest_string = 255;
    constexpr std::size_t most_bytes_in_a_token = 12;
    for (const auto& formula : document.python_formulas()) {
        std::size_t bytes = 0;
        for (const auto& token : tokens_of(formula.text)) {
            bytes += most_bytes_in_a_token +
                     (token.kind == TokenKind::string ? 2 * std::min(token.text.size(), longest_string) : 0);
        }
        if (bytes > most_bytes) {
            throw std::runtime_error("the code in " + document.name_of({.first = formula.block.first}) +
                                     " is too long for an .xlsx file. Split it, or save as .ods");
        }
    }
}

bool is_same_file(const OUString& url, const OUString& other_url) {
    const auto path = local_path(url);
    const auto other = local_path(other_url);
    std::error_code ignored;
    return path && other ? std::filesystem::equivalent(*path, *other, ignored) : !url.isEmpty() && url == other_url;
}

OUString url_of_path(const std::filesystem::path& file) {
    OUString url;
    osl::FileBase::getFileURLFromSystemPath(from_utf8(file.native()), url);
    return url;
}

std::optional<OUString> file_with_unread_code(const Document& document) {
    if (!has_unread_excel_code(document)) {
        return std::nullopt;
    }
    auto& original = ExcelReport::find(document)->original_url;
    if (!original) {
        original = as<css::frame::XModel>(document.model())->getURL();
    }
    return original;
}

} // namespace pyforcalc::calc
