#pragma once

// What the engine tells people about cells.

#include "engine/edit.hpp"
#include "formula/python_cell.hpp"

#include <functional>

namespace pyforcalc::engine {

struct CellFailure {
    std::string address;
    std::string message;
    std::string traceback;
    // False if the cell only passes on an error from an argument, or is in a circle. No Python of its own has failed.
    bool is_own = true;
};

// A warning about a cell that computed.
struct CellNote {
    std::string address;
    std::string text;
};

// What a Python cell has for the cells that take names from it.
struct VariablesOfCell {
    enum class State : std::uint8_t { unknown, ready, waiting, failed, saved, circular };

    State state = State::unknown;
    std::u16string handle{}; // if they are ready
};

// Code that is in no cell yet, with the references and links that it would get.
struct BoundDraft {
    PythonCell cell;
    std::vector<Position> sources{}; // one for each link
};

enum class Failures : std::uint8_t {
    shown, // the cell shows an error because its Python failed, could not be called, or could not spill
    all,   // also those that IFERROR and the like hide, and those that aren't the cell's own
};

// About one call of a formula: the first that failed or could not be made, else the outermost. The code, and a failure
// or notes in the outcome, have today's addresses.
struct CellReport {
    std::optional<std::u16string> code{};
    OutcomePtr outcome{};                  // null unless it is known to be this cell's
    std::optional<Position> error_cell{};  // in a plain argument, so that Calc made no call
    std::optional<std::string> obstacle{}; // why the result can't spill
    std::optional<codec::Failure> shows_saved_result_for{};
};

// At least as many as the calls in the workbook's formulas that run this code. Nothing if that isn't known.
using CountUses = std::function<std::optional<std::size_t>(CodeId)>;

} // namespace pyforcalc::engine
