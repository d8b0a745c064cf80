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
    // Once, when it has ended.
    std::optional<Preview> take();

private:
    std::future<Preview> preview_;
    std::jthread thread_;
};

} // namespace pyforcalc::ui::editor
