#pragma once

// What the panel's lists say.

#include "ui/cell_survey.hpp"
#include "ui/view.hpp"
#include "workbook/variables.hpp"

namespace pyforcalc::ui {

struct Listing {
    struct Line {
        OUString text;
        std::vector<calc::Position> cells{}; // that it stands for, in order; none if it is about the script
        OUString call{};                     // the name of a function that formulas can call
    };

    std::vector<Line> lines{};
    std::string count{}; // "7 in all, 2 failed"
};

Listing listing_of_cells(const View& view, const CellSurvey::Findings& found);
Listing listing_of_variables(const calc::Document& document, const std::vector<calc::Variable>& variables);
Listing listing_of_functions(const calc::Document& document, const std::vector<calc::DefinedFunction>& functions);

} // namespace pyforcalc::ui
