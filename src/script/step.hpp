#pragma once

#include "edit/entry_formats.hpp"
#include "edit/formula_parser.hpp"
#include "edit/script_functions.hpp"
#include "office/strings.hpp"
#include "script/journal.hpp"
#include "script/left_behind.hpp"
#include "ui/view.hpp"
#include "workbook/workbook.hpp"

namespace pyforcalc::script {

using namespace calc;

// All that one run of a script does to the workbook. The Undo step opens with the first change.
class Step {
public:
    Step(const ui::View& view, const std::string& title, bool is_trusted);

    [[nodiscard]] const ui::View& view() const { return view_; }
    [[nodiscard]] Workbook& workbook() const { return *workbook_; }
    [[nodiscard]] const Document& document() const { return workbook_->document(); }
    Journal& journal() { return journal_; }
    LeftBehind& left_behind() { return left_behind_; }

    // Under the rules for this script's formulas. Throws, with just the cause.
    ParsedFormula parse(std::u16string_view formula, const Position& position);

    // Call it before each change, after all checks. Throws if the workbook can't be changed now.
    void begin_change();
    // In place of that, for a change to what the block's cells hold or where they are.
    void begin_change_of(const Block& block);
    void begin_operation();
    // Whether a change has begun since then.
    [[nodiscard]] bool has_news() const { return has_news_; }
    // Makes a change that Calc doesn't record, and records it. Each of the two must keep its calls out of Undo.
    void change_undoably(const std::function<void(const Document&)>& make,
                         const std::function<void(const Document&)>& take_back);
    // For what can only be cleared away once no Undo step refers to it.
    void after_rolling_back(std::function<void()> work) { clean_ups_.push_back(std::move(work)); }

    // It is computed when the step next catches up.
    void enter(const BlockEntry& entry);
    void note_entered(const Block& block, bool has_formulas);
    // Before reading results, or moving cells: computes and settles what has changed.
    void catch_up();
    // Before cells, a sheet or a name are deleted, and once it has caught up.
    void expect_broken_references();
    void add_note(const std::string& text);
    [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

    // One of these ends it. If commit throws, roll back.
    void commit();
    void roll_back();

private:
    void open();
    void close();
    void keep_code_in_sandbox();
    void note_failed_formulas();
    void note_broken_references();

    ui::View view_;
    std::shared_ptr<Workbook> workbook_;
    OUString title_;
    bool is_trusted_;
    Journal journal_;
    LeftBehind left_behind_;
    std::optional<FormulaParser> parser_;
    ScriptFunctions functions_;
    std::vector<Block> entered_;                              // and not yet computed
    std::vector<Reference<css::table::XCellRange>> formulas_; // these follow their cells
    std::vector<ReplacedFormats> replaced_;
    std::vector<std::function<void()>> clean_ups_;
    std::vector<std::string> notes_;
    std::optional<std::uint64_t> errors_before_deleting_;
    std::optional<bool> values_may_be_code_;
    std::shared_ptr<std::shared_ptr<void>> replay_ = std::make_shared<std::shared_ptr<void>>(); // during Undo or Redo
    Position cursor_;
    std::vector<Block> selection_;
    bool brings_code_ = false;
    bool has_lost_trust_ = false;
    bool was_modified_ = false;
    bool has_step_ = false;
    bool is_open_ = false;
    bool is_behind_ = false;
    bool has_news_ = false;
};

} // namespace pyforcalc::script
