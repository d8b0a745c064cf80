#pragma once

#include "archive/xlsx_parts.hpp"
#include "excel/write/area.hpp"
#include "excel/write/package.hpp"

#include <set>

namespace pyforcalc::excel::write {

using formula::Block;
using formula::Position;

struct FormulaCell {
    pugi::xml_node cell;
    Block block;
    bool is_array = false;
};

// The cells of an .xlsx file that Calc has written. A sheet is parsed only when it is asked for.
class XlsxBook {
public:
    explicit XlsxBook(Package& package);

    [[nodiscard]] Package& package() const { return package_; }
    [[nodiscard]] const archive::XlsxParts& parts() const { return parts_; }
    [[nodiscard]] const SheetNames& sheet_names() const { return names_; }
    [[nodiscard]] std::int32_t sheet_count() const { return static_cast<std::int32_t>(names_.size()); }
    pugi::xml_node workbook() { return package_.root(parts_.workbook); }
    pugi::xml_node sheet(std::int32_t index) { return package_.root(parts_.sheets.at(index).part); }

    // A quick test, on the sheet's bytes.
    [[nodiscard]] bool sheet_has_any(std::int32_t index, const std::vector<std::string>& texts) const;
    // By their first cells, as Calc wrote them.
    const std::map<Position, FormulaCell>& formulas_on(std::int32_t sheet) { return index_of(sheet).formulas; }
    // Null unless a formula starts there.
    const FormulaCell* formula_at(const Position& position);
    // Those that the file has, row by row.
    std::vector<std::pair<Position, pugi::xml_node>> cells_in(const Block& block);

    // A1 is on this sheet. A name that stands for cells gives those.
    std::optional<Area> area_of(std::u16string_view reference, std::optional<std::int32_t> sheet);
    // An area that reaches the sheet's edge, up to its last value.
    Block in_use(const Area& area);

private:
    struct Index {
        std::map<std::int32_t, pugi::xml_node> rows;
        std::map<Position, FormulaCell> formulas;
    };

    Index& index_of(std::int32_t sheet);

    Package& package_;
    archive::XlsxParts parts_;
    SheetNames names_;
    std::map<std::int32_t, Index> indexes_;
};

// An element's formula with `;` between arguments, as src/formula expects; and the reverse.
std::u16string formula_in(const pugi::xml_node& element);
void set_formula(pugi::xml_node element, std::u16string_view text);

// What a formula's cell shows, if that is text.
std::u16string cached_text_of(const pugi::xml_node& cell);
bool shows_handle(const pugi::xml_node& cell);

} // namespace pyforcalc::excel::write
