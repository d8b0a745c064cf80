#pragma once

#include "formula/formula_text.hpp"
#include "office/document.hpp"
#include "office/sightings.hpp"

namespace pyforcalc::calc {

// A formula that calls Python, taken apart.
struct PythonCell {
    Formula formula;
    FormulaText text;
    // One for each call; absent where only Calc can work the code out.
    std::vector<std::optional<kernel::CodeId>> codes;
    bool uses_python_name = false; // only cells_reaching_python finds that out

    // `reads_code_cells` also looks into cells that hold code, which may compute them.
    static PythonCell of(const Document& document, Formula formula, bool reads_code_cells = true);

    [[nodiscard]] const Position& position() const { return formula.block.first; }
    [[nodiscard]] bool runs_code() const { return !text.calls.empty() || uses_python_name; }
    [[nodiscard]] bool is_spill() const { return formula.is_array && text.has_spill_mark(); }
    // An array formula without the mark has the size that the user chose.
    [[nodiscard]] bool may_spill() const { return is_spill() || (text.is_one_call && !formula.is_array); }
    // One call whose arguments change with each calculation but come from no cell, as in PY("..."; NOW()).
    [[nodiscard]] bool is_volatile_by_itself() const;
};

Face face_at(const Document& document, const Position& position);

} // namespace pyforcalc::calc
