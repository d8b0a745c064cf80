#pragma once

#include "audit/anchors.hpp"

#include <chrono>
#include <map>

namespace pyforcalc::audit {

// A function of the initialization script, as the scanner sees it.
struct ScriptFunction {
    std::string name;
    int line = 0;
    std::string fingerprint; // changes with what it does, and not with its comments or anchors
    std::string code;
    bool is_anchored = false;
};

// Tells which declarations are stale. A workbook holds no history, so a function has changed if it differs from when a
// check first saw the declaration.
class Declarations {
public:
    // `earlier` is what kept() gave in the last check.
    Declarations(const Json& earlier, std::chrono::sys_days today);

    // Why it is stale; empty if it isn't.
    std::string staleness_of(const Anchor& declaration, const ScriptFunction& function);
    // Those that were asked about.
    [[nodiscard]] Json kept() const;

private:
    struct Sighting {
        std::string fingerprint;
        std::string first_seen;
    };

    std::map<std::string, Sighting> earlier_;
    std::map<std::string, Sighting> kept_;
    std::chrono::sys_days today_;
};

// {name, line, state, anchors}. A stale declaration's `observed` says why.
Json describe_function(const ScriptFunction& function, const AnchorRun& run, Declarations& declarations);

// "2026-01-31T09:30:00Z"
std::string utc_text(std::chrono::system_clock::time_point time);

} // namespace pyforcalc::audit
