#pragma once

#include <string>
#include <vector>

namespace pyforcalc::code_text {

// A `def` that is not indented.
struct Definition {
    std::u16string name;
    std::u16string signature;     // "(net, rate=0.19) -> float", on one line and without comments
    bool is_for_formulas = false; // it has @pyforcalc.function
    bool is_script = false;       // it has @pyforcalc.script
    std::u16string summary{};     // the first line of a script's docstring

    bool operator==(const Definition&) const = default;
};

// In the code's order. Of several with one name, only the last.
std::vector<Definition> definitions_in(std::u16string code);

} // namespace pyforcalc::code_text
