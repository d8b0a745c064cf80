#pragma once

#include <string>

namespace pyforcalc::calc {

struct CellFailure {
    std::string address;
    std::string message;
    std::string traceback;
};

} // namespace pyforcalc::calc
