#include "calc/workbook.hpp"

#include "calc/listeners.hpp"
#include "calc/office.hpp"
#include "calc/scoped.hpp"
#include "calc/settle/settler.hpp"
#include "calc/strings.hpp"

#include <com/sun/star/document/XDocumentEventBroadcaster.hpp>
#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/sheet/XCellRangeAddressable.hpp>
#include <com/sun/star/util/XModifyBroadcaster.hpp>

namespace pyforcalc::calc {

Workbook::Workbook(Office& office, const Reference<css::beans::XPropertySet>& document)
    : office_(office), document_(document), session_(office, document), evaluator_(session_, [this] { note_call(); }),
      settler_(std::make_unique<Settler>(office.context(), document_, session_, evaluator_)),
      alarm_(office.context(), [this] { shared_from_this()->settle_unless_busy(); }) {}

Workbook::~Workbook() = default;

void Workbook::listen() {
    as<css::util::XModifyBroadcaster>(document_.model())->addModifyListener(on_modified([self = weak_from_this()] {
        if (const auto workbook = self.lock()) {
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

OUString Workbook::error_message(const Reference<css::table::XCellRange>& cell) {
    settle_soon();
    const auto block = Block::of(as<css::sheet::XCellRangeAddressable>(cell)->getRangeAddress());
    return from_utf8(settler_->error_message(block.first));
}

void Workbook::settle() {
    if (!office_.is_python_paused()) {
        settler_->settle();
    }
}

void Workbook::settle_unless_slow() {
    settle();
}

bool Workbook::is_calculating() const {
    return settler_->is_busy();
}

void Workbook::adopt_saved_results() {
    settler_->distrust_results();
    settle();
}

void Workbook::reset() {
    session_.stop();
    recalculate([](std::size_t) {});
}

void Workbook::recalculate(const std::function<void(std::size_t calls_done)>& progress) {
    std::size_t calls_done = 0;
    const Override<std::function<void()>> counting(report_call_, [&] { progress(++calls_done); });
    document_.calculate_all();
    document_.with_autocalculate([&] { settle(); });
}

std::vector<CellFailure> Workbook::failures() {
    return settler_->failures();
}

void Workbook::close() {
    alarm_.disable();
    session_.stop();
}

void Workbook::note_call() {
    if (report_call_) {
        report_call_();
    }
    if (document_.model().is()) {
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
    } else if (writes || name == "OnPrint") {
        is_being_written_ = writes;
        if (!office_.is_python_paused()) {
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
void Workbook::settle_unless_busy() {
    if (!as<css::frame::XModel>(document_.model())->getCurrentController().is()) {
        return;
    }
    if (is_being_written_) {
        settle_soon();
        return;
    }
    const auto start = std::chrono::steady_clock::now();
    settle();
    last_settle_took_ = std::chrono::ceil<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
}

} // namespace pyforcalc::calc
