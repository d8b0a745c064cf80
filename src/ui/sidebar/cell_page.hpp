#pragma once

#include "engine/py_cell.hpp"
#include "engine/reports.hpp"
#include "ui/view.hpp"

namespace pyforcalc::ui {

enum class Remedy : std::uint8_t { none, use_typed_range, calculate_again };

// What the panel says about a cell.
struct CellPage {
    OUString heading;
    OUString summary{};
    OUString notes{};
    OUString code{};
    OUString inputs{}; // where its variables come from
    OUString preview{};
    OUString output{};
    OUString traceback{};
    Remedy remedy = Remedy::none;

    bool operator==(const CellPage&) const = default;
};

// Runs no code and edits nothing.
CellPage page_for(const View& view, const calc::Position& position, const engine::CountUses& uses);

// Whether its error may only mean that it, or a cell that it reads, waits for the background.
bool is_waiting(const View& view, const calc::Position& position);

// Runs no code and edits nothing.
bool has_notes(const View& view, const engine::PyFormula& cell);

// What follows the address in the list of Python cells. An error takes the place of the `state`.
OUString state_and_code_of(const calc::Document& document, const calc::Position& position, std::string_view state);

} // namespace pyforcalc::ui
