#include "excel/write/xlsx_book.hpp"

#include "codec/utf.hpp"
#include "formula/lexer.hpp"
#include "kernel/handle_text.hpp"

#include <algorithm>

namespace pyforcalc::excel::write {
namespace {

// Arrays keep both of their separators.
std::u16string with_separator(std::u16string_view text, std::u16string_view from, std::u16string_view to) {
    std::u16string changed;
    bool is_in_array = false;
    for (const auto& token : formula::tokens_of(text)) {
        is_in_array = token.kind == formula::TokenKind::array_open ||
                      (is_in_array && token.kind != formula::TokenKind::array_close);
        changed += !is_in_array && token.text == from ? to : token.text;
    }
    return changed;
}

Position position_of_cell(const pugi::xml_node& cell, std::int32_t sheet) {
    const auto block = archive::block_named(cell.attribute("r").value(), sheet);
    if (!block) {
        throw std::runtime_error("LibreOffice wrote a cell without its address");
    }
    return block->first;
}

} // namespace

XlsxBook::XlsxBook(Package& package) : package_(package), parts_(archive::XlsxParts::of(package.zip())) {
    for (const auto& each : parts_.sheets) {
        names_.push_back(codec::utf16_of(each.name));
    }
}

bool XlsxBook::sheet_has_any(std::int32_t index, const std::vector<std::string>& texts) const {
    const auto bytes = package_.bytes(parts_.sheets.at(index).part);
    return std::ranges::any_of(texts, [&](const std::string& text) { return bytes.find(text) != std::string::npos; });
}

XlsxBook::Index& XlsxBook::index_of(std::int32_t sheet_number) {
    const auto [entry, is_new] = indexes_.try_emplace(sheet_number);
    auto& index = entry->second;
    for (const auto& row : (is_new ? sheet(sheet_number) : pugi::xml_node()).child("sheetData").children("row")) {
        index.rows.emplace(row.attribute("r").as_int() - 1, row);
        for (const auto& cell : row.children("c")) {
            if (const auto text = cell.child("f")) {
                const auto position = position_of_cell(cell, sheet_number);
                const auto array = std::string_view(text.attribute("t").value()) == "array"
                                       ? archive::block_named(text.attribute("ref").value(), sheet_number)
                                       : std::nullopt;
                index.formulas[position] = {
                    .cell = cell, .block = array.value_or(Block{.first = position}), .is_array = array.has_value()};
            }
        }
    }
    return index;
}

const FormulaCell* XlsxBook::formula_at(const Position& position) {
    const auto& formulas = formulas_on(position.sheet);
    const auto found = formulas.find(position);
    return found == formulas.end() ? nullptr : &found->second;
}

std::vector<std::pair<Position, pugi::xml_node>> XlsxBook::cells_in(const Block& block) {
    const auto& rows = index_of(block.first.sheet).rows;
    std::vector<std::pair<Position, pugi::xml_node>> cells;
    for (auto row = rows.lower_bound(block.first.row); row != rows.end() && row->first <= block.last().row; ++row) {
        for (const auto& cell : row->second.children("c")) {
            if (const auto position = position_of_cell(cell, block.first.sheet); block.contains(position)) {
                cells.emplace_back(position, cell);
            }
        }
    }
    return cells;
}

std::optional<Area> XlsxBook::area_of(std::u16string_view reference, std::optional<std::int32_t> own_sheet) {
    if (auto area = Area::parse(reference, Syntax::xlsx, names_, own_sheet)) {
        return area;
    }
    // A sheet's own name hides the workbook's.
    pugi::xml_node found;
    for (const auto& name : workbook().child("definedNames").children("definedName")) {
        const auto scope = name.attribute("localSheetId");
        if (formula::is_same_name(codec::utf16_of(name.attribute("name").value()), reference) &&
            (scope.empty() ? found.empty() : scope.as_int() == own_sheet)) {
            found = name;
        }
    }
    return Area::parse(formula_in(found), Syntax::xlsx, names_, std::nullopt);
}

Block XlsxBook::in_use(const Area& area) {
    auto used = area.block;
    used.rows = area.reaches_last_row() ? 1 : used.rows;
    used.columns = area.reaches_last_column() ? 1 : used.columns;
    for (const auto& [position, cell] : cells_in(area.block)) {
        if (*cell.child_value("v") != '\0' || *cell.child("is").child_value("t") != '\0') {
            used.rows = std::max(used.rows, position.row - used.first.row + 1);
            used.columns = std::max(used.columns, position.column - used.first.column + 1);
        }
    }
    return used;
}

std::u16string formula_in(const pugi::xml_node& element) {
    return with_separator(codec::utf16_of(element.child_value()), u",", u";");
}

void set_formula(pugi::xml_node element, std::u16string_view text) {
    element.text().set(codec::utf8_of(with_separator(text, u";", u",")).c_str());
}

std::u16string cached_text_of(const pugi::xml_node& cell) {
    return std::string_view(cell.attribute("t").value()) == "str" ? archive::unescaped(cell.child_value("v")) : u"";
}

bool shows_handle(const pugi::xml_node& cell) {
    return kernel::handle_id_in(cached_text_of(cell)).has_value();
}

} // namespace pyforcalc::excel::write
