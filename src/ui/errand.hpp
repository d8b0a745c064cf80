#pragma once

#include "office/alarm.hpp"
#include "ui/uno.hpp"

#include <vector>

namespace pyforcalc::ui {

// Slow work on a thread of its own, whose lines of text reach the main thread as they come. Once the errand is
// destroyed, the work runs to its end unheard.
class Errand {
public:
    using Say = std::function<void(std::string line)>;
    // It must not use UNO. What it throws becomes its last line.
    using Work = std::function<void(const Say&)>;
    // Gets all the lines so far.
    using Hear = std::function<void(const std::vector<std::string>& lines, bool is_done)>;

    Errand(const Reference<XComponentContext>& context, Work work, Hear hear);

    [[nodiscard]] bool is_done() const { return is_done_; }

private:
    struct Progress;
    void look();

    std::shared_ptr<Progress> progress_;
    Hear hear_;
    std::size_t lines_heard_ = 0;
    bool is_done_ = false;
    calc::Alarm alarm_;
};

} // namespace pyforcalc::ui
