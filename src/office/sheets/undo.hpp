#pragma once

#include "office/sheets/formats.hpp"

#include <variant>

namespace pyforcalc::calc {

struct FormulaChange {
    Formula before;
    Formula after;
};

// By key; 0 is General.
struct FormatChange {
    std::vector<Block> blocks;
    std::int32_t before = 0;
    std::int32_t after = 0;
};

using Change = std::variant<FormulaChange, FormatChange, WidthChange>;

// Leaves no Undo step. One recorded in mid-Undo would delete the step that is being undone, and crash the office.
void make_change(const Document& document, const Change& change);

// Makes changes that have been made part of the user's last Undo step. False if there is none, or if there are
// steps to redo, which Calc would drop.
// Calc's own record of an array formula would redo it in the wrong syntax, and give #NAME?.
bool join_last_undo_step(
    const Document& document, std::vector<Change> changes, std::function<void()> on_formats_undone = [] {});

} // namespace pyforcalc::calc
