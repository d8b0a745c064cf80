#include "ui/editor/preview_run.hpp"

#include "ui/editor/preview_text.hpp"
#include "workbook/office.hpp"
#include "workbook/workbook.hpp"

namespace pyforcalc::ui::editor {

PreviewRun::PreviewRun(const View& view, Rehearsal rehearsal)
    : notes_(std::move(rehearsal.notes)), bind_(std::move(rehearsal.bind)) {
    const auto workbook = view.workbook();
    rehearsal.request.is_trusted = workbook->session().is_trusted();
    trial_ = std::make_unique<calc::Trial>(*calc::Office::get(view.context), *workbook, std::move(rehearsal.request));
    start_step(bind_ ? &PreviewRun::read_code : &PreviewRun::run_code);
}

void PreviewRun::start_step(Step step) {
    std::packaged_task<Preview(std::stop_token)> task(
        [this, step](const std::stop_token& stop) { return (this->*step)(stop); });
    preview_ = task.get_future();
    thread_ = std::jthread(std::move(task));
}

Preview PreviewRun::read_code(const std::stop_token& stop) {
    trial_->read_code([stop] { return stop.stop_requested(); });
    return {};
}

Preview PreviewRun::run_code(const std::stop_token& stop) {
    const auto outcome = trial_->run([stop] { return stop.stop_requested(); });
    auto notes = notes_;
    if (trial_->remakes_objects()) {
        notes += bind_ ? "The cells that it takes from ran again; what depends on chance may differ.\n"
                       : "The code of PY.OBJECT ran again, so an object that depends on chance may differ.\n";
    }
    Preview preview{.text = preview_text(outcome, trial_->null_date()) + (notes.empty() ? "" : "\n\n" + notes)};
    if (const auto* image = std::get_if<codec::Image>(&outcome.result)) {
        preview.picture = image->bytes;
    }
    return preview;
}

std::optional<Preview> PreviewRun::take() {
    if (preview_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
        return std::nullopt;
    }
    if (thread_.get_stop_token().stop_requested()) {
        return Preview{.text = "Stopped."};
    }
    std::optional<Preview> preview;
    const auto error = error_of([&] {
        preview = preview_.get();
        // Only running a Python cell shows all the names that it needs.
        constexpr int most_runs = 5;
        if (bind_ && runs_ < most_runs && (bind_(*trial_) || runs_ == 0)) {
            ++runs_;
            preview.reset();
            start_step(&PreviewRun::run_code);
        }
    });
    return error ? Preview{.text = "Can't run: " + *error} : preview;
}

} // namespace pyforcalc::ui::editor
