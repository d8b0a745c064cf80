#pragma once

#include "office/document.hpp"

#include <com/sun/star/sheet/XNamedRange.hpp>

namespace pyforcalc::calc {

// What a freshly loaded workbook needs before its Python can run.
struct Survey {
    struct NameRepair {
        Reference<css::sheet::XNamedRange> name;
        OUString content;
    };

    // As they are to be entered.
    std::vector<Formula> formulas;
    std::vector<NameRepair> names;
    // Those of `formulas` that LibrePy may have spilled from.
    std::vector<Formula> librepy_origins;
    // The formulas that call Excel's PY.
    std::vector<Position> excel_cells;
    bool has_librepy = false;
    bool has_python = false;

    // Changes and computes nothing, except that it reads the error of a formula with a very long string.
    static Survey of(const Reference<XComponentContext>& context, const Document& document);
};

} // namespace pyforcalc::calc
