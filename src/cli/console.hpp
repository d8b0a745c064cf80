#pragma once

#include <string>

namespace pyforcalc::cli {

// Standard error: messages, and on a terminal one line of progress that each message or the end wipes out.
class Console {
public:
    Console();
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    Console(Console&&) = delete;
    Console& operator=(Console&&) = delete;
    ~Console() { wipe_progress(); }

    void progress(const std::string& step);
    // One line under the command's name.
    void say(const std::string& message);
    // Whole lines, as they are.
    void print(const std::string& lines);

private:
    void wipe_progress();

    bool shows_progress_;
    bool progress_is_shown_ = false;
};

} // namespace pyforcalc::cli
