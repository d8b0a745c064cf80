#pragma once

#include "audit/anchors.hpp"
#include "audit/history.hpp"

#include <optional>

namespace pyforcalc::audit {

struct CheckedCell {
    std::string address;
    std::vector<std::string> codes{}; // of its calls
    bool is_python_cell = false;
    bool has_unknown_code = false;
    std::optional<std::string> failure{};
    std::optional<std::string> why_not_run{};
};

struct CheckedWorkbook {
    std::string script{};
    std::string script_fault{}; // why it can't be read
    std::vector<CheckedCell> cells{};
    std::vector<std::pair<std::string, std::string>> cell_notes{}; // an address and a text
    std::optional<History> history{};                              // a workbook that was never saved has none
};

// Scans the code, runs the anchors, updates the cards, and gives the report that docs/reference/check.md describes.
// Throws std::runtime_error if nothing can be checked.
Json check(const CheckedWorkbook& workbook, const AskPython& ask);

} // namespace pyforcalc::audit
