#pragma once

#include "ui/editor/draft.hpp"
#include "ui/editor/preview.hpp"
#include "ui/view.hpp"

#include <atomic>
#include <future>
#include <thread>

namespace pyforcalc::ui::editor {

// An editor's own Python, which lasts from one run to the next. It works on a thread that never needs the office's
// lock, and no method waits for it. Destroying it stops the code, and does wait for that.
class PreviewRun {
public:
    explicit PreviewRun(View view) : view_(std::move(view)) {}

    // Gets Python ready for a cell's code, unless it is at work.
    void warm_up();
    // In place of any other run. `rehearse` is called by take(), once Python is free.
    void start(std::function<Rehearsal()> rehearse);
    void stop();
    // The next run gets a new Python.
    void start_afresh() { wants_new_python_ = true; }
    // Once, when the run has ended. Call it until then: between its steps a Python cell reads the workbook.
    std::optional<Preview> take();

private:
    using Step = Preview (PreviewRun::*)(const std::stop_token&);

    [[nodiscard]] bool is_at_work() const;
    void take_up(calc::TrialRequest request);
    void begin(Rehearsal rehearsal);
    std::optional<Preview> after_step();
    void start_step(Step step);
    Preview import_libraries(const std::stop_token& stop);
    Preview read_code(const std::stop_token& stop);
    Preview run_code(const std::stop_token& stop);

    View view_;
    std::function<Rehearsal()> next_;
    std::atomic<bool> is_awaited_ = false;
    bool is_warming_up_ = false;
    bool wants_new_python_ = false;
    bool is_trusted_ = false;
    OwnCode code_;
    std::string notes_;
    std::function<bool(calc::Trial&)> bind_;
    std::unique_ptr<calc::Trial> trial_;
    int runs_ = 0;
    std::future<Preview> preview_;
    std::jthread thread_;
};

} // namespace pyforcalc::ui::editor
