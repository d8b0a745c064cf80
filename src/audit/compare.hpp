#pragma once

#include "audit/record.hpp"

namespace pyforcalc::audit {

struct CompareOptions {
    bool is_budget_strict = false;
    double tolerance = 0; // the most by which two numbers may differ
};

// The report that docs/reference/audit.md describes. It depends on the arguments alone.
Json compare(const Record& a, const Record& b, const CompareOptions& options);

} // namespace pyforcalc::audit
