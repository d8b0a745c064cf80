#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

namespace pyforcalc::cli {

using Json = nlohmann::ordered_json;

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
    // Before anything goes to standard output, which may be the same terminal.
    void wipe_progress();

private:
    bool shows_progress_;
    bool progress_is_shown_ = false;
};

// On standard output, as text that a terminal doesn't obey. Throws BadInput if it can't be written.
void print_report(const std::string& text);

// In ASCII, so that print_report leaves it as it is.
std::string json_text(const Json& value);

} // namespace pyforcalc::cli
