#pragma once

#include "engine/engine.hpp"
#include "engine/fake_python.hpp"

#include <map>

namespace pyforcalc::engine::fake {

// "B2", "B2:C9"
Block block_named(std::u16string_view name);
Block block_named(std::string_view name);
std::string name_for(const Block& block);

// One sheet that computes as Calc does: lazily, arrays even with AutoCalculate off, volatile formulas after each edit.
// Its formulas are one PY call, PY.ERROR(cell) or SUM(range). An argument is a number, RAND(), an address, or an
// address followed by *1. scenarios.txt holds it to the real Calc.
class Calc : public Sheets, public Host {
public:
    // As typed, with PY for the function's full name. Empty text clears the cell, or the whole array there.
    void type(const Position& position, std::string_view text);
    void type(std::string_view address, std::string_view text) { type(block_named(address).first, text); }
    void press_f9();
    // The main loop runs until no cell waits, or for this many turns.
    void wait(int most_turns = 10'000);
    // Numbers, text and errors with spaces between, and _ for a blank.
    [[nodiscard]] std::string read(const Block& block) const;
    [[nodiscard]] std::string read(std::string_view address) const { return read(block_named(address)); }

    Python python;
    Engine engine{*this, python, *this};
    std::optional<std::map<Position, SavedFormula>> file; // until the workbook is edited
    bool is_automatic = true;
    bool has_window = false;
    bool caller_is_a_person = true;
    std::optional<Progress> progress;
    mutable std::map<Position, int> times_computed;
    int entries = 0;
    std::map<Position, Format> cell_formats;

    [[nodiscard]] bool calculates_automatically() const override { return is_automatic; }
    [[nodiscard]] bool rounds_values() const override { return false; }
    [[nodiscard]] std::vector<Block> used_blocks() const override {
        return {{.first = {}, .rows = 1 << 20, .columns = 1024}};
    }
    [[nodiscard]] std::vector<Formula> formulas_in(const Block& block) const override;
    [[nodiscard]] std::optional<Formula> formula_at(const Position& position) const override;
    [[nodiscard]] std::vector<NamedExpression> names() const override { return {}; }
    [[nodiscard]] std::vector<std::u16string> sheet_names() const override { return {u"Sheet1"}; }
    [[nodiscard]] std::vector<std::u16string> table_names() const override { return {}; }
    [[nodiscard]] std::string name_of(const Block& block) const override { return "Sheet1." + name_for(block); }
    [[nodiscard]] std::unique_ptr<Tracked> track(const Block& block) const override;
    [[nodiscard]] Shown shown(const Position& position) const override;
    [[nodiscard]] std::optional<Block> block_in(std::int32_t sheet, std::u16string_view argument) const override;
    [[nodiscard]] std::optional<std::u16string> code_in(std::int32_t, std::u16string_view) const override { return {}; }
    [[nodiscard]] RebuiltCall rebuild(const CallText& text) const override;
    [[nodiscard]] std::optional<std::string> obstacle(const Block& present, const Block& wanted) const override;
    [[nodiscard]] bool calls_unknown(const Position& /*position*/, std::u16string_view /*function*/) const override {
        return false;
    }
    [[nodiscard]] bool is_frozen(const Formula& /*formula*/) const override { return false; }
    [[nodiscard]] std::vector<FormatPart> formats(const Block& block) const override;
    std::vector<Block> take_changed() override { return used_blocks(); }
    std::vector<Block> compute(const Block& block) override;
    void compute_inputs(const Position& position) override;
    void compute_everything() override;
    void with_autocalculate(const std::function<void()>& work) override;
    void apply(const Edit& edit) override;
    void update_pictures(const std::vector<Formula>& /*formulas*/) override {}
    [[nodiscard]] std::vector<Position> picture_owners(const std::vector<Formula>&) const override { return {}; }
    void finish_edits() override;
    void join_undo_step() override {}
    bool take_undone_formats() override { return false; }
    void note_formats_of(const Position& /*spill*/) override {}
    std::vector<Block> mend_formats() override { return {}; }

    [[nodiscard]] platform::Deadline now() const override { return python.now; }
    [[nodiscard]] bool spills_are_enabled() const override { return true; }
    // A fault must fail the test.
    void contain(const std::function<void()>& work) override { work(); }
    std::optional<std::map<Position, SavedFormula>> saved_formulas(const std::vector<Block>&) override { return file; }
    [[nodiscard]] bool allows_background() const override { return has_window; }
    [[nodiscard]] bool caller_accepts_placeholder() const override { return caller_is_a_person; }
    void recall_waiting_cells() override;
    void show_progress(const std::optional<Progress>& shown) override { progress = shown; }

private:
    struct Cell {
        Formula formula;
        std::vector<std::u16string> arguments{};
        std::vector<Block> inputs{};
        std::vector<std::vector<Shown>> rows{{Shown{}}};
        bool is_outdated = true;
        bool is_running = false;
        bool is_waiting = false;
    };

    [[nodiscard]] Cell* cell_at(const Position& position) const;
    [[nodiscard]] bool is_filled(const Position& position) const;
    void enter(const Formula& formula);
    void outdate_readers(const Block& block);
    void outdate(Cell& cell);
    void outdate_volatile();
    void evaluate(Cell& cell) const;
    [[nodiscard]] std::vector<std::vector<Shown>> python_rows(Cell& cell) const;
    // An error in a cell stops it, and is put in `error_cell`.
    [[nodiscard]] RebuiltCall call_of(const std::vector<std::u16string_view>& arguments, bool knows_expressions) const;

    mutable std::map<Position, Cell> cells_;
    std::map<Position, Shown> constants_;
    mutable double random_ = 0;
    bool has_edits_ = false;
};

} // namespace pyforcalc::engine::fake
