#include "office/workbook.hpp"

#include "office/background/background.hpp"
#include "office/listeners.hpp"
#include "office/office.hpp"
#include "office/scoped.hpp"
#include "office/settle/settler.hpp"
#include "office/settle_news.hpp"
#include "office/strings.hpp"

#include <com/sun/star/document/XDocumentEventBroadcaster.hpp>
#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/util/XModifyBroadcaster.hpp>

namespace pyforcalc::calc {

Workbook::Workbook(Office& office, const Reference<css::beans::XPropertySet>& document)
    : office_(office), document_(document), session_(office, document),
      background_(std::make_unique<Background>(office, document_, session_,
                                               [this] { poll_alarm_.set(std::chrono::milliseconds(5)); })),
      evaluator_(session_, *background_, [this] { note_call(); }),
      settler_(std::make_unique<Settler>(office.context(), document_, session_, evaluator_)),
      alarm_(office.context(), [this] { shared_from_this()->settle_unless_busy(); }),
      poll_alarm_(office.context(), [this] { shared_from_this()->poll_background(); }) {}

Workbook::~Workbook() = default;

void Workbook::listen() {
    as<css::util::XModifyBroadcaster>(document_.model())->addModifyListener(on_modified([self = weak_from_this()] {
        if (const auto workbook = self.lock()) {
            workbook->background_->note_edit();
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

Any Workbook::error_message(const Reference<css::table::XCellRange>& cell) {
    settle_soon();
    const auto block = block_of_cells(cell);
    const auto message = settler_->error_message(block.first);
    if (background_->is_busy() && document_.error_at(block.first) != 0) {
        return background_->placeholder();
    }
    return Any(from_utf8(message));
}

void Workbook::settle() {
    const Override awaiting(office_.awaits_python(), true);
    settle_unless_slow();
}

void Workbook::settle_unless_slow() {
    const auto self = shared_from_this();
    if (office_.awaits_python()) {
        background_->finish();
    }
    if (!office_.is_python_paused() && !is_closed_) {
        settler_->settle();
    }
}

bool Workbook::is_calculating() const {
    return background_->is_busy();
}

void Workbook::adopt_saved_results() {
    settler_->take_in_loaded_file();
    settle_unless_slow();
}

void Workbook::reset() {
    session_.stop();
    background_->forget_calls();
    recalculate([](std::size_t) {});
}

void Workbook::stop() {
    if (background_->is_busy()) {
        const Override cancelling(session_.is_cancelled(), true);
        settle();
    }
}

void Workbook::recalculate(const std::function<void(std::size_t calls_done)>& progress) {
    std::size_t calls_done = 0;
    const Override<std::function<void()>> counting(report_call_, [&] { progress(++calls_done); });
    document_.calculate_all();
    document_.with_autocalculate([&] { settle_unless_slow(); });
}

void Workbook::examine(const std::function<void()>& probes) {
    const Override awaiting(office_.awaits_python(), true);
    background_->finish();
    settler_->examine(probes);
}

std::vector<CellFailure> Workbook::failures(Failures which) {
    const Override awaiting(office_.awaits_python(), true);
    background_->finish();
    return settler_->failures(which);
}

void Workbook::close() {
    is_closed_ = true;
    alarm_.disable();
    poll_alarm_.disable();
    session_.stop();
    background_->close();
}

void Workbook::note_call() {
    if (report_call_) {
        report_call_();
    }
    if (document_.model().is()) {
        settler_->note_calculation();
        settle_soon();
    } else {
        evaluator_.take_sightings();
        evaluator_.end_round();
    }
}

void Workbook::note_event(const OUString& name) {
    const bool writes = name.startsWith("OnSave") || name.startsWith("OnCopyTo");
    if (writes && (name.endsWith("Done") || name.endsWith("Failed"))) {
        is_being_written_ = false;
        background_->keep_in_foreground(false);
    } else if (writes || name == "OnPrint") {
        is_being_written_ = writes;
        background_->keep_in_foreground(writes);
        const Override awaiting(office_.awaits_python(), true);
        background_->finish();
        if (!office_.is_python_paused() && !is_closed_) {
            settler_->settle_thoroughly();
        }
    } else if (name == "OnViewCreated") {
        settle_soon();
    }
}

void Workbook::settle_soon() {
    if (!settler_->is_busy()) {
        // A program that edits cell by cell is left most of the time.
        using std::chrono::milliseconds;
        alarm_.set(std::clamp(last_settle_took_ * 4, milliseconds(20), milliseconds(400)));
    }
}

// A progress bar lets the main loop run in the middle of loading and saving.
bool Workbook::is_at_rest() const {
    return as<css::frame::XModel>(document_.model())->getCurrentController().is() && !is_being_written_ &&
           !settler_->is_busy();
}

void Workbook::poll_background() {
    if (is_at_rest()) {
        contain([&] { background_->poll(); });
    }
    if (background_->is_busy()) {
        poll_alarm_.set(background_->time_to_next_poll());
    } else {
        settle_soon();
    }
}

void Workbook::settle_unless_busy() {
    background_->renew_allowance();
    if (!as<css::frame::XModel>(document_.model())->getCurrentController().is()) {
        return;
    }
    if (is_being_written_) {
        settle_soon();
        return;
    }
    const auto start = std::chrono::steady_clock::now();
    settle_unless_slow();
    background_->renew_allowance();
    last_settle_took_ = std::chrono::ceil<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
    announce_settled(document_.model());
}

} // namespace pyforcalc::calc
