#include "script/step.hpp"

#include "edit/block_entry.hpp"
#include "edit/code_in_cells.hpp"
#include "files/unattended.hpp"
#include "formula/function_calls.hpp"
#include "office/audience.hpp"
#include "office/cell_ranges.hpp"
#include "office/configuration.hpp"
#include "office/scoped.hpp"
#include "office/short_text.hpp"
#include "office/trust/trust.hpp"
#include "ui/selection.hpp"
#include "ui/undo_step.hpp"
#include "workbook/long_edit.hpp"
#include "workbook/office.hpp"

#include <com/sun/star/awt/XWindow2.hpp>
#include <com/sun/star/container/XHierarchicalNameAccess.hpp>
#include <com/sun/star/frame/XDesktop.hpp>
#include <com/sun/star/text/XTextRange.hpp>
#include <com/sun/star/util/XModifiable.hpp>

#include <algorithm>

namespace pyforcalc::script {
namespace {

constexpr const char* trust_is_lost =
    "The workbook is no longer trusted, since the script could bring in code or change what code "
    "runs: all its Python now runs in the sandbox. The user can review it, and then choose Python > "
    "Trust This Workbook, or save it and run `pyforcalc trust add`.";

struct Errors {
    std::uint64_t count = 0;
    std::string first{};
};

Errors errors_in(const Document& document) {
    Errors errors;
    for (std::int32_t sheet = 0; sheet < document.sheet_count(); ++sheet) {
        for (const auto& area : error_areas(document.sheet(sheet))) {
            errors.first = errors.count == 0 ? document.name_of({.first = area.first}) : errors.first;
            errors.count += static_cast<std::uint64_t>(area.rows) * area.columns;
        }
    }
    return errors;
}

bool is_undo_on(const Reference<XComponentContext>& context, const Document& document) {
    const auto settings =
        as<css::container::XHierarchicalNameAccess>(open_settings(context, "/org.openoffice.Office.Common"));
    return document.undo_manager()->isLocked() == 0 &&
           settings->getByHierarchicalName("Undo/Steps").get<sal_Int32>() > 0;
}

// Calc undoes a change to the sheets in the active window, whichever workbook that shows, and crashes if there is none.
void in_own_window(const ui::View& view, const std::function<void()>& work) {
    const auto other = create<css::frame::XDesktop>(view.context, "com.sun.star.frame.Desktop")->getCurrentFrame();
    const AtExit go_back([&] {
        if (other.is() && other != view.frame) {
            other->activate();
        }
    });
    view.frame->deactivate();
    view.frame->activate();
    work();
}

} // namespace

Step::Step(const ui::View& view, const std::string& title, bool is_trusted)
    : view_(view), workbook_(view.workbook()), title_(from_utf8(title)), is_trusted_(is_trusted) {}

ParsedFormula Step::parse(std::u16string_view formula, const Position& position) {
    if (!parser_) {
        parser_.emplace(document(), is_trusted_ ? Reach::anywhere : Reach::workbook);
        functions_ = ScriptFunctions::of(workbook_->session());
    }
    try {
        auto parsed = parser_->parse(with_functions_called(formula, functions_.names), position);
        brings_code_ |= parsed.runs_python;
        return parsed;
    } catch (const std::invalid_argument& error) {
        constexpr std::size_t longest = 120;
        throw std::invalid_argument("The formula " + shortened(valid_utf8(formula), longest) +
                                    " is refused: " + error.what());
    }
}

void Step::open() {
    if (ui::is_read_only(document()) && !is_unattended(document().model())) {
        throw std::runtime_error("The workbook is open read-only");
    }
    if (ui::is_editing(view_)) {
        throw std::runtime_error("A cell is being edited. Finish that first");
    }
    if (!is_undo_on(view_.context, document())) {
        throw std::runtime_error("Undo is switched off, and a script needs it to take back a failure");
    }
    if (office_has_windows() && as<css::awt::XWindow2>(view_.frame->getContainerWindow())->isVisible() == 0) {
        throw std::runtime_error("The workbook's window is hidden, and Calc can't undo everything there");
    }
    count_hidden_view(document().model());
    was_modified_ = as<css::util::XModifiable>(document().model())->isModified() != 0;
    cursor_ = view_.active_cell();
    selection_ = ui::selected_blocks(view_);
    document().undo_manager()->enterUndoContext(title_);
    is_open_ = has_step_ = true;
    // Undoing or redoing the step is a long edit too, from the action at one end to that at the other. This first one
    // also keeps Calc from dropping a step with nothing in it, after which Undo would take back the user's last one.
    change_undoably([edit = replay_](const Document& changed) { *edit = begin_long_edit(changed); },
                    [edit = replay_](const Document&) { edit->reset(); });
    document().undo_manager()->enterUndoContext(title_);
}

// Whenever the view sets up another toolbar, Calc cuts the innermost open list of actions to the 100 that Undo keeps.
// So each operation has a short list of its own.
void Step::begin_operation() {
    has_news_ = false;
    if (is_open_) {
        document().undo_manager()->leaveUndoContext();
        document().undo_manager()->enterUndoContext(title_);
    }
}

void Step::begin_change() {
    if (!is_open_) {
        open();
    }
    has_news_ = is_behind_ = true;
    if (brings_code_) {
        keep_code_in_sandbox();
    }
}

void Step::begin_change_of(const Block& block) {
    if (!is_trusted_ && !has_lost_trust_ && !brings_code_) {
        if (!values_may_be_code_) {
            values_may_be_code_ = takes_code_from_cells(document()) ||
                                  may_execute_cells(document(), workbook_->session().initialization_script());
        }
        brings_code_ = *values_may_be_code_ || holds_python_cell(document(), block) ||
                       Trust::get(view_.context).of(document().model())->is_withdrawn();
    }
    begin_change();
}

void Step::keep_code_in_sandbox() {
    if (is_trusted_ || std::exchange(has_lost_trust_, true)) {
        return;
    }
    const auto trust = Trust::get(view_.context).of(document().model());
    if (trust->access().is_trusted) {
        notes_.emplace(notes_.begin(), trust_is_lost);
    }
    trust->withdraw();
}

void Step::change_undoably(const std::function<void(const Document&)>& make,
                           const std::function<void(const Document&)>& take_back) {
    ui::change_undoably(
        *workbook_, title_, [make](Workbook& changed) { make(changed.document()); },
        [take_back](Workbook& changed) { take_back(changed.document()); });
}

void Step::enter(const BlockEntry& entry) {
    const bool has_formulas = std::ranges::find(entry.kinds, EntryKind::formula) != entry.kinds.end();
    if (has_formulas) {
        replaced_.emplace_back(view_.context, document(), entry);
    }
    without_autocalculate(document(), [&] {
        put_entry(view_.context, document(), entry, [&] {
            if (has_formulas) {
                replaced_.back().take_off();
            }
        });
    });
    note_entered(entry.block, has_formulas);
}

void Step::note_entered(const Block& block, bool has_formulas) {
    constexpr std::size_t most_followed = 500;
    entered_.push_back(block);
    if (has_formulas && formulas_.size() < most_followed) {
        formulas_.push_back(document().range(block));
    }
}

void Step::catch_up() {
    if (std::exchange(is_behind_, false)) {
        compute_entered(*workbook_, entered_);
        std::ranges::for_each(std::exchange(replaced_, {}), &ReplacedFormats::put_back_those_that_fit);
        for (const auto& block : std::exchange(entered_, {})) {
            widen_for_dates(view_.context, document(), block);
        }
        workbook_->settle();
    }
}

void Step::add_note(const std::string& text) {
    constexpr std::size_t most_notes = 20;
    if (notes_.size() < most_notes && std::ranges::find(notes_, text) == notes_.end()) {
        notes_.push_back(text);
    }
}

void Step::expect_broken_references() {
    if (!errors_before_deleting_) {
        errors_before_deleting_ = errors_in(document()).count;
    }
}

void Step::note_broken_references() {
    if (const auto now = errors_before_deleting_ ? errors_in(document()) : Errors();
        now.count > errors_before_deleting_.value_or(0)) {
        add_note("More formulas show errors than before the script's deletions: " + std::to_string(now.count) +
                 ", from " + now.first + " on, and " + std::to_string(*errors_before_deleting_) + " before.");
    }
}

void Step::note_failed_formulas() {
    constexpr std::size_t most_named = 8;
    std::set<Block> failed;
    for (const auto& cells : formulas_) {
        // The script may have deleted them.
        error_of([&] { std::ranges::copy(error_areas(cells), std::inserter(failed, failed.end())); });
    }
    const auto failures = failed.empty() ? std::vector<CellFailure>() : workbook_->failures();
    std::size_t named = 0;
    for (const auto& area : failed) {
        if (++named > most_named) {
            add_note("More of the formulas that were written show errors.");
            break;
        }
        const auto cause =
            std::ranges::find(failures, document().name_of({.first = area.first}), &CellFailure::address);
        add_note(document().name_of(area) + " shows " +
                 to_utf8(as<css::text::XTextRange>(document().cell(area.first))->getString()) +
                 (cause != failures.end() ? ": " + shortened(cause->message, 500) : ""));
    }
}

void Step::close() {
    if (std::exchange(is_open_, false)) {
        document().undo_manager()->leaveUndoContext();
        const AtExit leave([&] { document().undo_manager()->leaveUndoContext(); });
        change_undoably([edit = replay_](const Document&) { edit->reset(); },
                        [edit = replay_](const Document& changed) { *edit = begin_long_edit(changed); });
    }
}

void Step::commit() {
    if (!has_step_) {
        return;
    }
    begin_operation();
    catch_up();
    note_failed_formulas();
    note_broken_references();
    for (const auto& note : left_behind_.notes(document())) {
        add_note(note);
    }
    close();
    as<css::util::XModifiable>(document().model())->setModified(1);
    if (!document().calculates_automatically()) {
        add_note("AutoCalculate is off, so formulas that read the changed cells may show old results.");
    }
}

void Step::roll_back() {
    journal_ = {};
    std::erase_if(notes_, [](const std::string& note) { return note != trust_is_lost; });
    if (!std::exchange(has_step_, false)) {
        return;
    }
    close();
    formulas_.clear();
    const auto undo = document().undo_manager();
    if (undo->isUndoPossible() == 0 || undo->getCurrentUndoActionTitle() != title_) {
        throw std::runtime_error("Calc has dropped the Undo step");
    }
    // Calc computes formulas to fit the rows again, and cancelled Python would leave errors in them.
    Office::get(view_.context)->cancels_python() = false;
    in_own_window(view_, [&] { undo->undo(); });
    undo->clearRedo();
    for (const auto& work : clean_ups_) {
        error_of(work); // it may have gone with its sheet
    }
    // The user may well run it again on the same cells.
    if (selection_.size() == 1 && ui::selected_blocks(view_) != selection_) {
        view_.select(selection_.front());
    } else if (selection_.size() != 1 && view_.active_cell() != cursor_) {
        view_.select({.first = cursor_});
    }
    as<css::util::XModifiable>(document().model())->setModified(static_cast<sal_Bool>(was_modified_));
}

} // namespace pyforcalc::script
