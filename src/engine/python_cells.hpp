#pragma once

// Questions about one Python cell, which its formula and its last run can answer.

#include "engine/parts.hpp"
#include "engine/reports.hpp"

namespace pyforcalc::engine {

// Whether a Python cell's variables are there for a reader. It computes the cell if that is out of date.
VariablesOfCell variables_at(Parts& parts, const Position& position);

// Its last run, if the formula is one Python cell and shows that. `shown` is what it shows.
AnswerPtr own_answer_of(Parts& parts, const PyFormula& cell, const Shown& shown);

// Why Calc can't call the formula's Python cell or function, if one of its references is the cause.
std::optional<std::string> fault_in_references(const Sheets& sheets, const PyFormula& cell);

// A message, a traceback or a note with today's addresses in place of the marks of the formula's Python cell.
std::string with_addresses(const PyFormula& cell, const std::string& text);

} // namespace pyforcalc::engine
