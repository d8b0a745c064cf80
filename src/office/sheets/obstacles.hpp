#pragma once

#include "office/document.hpp"

namespace pyforcalc::calc {

bool passes_edge(const Document& document, const Block& block);
std::optional<Position> first_filled(const Document& document, const std::vector<Block>& blocks);
std::optional<Position> first_protected(const Document& document, const Block& block);
std::optional<Position> first_merged(const Document& document, Block block);

// Why a formula that fills `present` can't fill `wanted`, which has the same first cell: "Sheet1.B2 is not empty".
std::optional<std::string> find_obstacle(const Document& document, const Block& present, const Block& wanted);

// True for an array formula on protected cells, which Calc won't let us enter again, and for a dynamic array,
// which that would damage.
bool is_frozen(const Document& document, const Formula& formula);

} // namespace pyforcalc::calc
