#pragma once

#include "formula/formula_display.hpp"
#include "office/document.hpp"
#include "ui/view.hpp"

#include <optional>
#include <vector>

namespace pyforcalc::ui {

using calc::Block;
using calc::Formula;
using calc::is_spill;
using calc::Position;

// The blocks of cells that are selected, on any sheet. None if a shape is selected.
std::vector<Block> selected_blocks(const View& view);
bool is_protected(const calc::Document& document, std::int32_t sheet);
bool is_read_only(const calc::Document& document);
// The selection, if it is one block of cells on one sheet that nothing protects, and no cell is being edited.
std::optional<Block> editable_selection(const View& view);
// The array formulas that lie partly inside the block and partly outside. None unless one of them is a spill.
std::vector<Formula> arrays_across(const calc::Document& document, const Block& block);
// The spill that fills this cell.
std::optional<Formula> spill_at(const calc::Document& document, const Position& position);

// True while the user types into a cell, or picks cells for a dialog.
bool is_editing(const View& view);

// With its Python cell, if it has one, as that would be typed today.
Formula as_typed(Formula formula);

} // namespace pyforcalc::ui
