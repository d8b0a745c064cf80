#include "ui/editor/preview_run.hpp"

#include "ui/editor/preview_text.hpp"
#include "workbook/office.hpp"
#include "workbook/workbook.hpp"

namespace pyforcalc::ui::editor {
namespace {

Preview preview_of(calc::Trial& trial, const std::string& notes, const std::stop_token& stop) {
    const auto outcome = trial.run([&] { return stop.stop_requested(); });
    if (stop.stop_requested()) {
        return {.text = "Stopped."};
    }
    Preview preview{.text = preview_text(outcome, trial.null_date()) + (notes.empty() ? "" : "\n\n" + notes)};
    if (const auto* image = std::get_if<codec::Image>(&outcome.result)) {
        preview.picture = image->bytes;
    }
    return preview;
}

} // namespace

PreviewRun::PreviewRun(const View& view, Rehearsal rehearsal) {
    const auto workbook = view.workbook();
    rehearsal.request.is_trusted = workbook->session().is_trusted();
    auto trial =
        std::make_unique<calc::Trial>(*calc::Office::get(view.context), *workbook, std::move(rehearsal.request));
    if (trial->remakes_objects()) {
        rehearsal.notes += "The code of PY.OBJECT ran again, so an object that depends on chance may differ.\n";
    }
    std::packaged_task<Preview(std::stop_token)> task(
        [trial = std::move(trial), notes = std::move(rehearsal.notes)](const std::stop_token& stop) {
            return preview_of(*trial, notes, stop);
        });
    preview_ = task.get_future();
    thread_ = std::jthread(std::move(task));
}

std::optional<Preview> PreviewRun::take() {
    if (preview_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
        return std::nullopt;
    }
    Preview preview;
    if (const auto error = error_of([&] { preview = preview_.get(); })) {
        preview.text = *error;
    }
    return preview;
}

} // namespace pyforcalc::ui::editor
