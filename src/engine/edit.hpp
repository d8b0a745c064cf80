#pragma once

// A change to a sheet, as a value: plan() builds it, and Sheets::apply makes it.

#include "engine/answer.hpp"
#include "formula/address.hpp"

#include <variant>

namespace pyforcalc::engine {

using namespace formula;

// A cell's number format: General, one of those that we give, or one that the user chose.
enum class Format : std::uint8_t { general, logical, date, datetime, time, duration, users };

struct FormatPart {
    Block block;
    Format format = Format::general;
};

// Both have the same first cell. If they are equal, Calc just takes the formula and its readers for out of date.
struct SetFormula {
    Formula before;
    Formula after;
};

struct SetFormat {
    std::vector<Block> blocks;
    Format before = Format::general;
    Format after = Format::general;
};

// A date with its time would show as ### in a column of the usual width. A width that the user set stays.
struct WidenColumn {
    Position cell;
};

struct PlacePicture {
    Position cell;
    OutcomePtr outcome; // null takes the picture away
};

using Edit = std::variant<SetFormula, SetFormat, WidenColumn, PlacePicture>;

} // namespace pyforcalc::engine
