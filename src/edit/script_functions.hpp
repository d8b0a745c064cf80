#pragma once

#include <string>
#include <vector>

namespace pyforcalc::calc {

class Session;

// The functions that the initialization script offers to formulas.
struct ScriptFunctions {
    std::vector<std::u16string> names{};
    std::string fault{}; // why they aren't known

    // Asks Python, unless the script can have none. No cell may be waiting.
    static ScriptFunctions of(Session& session);
};

} // namespace pyforcalc::calc
