#include "ui/editor/preview_run.hpp"

#include "workbook/office.hpp"
#include "workbook/workbook.hpp"

namespace pyforcalc::ui::editor {

bool PreviewRun::is_at_work() const {
    return preview_.valid() && preview_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
}

// Run says why Python can't be had.
void PreviewRun::warm_up() {
    if (!is_at_work() && !error_of([&] { take_up({.code = {}}); })) {
        is_awaited_ = false;
        start_step(&PreviewRun::import_libraries);
    }
}

void PreviewRun::start(std::function<Rehearsal()> rehearse) {
    next_ = std::move(rehearse);
    is_awaited_ = true;
    if (!is_warming_up_) {
        thread_.request_stop();
    }
}

void PreviewRun::stop() {
    next_ = nullptr;
    thread_.request_stop();
}

// A script is run when Python starts, so its preview needs a new one each time.
void PreviewRun::take_up(calc::TrialRequest request) {
    const auto office = calc::Office::get(view_.context);
    const auto workbook = view_.workbook();
    request.is_trusted = is_trusted_ = workbook->session().is_trusted();
    request.keeps_worker = !request.initialization;
    if (std::exchange(wants_new_python_, false) || !trial_) {
        trial_.reset();
        trial_ = std::make_unique<calc::Trial>(*office, *workbook, std::move(request));
    } else {
        trial_->take_up(*office, *workbook, std::move(request));
    }
}

void PreviewRun::begin(Rehearsal rehearsal) {
    const auto& request = rehearsal.request;
    code_ = {.text = request.initialization.value_or(request.code),
             .file = request.initialization ? "<initialization script>" : ""};
    notes_ = std::move(rehearsal.notes);
    bind_ = std::move(rehearsal.bind);
    runs_ = 0;
    take_up(std::move(rehearsal.request));
    start_step(bind_ ? &PreviewRun::read_code : &PreviewRun::run_code);
}

void PreviewRun::start_step(Step step) {
    std::packaged_task<Preview(std::stop_token)> task(
        [this, step](const std::stop_token& stop) { return (this->*step)(stop); });
    is_warming_up_ = step == &PreviewRun::import_libraries;
    preview_ = task.get_future();
    thread_ = std::jthread(std::move(task));
}

Preview PreviewRun::import_libraries(const std::stop_token& stop) {
    trial_->warm_up([stop] { return stop.stop_requested(); }, [this] { return is_awaited_.load(); });
    return {};
}

Preview PreviewRun::read_code(const std::stop_token& stop) {
    trial_->read_code([stop] { return stop.stop_requested(); });
    return {};
}

Preview PreviewRun::run_code(const std::stop_token& stop) {
    auto preview = preview_of(trial_->run([stop] { return stop.stop_requested(); }), trial_->null_date(), code_);
    preview.text += notes_.empty() ? "" : "\n\n" + notes_;
    if (trial_->remakes_objects()) {
        preview.caveat = bind_ ? "The cells that it takes from ran again; what depends on chance may differ."
                               : "The code of PY.OBJECT ran again; what depends on chance may differ.";
    }
    return preview;
}

std::optional<Preview> PreviewRun::after_step() {
    auto preview = preview_.get();
    // Binding brings in other cells' code, which may be what has cost the workbook its trust.
    if (bind_ && is_trusted_ && !view_.workbook()->session().is_trusted()) {
        throw std::runtime_error("the workbook is no longer trusted. Press Run again");
    }
    // Only running a Python cell shows all the names that it needs.
    constexpr int most_runs = 5;
    if (bind_ && runs_ < most_runs && (bind_(*trial_) || runs_ == 0)) {
        ++runs_;
        start_step(&PreviewRun::run_code);
        return std::nullopt;
    }
    return preview;
}

std::optional<Preview> PreviewRun::take() {
    if (is_at_work()) {
        return std::nullopt;
    }
    std::optional<Preview> preview;
    const auto error = error_of([&] {
        if (next_) {
            begin(std::exchange(next_, nullptr)());
        } else if (!preview_.valid() || thread_.get_stop_token().stop_requested()) {
            preview = {.text = "Stopped."};
            if (trial_ && code_.file.empty() && !is_warming_up_) {
                warm_up();
            }
        } else {
            preview = after_step();
        }
    });
    return error ? Preview{.text = "Can't run: " + *error} : preview;
}

} // namespace pyforcalc::ui::editor
