#pragma once

// The results of calls that are only a part of their formula, as in =2*GROSS(A1). No cell holds those, so a file has
// them in the document property PyForCalc.Results, for a machine that can't compute them.

#include "engine/host.hpp"
#include "office/document.hpp"

namespace pyforcalc::calc {

// None if the property is damaged, or of a later version.
std::map<Position, engine::CallResults> read_inner_results(const Document& document);
// Those that fit.
void write_inner_results(const Document& document, const std::map<Position, engine::CallResults>& results);

} // namespace pyforcalc::calc
