#pragma once

#include "office/sheets/chart_ranges.hpp"
#include "office/sheets/formats.hpp"
#include "office/sheets/last_tables.hpp"
#include "office/sheets/looks.hpp"

#include <memory>
#include <variant>

namespace pyforcalc::calc {

struct FormulaChange {
    Formula before;
    Formula after;
    // Rows of the larger that take the conditional formats above them, which Calc can't do while the formula is there.
    std::vector<Block> conditional_rows{};
};

// By key; 0 is General.
struct FormatChange {
    std::vector<Block> blocks;
    std::int32_t before = 0;
    std::int32_t after = 0;
};

// Undo takes back what is known of a spill's size too, as it does the ranges of its charts.
struct LastTableChange {
    std::shared_ptr<LastTables> tables;
    Block before;
    Block after;
};

using Change = std::variant<FormulaChange, FormatChange, WidthChange, LookChange, ChartChange, LastTableChange>;

// Returns the formula as Calc spells it. Throws if Calc refuses.
Formula change_formula(const Document& document, const FormulaChange& change);

// Leaves no Undo step. One recorded in mid-Undo would delete the step that is being undone, and crash the office.
void make_change(const Document& document, const Change& change);

// Makes changes that have been made part of the user's last Undo step. False if there is none, or if there are
// steps to redo, which Calc would drop.
// Calc's own record of an array formula would redo it in the wrong syntax, and give #NAME?.
bool join_last_undo_step(
    const Document& document, std::vector<Change> changes, std::function<void()> on_formats_undone = [] {});

} // namespace pyforcalc::calc
