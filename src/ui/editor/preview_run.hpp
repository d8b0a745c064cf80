#pragma once

#include "ui/editor/draft.hpp"
#include "ui/view.hpp"

#include <future>
#include <thread>

namespace pyforcalc::ui::editor {

struct Preview {
    std::string text;
    std::string picture{}; // an image file, or nothing
};

// A trial on a thread that never needs the office's lock. Destroying it stops the code, and waits for that.
class PreviewRun {
public:
    PreviewRun(const View& view, Rehearsal rehearsal);

    void stop() { thread_.request_stop(); }
    // Once, when it has ended. Call it under the office's lock: between its steps a Python cell reads the workbook.
    std::optional<Preview> take();

private:
    using Step = Preview (PreviewRun::*)(const std::stop_token&);

    void start_step(Step step);
    Preview read_code(const std::stop_token& stop);
    Preview run_code(const std::stop_token& stop);

    std::string notes_;
    std::function<bool(calc::Trial&)> bind_;
    std::unique_ptr<calc::Trial> trial_;
    int runs_ = 0;
    std::future<Preview> preview_;
    std::jthread thread_;
};

} // namespace pyforcalc::ui::editor
