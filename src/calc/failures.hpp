#pragma once

#include "calc/document.hpp"
#include "calc/evaluator.hpp"

#include <string>
#include <vector>

namespace pyforcalc::calc {

struct CellFailure {
    std::string address;
    std::string message;
    std::string traceback;
};

// The cells that show an error because their Python failed or could not be called.
std::vector<CellFailure> find_failures(const Document& document, Evaluator& evaluator);

} // namespace pyforcalc::calc
