#pragma once

#include "calc/uno.hpp"

#include <com/sun/star/beans/XPropertySet.hpp>
#include <com/sun/star/sheet/XSpreadsheet.hpp>
#include <com/sun/star/table/CellAddress.hpp>
#include <com/sun/star/table/CellRangeAddress.hpp>
#include <com/sun/star/table/XCell.hpp>

#include <compare>
#include <vector>

namespace pyforcalc::calc {

struct Position {
    std::int32_t sheet = 0;
    std::int32_t row = 0;
    std::int32_t column = 0;

    auto operator<=>(const Position&) const = default;
};

struct Block {
    Position first;
    std::int32_t rows = 1;
    std::int32_t columns = 1;

    static Block of(const css::table::CellRangeAddress& address);
    [[nodiscard]] bool contains(const Position& position) const;
    bool operator==(const Block&) const = default;
};

// A formula as the API writes it: English names and `;`, no braces.
struct Formula {
    Block block; // one cell unless it is an array formula
    OUString text;
    bool is_array = false;

    bool operator==(const Formula&) const = default;
};

// A Calc document's cells, by position.
class Document {
public:
    explicit Document(const Reference<css::beans::XPropertySet>& model) : model_(model) {}

    [[nodiscard]] const Reference<css::beans::XPropertySet>& model() const { return model_; }
    [[nodiscard]] std::int32_t sheet_count() const;
    [[nodiscard]] Reference<css::sheet::XSpreadsheet> sheet(std::int32_t index) const;
    [[nodiscard]] Reference<css::table::XCell> cell(const Position& position) const;
    [[nodiscard]] Reference<css::table::XCellRange> range(const Block& block) const;
    // "Sheet1.B2", "'My sheet'.A1:C4"
    [[nodiscard]] std::string name_of(const Block& block) const;

    // Each formula that calls one of our functions, once, in order of sheet, row and column.
    [[nodiscard]] std::vector<Formula> python_formulas() const;
    // The formula that fills this cell, if any.
    [[nodiscard]] std::optional<Formula> formula_at(const Position& position) const;

    // Enters the formula over whatever is there. Calc ignores this for an array on protected cells.
    void enter(const Formula& formula) const;
    // Computes the cell first if it is out of date. 0 if it shows no error.
    [[nodiscard]] std::int32_t error_at(const Position& position) const;
    void calculate_all() const;

private:
    Reference<css::beans::XPropertySet> model_;
};

} // namespace pyforcalc::calc
