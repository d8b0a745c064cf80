#include "workbook/workbook.hpp"

#include "engine/error_codes.hpp"
#include "formula/python_cell.hpp"
#include "office/audience.hpp"
#include "office/cell_ranges.hpp"
#include "office/chart_refresh.hpp"
#include "office/listeners.hpp"
#include "office/scoped.hpp"
#include "office/strings.hpp"
#include "office/to_calc.hpp"
#include "office/trust/source.hpp"
#include "platform/system.hpp"
#include "workbook/form_call.hpp"
#include "workbook/inner_results.hpp"
#include "workbook/long_edit.hpp"
#include "workbook/office.hpp"
#include "workbook/saved_file.hpp"
#include "workbook/settle_news.hpp"
#include "workbook/short_tables.hpp"

#include <com/sun/star/document/XDocumentEventBroadcaster.hpp>
#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/util/XModifyBroadcaster.hpp>

namespace pyforcalc::calc {

namespace {

bool holds_error_in_range(const kernel::Held* held) {
    const auto* range = held != nullptr ? std::get_if<codec::HeldRange>(&held->source) : nullptr;
    return range != nullptr && holds_error(range->range.grid);
}

} // namespace

Workbook::Workbook(Office& office, const Reference<css::beans::XPropertySet>& document)
    : office_(office), document_(document), session_(office, document), sheets_(office.context(), document_, session_),
      engine_(sheets_, session_, *this), alarm_(office.context(), [this] { shared_from_this()->settle_unless_busy(); }),
      poll_alarm_(office.context(), [this] { shared_from_this()->poll_background(); }) {}

void Workbook::listen() {
    as<css::util::XModifyBroadcaster>(document_.model())->addModifyListener(on_modified([self = weak_from_this()] {
        if (const auto workbook = self.lock()) {
            workbook->session_.reader().forget();
            workbook->engine_.note_edit();
            workbook->settle_soon();
        }
    }));
    as<css::document::XDocumentEventBroadcaster>(document_.model())
        ->addDocumentEventListener(on_document_event([self = weak_from_this()](const auto& event) {
            if (const auto workbook = self.lock()) {
                workbook->note_event(event.EventName);
            }
        }));
}

Any Workbook::run(const Any& code, const Arguments& data, bool keeps_result) {
    engine::OutcomePtr outcome;
    if (const auto error = error_of([&] {
            auto call = session_.call_from(code, data, keeps_result);
            outcome = engine_.answer(call);
        })) {
        outcome = engine_.refuse(*error);
    }
    return value_of(outcome);
}

Any Workbook::python_cell(const Any& code, const Any& is_object, std::span<const Any> more) {
    const auto own =
        more.size() > 1 && more[0] == Any(from_utf16(python_cell_version)) ? Place::in(more[1]) : std::nullopt;
    if (!own) {
        return incomplete_python_cell();
    }
    FormCall form(office_, session_, document_, &engine_);
    auto call = form.of_cell(code, is_object.hasValue() && is_object != Any(0.0), more.subspan(2));
    if (!call) {
        return answer_unless_waiting(std::nullopt);
    }
    const auto value = value_of(engine_.answer_cell(own->block.first, *call, form.has_links()));
    // Passed on as it is, it fails the other cells of the circle too.
    return form.is_circular() ? error_to_calc(engine::circular_reference_error) : value;
}

// The settle step will ask Python about the code, and waits for the answer. So Python starts now, when that can go on
// in the background.
Any Workbook::incomplete_python_cell() {
    engine_.note_incomplete_formula();
    codec::Call nothing{.code = u"None", .form = u"values"};
    const auto value = value_of(engine_.answer(nothing));
    return last_outcome_ ? to_calc(codec::CellError::na) : value;
}

Any Workbook::function(const Any& name, const Arguments& data) {
    auto value = answer_unless_waiting(FormCall(office_, session_, document_, &engine_).of_function(name, data));
    const auto* known = session_.function_named(lone_text_in(name));
    for (std::size_t index = 0; index < data.size(); ++index) {
        const Any& argument = data[index];
        const bool is_range = argument.getValueTypeClass() == css::uno::TypeClass_SEQUENCE;
        if ((known == nullptr || !known->takes_number(index) || is_range) && !Place::in(argument)) {
            engine_.note_incomplete_formula();
        }
    }
    return value;
}

Any Workbook::spill(const Reference<css::table::XCellRange>& cell) {
    return answer_unless_waiting(FormCall(office_, session_, document_, &engine_).of_spill(block_of_cells(cell).first));
}

Any Workbook::answer_unless_waiting(std::optional<codec::Call> call) {
    if (!call) {
        engine_.note_placeholder();
    }
    return value_of(call ? engine_.answer(*call) : nullptr);
}

Any Workbook::value_of(const engine::OutcomePtr& outcome) {
    last_outcome_ = outcome;
    if (!outcome) {
        return placeholder();
    }
    note_call();
    return to_calc(outcome->result);
}

Any Workbook::range(const Reference<css::table::XCellRange>& reference) {
    OUString handle;
    const auto error = error_of([&] { handle = session_.hold_range(reference); });
    if (!error && !engine_.accept_range(block_of_cells(reference), view_of(handle),
                                        [&] { return holds_error_in_range(session_.held_for(view_of(handle))); })) {
        return placeholder();
    }
    note_call();
    return error ? to_calc(engine_.refuse(*error)->result) : Any(handle);
}

Any Workbook::error_message(const Reference<css::table::XCellRange>& cell) {
    settle_soon();
    const auto message = engine_.error_message(block_of_cells(cell).first);
    return message ? Any(from_utf8(*message)) : placeholder();
}

Any Workbook::placeholder() {
    if (!placeholder_.is()) {
        placeholder_ = new Placeholder;
        has_had_waiting_cells_ = true;
        poll_alarm_.set(std::chrono::milliseconds(5));
    }
    return Any(Reference<css::sheet::XVolatileResult>(placeholder_.get()));
}

void Workbook::settle() {
    const auto awaiting = office_.await_python();
    settle_unless_slow();
}

void Workbook::settle_unless_slow() {
    const auto self = shared_from_this();
    if (office_.awaits_python()) {
        engine_.finish_waiting();
    }
    if (!office_.is_python_paused() && !is_closed_) {
        engine_.settle();
    }
    session_.reader().forget();
}

void Workbook::note_recalculation() {
    engine_.note_recalculation();
    settle_soon();
}

void Workbook::adopt_saved_results(std::map<Position, codec::Result> known) {
    imported_results_ = std::move(known);
    file_time_ = file_time_of(document_);
    OUString filter;
    load_argument(document_.model(), "FilterName") >>= filter;
    // A paused workbook is about to be computed whole.
    engine_.note_loaded(restore_listed_general_cells(document_),
                        (filter.indexOf("Excel") >= 0 || filter.indexOf("Office Open XML") >= 0) &&
                            !office_.is_python_paused());
    settle_unless_slow();
    // A window that is there already hears only of the steps that the timer starts.
    settle_soon();
}

void Workbook::reset() {
    session_.stop();
    office_.python_places()->forget();
    placeholder_.clear();
    engine_.forget_waiting();
    recalculate([](std::size_t) {});
}

void Workbook::stop() {
    if (is_calculating()) {
        const auto awaiting = office_.await_python();
        session_.cancelling([&] {
            engine_.finish_waiting(false);
            settle();
        });
    }
}

void Workbook::recalculate(const std::function<void(std::size_t calls_done)>& progress) {
    std::size_t calls_done = 0;
    const Override<std::function<void()>> counting(report_call_, [&] { progress(++calls_done); });
    const auto calculate = [&] {
        session_.reader().recalculating([&] { document_.calculate_all(); });
        engine_.note_recalculation();
    };
    const bool may_share = !allows_background() && !is_calculating() &&
                           may_define_functions(session_.initialization_script()) && !tries_out_values(document_);
    if (!may_share) {
        calculate();
        settle_unless_slow();
        return;
    }
    bool has_shared = engine_.using_every_core(calculate);
    // The settle step makes calls too, and leaves off once one is put off.
    while (engine_.using_every_core([&] { settle_unless_slow(); })) {
        has_shared = true;
    }
    if (has_shared) {
        refresh_charts(document_, Redraw::changed);
    }
}

void Workbook::examine(const std::function<void(const engine::Engine::CallsOf&)>& work) {
    const auto awaiting = office_.await_python();
    engine_.finish_waiting();
    engine_.examine(work);
}

std::vector<CellFailure> Workbook::failures(Failures which) {
    const auto awaiting = office_.await_python();
    engine_.finish_waiting();
    return engine_.failures(which);
}

std::vector<engine::CellNote> Workbook::notes() {
    const auto awaiting = office_.await_python();
    engine_.finish_waiting();
    auto notes = engine_.notes();
    for (const auto& [table, cell] : readings_of(document_, short_tables(document_))) {
        notes.push_back({.address = document_.name_of({.first = cell}),
                         .text = table.describe() + ". Extend the table under Data > Define Range"});
    }
    return notes;
}

void Workbook::close() {
    is_closed_ = true;
    alarm_.disable();
    poll_alarm_.disable();
    session_.stop();
    contain([&] { engine_.forget_waiting(); });
}

bool Workbook::spills_are_enabled() const {
    return are_spills_enabled(office_.context());
}

std::optional<std::map<Position, engine::SavedFormula>> Workbook::saved_formulas(const std::vector<Block>& blocks) {
    auto formulas = saved_formulas_in(office_.context(), document_, file_time_, blocks);
    for (const auto& [position, result] : formulas ? imported_results_ : decltype(imported_results_)()) {
        formulas->insert_or_assign(position, engine::SavedFormula{.shown = result});
    }
    return formulas;
}

bool Workbook::allows_background() const {
    return office_has_windows() && !office_.awaits_python() && !is_being_written_ && platform::is_main_thread();
}

bool Workbook::caller_accepts_placeholder() const {
    return calculates_for_a_person(document_);
}

void Workbook::recall_waiting_cells() {
    if (const auto given = std::exchange(placeholder_, {}); given.is()) {
        given->recall();
    }
}

void Workbook::show_progress(const std::optional<engine::Progress>& progress) {
    if (progress) {
        progress_.show(document_, progress->text, progress->percent);
    } else {
        progress_.hide();
    }
}

void Workbook::note_call() {
    if (report_call_) {
        report_call_();
    }
    if (document_.model().is()) {
        settle_soon();
    } else {
        engine_.forget_answers();
    }
}

void Workbook::note_event(const OUString& name) {
    const bool writes = name.startsWith("OnSave") || name.startsWith("OnCopyTo");
    if (writes && (name.endsWith("Done") || name.endsWith("Failed"))) {
        is_being_written_ = false;
    } else if (writes || name == "OnPrint") {
        is_being_written_ = writes;
        const auto awaiting = office_.await_python();
        engine_.finish_waiting();
        if (!office_.is_python_paused() && !is_closed_) {
            engine_.settle_thoroughly();
            // Calc doesn't tell charts of results from the background, and the window's own refresh would come too
            // late.
            if (std::exchange(has_had_waiting_cells_, false)) {
                refresh_charts(document_, Redraw::all);
            }
            list_general_cells(document_, engine_.spills());
            if (writes && engine_.has_had_calls()) {
                contain([&] { write_inner_results(document_, engine_.inner_results()); });
            }
        }
    } else if (name == "OnViewCreated") {
        settle_soon();
    }
}

void Workbook::settle_soon() {
    if (!engine_.is_settling()) {
        // A program that edits cell by cell is left most of the time.
        using std::chrono::milliseconds;
        alarm_.set(std::clamp(last_settle_took_ * 4, milliseconds(20), milliseconds(400)));
    }
}

// A progress bar lets the main loop run in the middle of loading and saving.
bool Workbook::is_at_rest() const {
    return as<css::frame::XModel>(document_.model())->getCurrentController().is() && !is_being_written_ &&
           !engine_.is_settling();
}

void Workbook::poll_background() {
    if (is_at_rest()) {
        // Whoever follows the workbook must hear of a wait, even one that is over before the next settle step.
        if (!std::exchange(has_announced_wait_, true)) {
            announce_settled(document_.model());
        }
        contain([&] { engine_.poll(); });
    }
    has_announced_wait_ &= is_calculating();
    if (is_calculating()) {
        poll_alarm_.set(engine_.time_to_next_poll());
    } else {
        progress_.hide(); // a wait that was finished without showing progress has left the bar as it was
        settle_soon();
    }
}

void Workbook::settle_unless_busy() {
    engine_.note_main_loop_turn();
    if (!as<css::frame::XModel>(document_.model())->getCurrentController().is()) {
        return;
    }
    if (is_being_written_ || is_in_long_edit(document_)) {
        settle_soon();
        return;
    }
    const auto start = std::chrono::steady_clock::now();
    settle_unless_slow();
    engine_.note_main_loop_turn();
    last_settle_took_ = std::chrono::ceil<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
    announce_settled(document_.model());
}

} // namespace pyforcalc::calc
