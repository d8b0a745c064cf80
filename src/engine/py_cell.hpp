#pragma once

#include "engine/sheets.hpp"
#include "formula/formula_text.hpp"

namespace pyforcalc::engine {

// A formula that reaches our functions, taken apart.
struct PyFormula {
    Formula formula;
    FormulaText text;
    // One for each call. Absent where the code is not in the formula, until read_codes has found it.
    std::vector<std::optional<CodeId>> codes;
    bool name_runs_code = false; // it uses a named expression that does
    bool name_makes_handle = false;

    static PyFormula of(Formula formula);

    [[nodiscard]] const Position& position() const { return formula.block.first; }
    [[nodiscard]] bool runs_code() const { return !text.calls.empty() || name_runs_code; }
    [[nodiscard]] bool is_spill() const { return formula.is_array && text.has_spill_mark(); }
    // An array formula without the mark has the size that the user chose.
    [[nodiscard]] bool may_spill() const { return is_spill() || (text.is_one_call && !formula.is_array); }
    [[nodiscard]] bool may_show_handle() const { return text.makes_handles || name_makes_handle; }
    [[nodiscard]] bool may_call(CodeId code) const;
};

// The formulas in these blocks that call our functions, themselves or through named expressions. Each comes once, in
// order of sheet, row and column. It computes nothing.
std::vector<PyFormula> python_formulas(const Sheets& sheets, const std::vector<Block>& blocks);

// The code of a call, where the formula or the cells that it names hold it.
std::optional<std::u16string> written_code(const Sheets& sheets, const PyFormula& formula, const CallSite& call);

// Why a cell shows #REF! in place of its result.
struct Obstacle {
    std::string words;
    bool is_unsteady = false; // nothing is in its way, so only a new calculation can help

    bool operator==(const Obstacle&) const = default;
};

// What the engine knows of one Python formula.
struct PyCell : PyFormula {
    // What the settle step has yet to do for it.
    enum class Task : std::uint8_t { none, find_answer, plan };

    explicit PyCell(PyFormula parsed) : PyFormula(std::move(parsed)) {}
    void forget_answers() {
        answer.reset();
        calls.reset();
        task = task == Task::plan ? Task::find_answer : task;
    }

    Task task = Task::none;
    // What the formula's outermost call gave, if the formula is that call and this is known.
    AnswerPtr answer{};
    // All of its calls, in order, if we computed it ourselves.
    std::optional<std::vector<AnswerPtr>> calls{};
    // No answer before this one is news about it.
    Serial known_as_of = 0;
    std::optional<Obstacle> obstacle{};
    bool has_picture = false;
    OutcomePtr picture{};      // the one that we placed last
    bool is_explained = false; // someone asked for its calls, and may ask again
};

Face face_of(const Shown& shown);

} // namespace pyforcalc::engine
