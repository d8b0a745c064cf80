#pragma once

// The anchors of an initialization script, run one at a time so that a crash or a time-out costs only one.

#include "audit/cards.hpp"

#include <functional>
#include <stdexcept>

namespace pyforcalc::audit {

// The worker gave no answer: it timed out or crashed, or there is none.
class PythonLost : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Puts a request to the worker's `audit` service. Throws PythonLost.
using AskPython = std::function<Json(const Json&)>;

struct Anchor {
    enum class Outcome : std::uint8_t { passed, failed, not_run, invalid, declared };

    std::string function;
    std::string description;
    std::string source;
    std::string since; // of a declaration
    int line = 0;
    Outcome outcome = Outcome::not_run;
    std::string observed{}; // or why it is invalid, or didn't run
    std::string expected{};
};

struct AnchorRun {
    std::vector<Anchor> anchors{};
    std::string script_fault{};   // why none could run
    bool is_script_wrong = false; // as opposed to something that this machine lacks
};

AnchorRun run_anchors(const std::string& script, const AskPython& ask);

} // namespace pyforcalc::audit
