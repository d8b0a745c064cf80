#pragma once

// The values of an .xlsx file's cells.

#include "excel/write/xlsx_book.hpp"

namespace pyforcalc::excel::write {

class CellValues {
public:
    // Our format for logicals becomes General, since only Calc can read it.
    explicit CellValues(XlsxBook& book);

    // A sheet that has one of these in its bytes needs `mark_logicals`.
    [[nodiscard]] std::vector<std::string> signs_of_logicals() const;
    // Calc writes them as numbers, which only our format made logicals.
    void mark_logicals(std::int32_t sheet);
    // Text, or a number in the format General.
    [[nodiscard]] bool is_basic(const pugi::xml_node& cell) const;
    // Its results stay, as if they had been typed.
    void drop_formula(const FormulaCell& formula);

private:
    XlsxBook& book_;
    std::set<int> logical_styles_;
    std::set<int> formatted_styles_;
};

} // namespace pyforcalc::excel::write
