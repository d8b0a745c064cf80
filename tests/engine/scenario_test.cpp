#include "engine/fake_calc.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

namespace pyforcalc::engine::fake {
namespace {

void perform(Calc& calc, const std::string& line, int& runs_seen) {
    std::istringstream words(line);
    std::string verb;
    std::string target;
    std::string rest;
    std::getline(words >> verb >> target >> std::ws, rest);
    if (verb == "type" || verb == "clear") {
        calc.type(target, rest);
    } else if (verb == "shows") {
        EXPECT_EQ(calc.read(target), rest);
    } else if (verb == "runs") {
        EXPECT_EQ(calc.python.runs - runs_seen, std::stoi(target));
        runs_seen = calc.python.runs;
    } else if (verb == "manual") {
        calc.is_automatic = false;
        calc.engine.note_edit();
    } else if (verb == "f9") {
        calc.press_f9();
    } else {
        ASSERT_EQ(verb, "wait");
        calc.wait();
    }
}

TEST(Scenarios, RunOnTheFake) {
    std::ifstream file("tests/engine/scenarios.txt");
    std::unique_ptr<Calc> calc;
    std::string title;
    int runs_seen = 0;
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with("==")) {
            calc = std::make_unique<Calc>();
            title = line;
            runs_seen = 0;
        } else if (!line.empty() && !line.starts_with('#')) {
            SCOPED_TRACE(std::string(title).append(": ").append(line));
            perform(*calc, line, runs_seen);
        }
    }
    EXPECT_NE(calc, nullptr) << "run it in the checkout's top folder";
}

} // namespace
} // namespace pyforcalc::engine::fake
