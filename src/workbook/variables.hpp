#pragma once

// The names that a workbook's code can use. They are read from its formulas, its script, and what each Python cell's
// last run said. Nothing here asks Python or edits the workbook.

#include "code_text/definitions.hpp"
#include "formula/address.hpp"
#include "formula/python_cell.hpp"

#include <map>
#include <set>

namespace pyforcalc::calc {

class Workbook;

// As one Python cell left it. A name that several cells set or change has one of these for each.
struct Variable {
    std::string name;
    std::string type{};                 // "DataFrame", "int", "module"; empty if the cell has failed or has not run
    std::vector<std::uint64_t> shape{}; // of a frame, Series or array; the length of a list, tuple, dict or set
    std::vector<std::string> columns{}; // a frame's labels, as far as they are text
    formula::Position cell{};
};

struct DefinedFunction : code_text::Definition {
    std::optional<formula::Position> cell{}; // nothing for the initialization script
};

struct WorkbookNames {
    std::vector<Variable> variables{};        // in the cells' order; without those that are among the functions
    std::vector<DefinedFunction> functions{}; // the script's, then the cells' in order
};

// Gathers them a formula at a time, for a caller that can't read all formulas in one go.
class NameCollector {
public:
    // Any formula, in any order.
    void add(Workbook& workbook, const formula::Formula& formula);
    // With the script's functions.
    [[nodiscard]] WorkbookNames names(Workbook& workbook) const;

private:
    std::map<formula::Position, WorkbookNames> of_cell_;
    // What other cells take from each. It is all that is known of a cell that has failed or has not run.
    std::map<formula::Position, std::set<std::string>> taken_from_;
};

// It reads each of the workbook's formulas once.
WorkbookNames names_of(Workbook& workbook);

// Nothing unless the formula has exactly one.
std::optional<formula::PythonCell> python_cell_within(const formula::Formula& formula);

// The names that a Python cell takes from other cells, by cell. Empty for any other formula.
std::map<formula::Position, std::set<std::string>> variables_taken_by(const Workbook& workbook,
                                                                      const formula::Formula& formula);

} // namespace pyforcalc::calc
