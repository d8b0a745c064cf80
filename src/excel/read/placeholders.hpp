#pragma once

#include <string_view>
#include <vector>

namespace pyforcalc::excel {

// A %P2% in a script, which stands for the first reference of the cell's formula.
struct Placeholder {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t argument = 0; // among the references, from 0
    bool is_given_to_xl = false;
    char16_t quote = u'"'; // for a string in its place: inside an f-string, the other one may be taken
};

// In order, without those in strings and comments. It needs no Python, which the machine may lack.
std::vector<Placeholder> placeholders_in(std::u16string_view script);

} // namespace pyforcalc::excel
