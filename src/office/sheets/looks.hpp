#pragma once

// The formats of cells as a value, so that they can be copied and taken back.

#include "office/document.hpp"

#include <map>

namespace pyforcalc::calc {

struct Look {
    OUString style;
    std::map<OUString, Any> own{}; // the properties that differ from the style's, but for the number format
    std::int32_t number_format = 0;

    bool operator==(const Look&) const = default;
};

struct LookAlikes {
    Look look;
    std::vector<Block> blocks;
};

// The blocks are on one sheet, and outside any array formula, or Calc would refuse.
struct LookChange {
    std::vector<Block> blocks;
    Look before;
    Look after;
};

// False if no cell has a style, a conditional format, or any format besides a number format. Quick.
bool has_more_than_number_formats(const Document& document, const Block& block);
bool has_default_style(const Look& look);
std::vector<LookAlikes> looks_in(const Document& document, const Block& block);

// Leaves no Undo step.
void change_look(const Document& document, const LookChange& change);

} // namespace pyforcalc::calc
