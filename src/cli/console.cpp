#include "cli/console.hpp"

#include "cli/failure.hpp"
#include "cli/text.hpp"
#include "platform/system.hpp"
#include "platform/terminal.hpp"

#include <iostream>

#include <nlohmann/json.hpp>

namespace pyforcalc::cli {

Console::Console()
    : shows_progress_(platform::standard_error_is_terminal() && platform::environment_variable("TERM") != "dumb") {}

void Console::progress(const std::string& step) {
    if (shows_progress_) {
        std::cerr << "\r" + step + "...\x1b[K";
        progress_is_shown_ = true;
    }
}

void Console::say(const std::string& message) {
    print("pyforcalc: " + message + "\n");
}

void Console::print(const std::string& lines) {
    wipe_progress();
    std::cerr << printable(lines);
}

void Console::wipe_progress() {
    if (std::exchange(progress_is_shown_, false)) {
        std::cerr << "\r\x1b[K";
    }
}

void print_report(const std::string& text) {
    if (!(std::cout << printable(text) << std::flush)) {
        throw BadInput("cannot write to standard output");
    }
}

std::string json_text(const Json& value) {
    return value.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

} // namespace pyforcalc::cli
