#pragma once

#include "office/settle/python_cell.hpp"

#include <memory>

namespace pyforcalc::calc {

// Computes the formulas that are out of date, without walking through every cell of a large sheet to find them.
// It listens to such a sheet in bands of rows, and visits the bands in which Calc announced a change. One that Calc
// doesn't announce waits until something reads it, as it would without us.
class OutdatedFormulas {
public:
    explicit OutdatedFormulas(const Document& document);
    OutdatedFormulas(const OutdatedFormulas&) = delete;
    OutdatedFormulas& operator=(const OutdatedFormulas&) = delete;
    OutdatedFormulas(OutdatedFormulas&&) = delete;
    OutdatedFormulas& operator=(OutdatedFormulas&&) = delete;
    ~OutdatedFormulas();

    // Returns the blocks that it visited. Use it after the user's edits.
    std::vector<Block> compute();
    // Use it after our own, which Calc doesn't announce during a QuietEdit. It does nothing if there were none.
    void compute_after_own_edits();

private:
    class Band;
    struct Sheet;

    void divide(Sheet& sheet, const Block& used);

    const Document& document_;
    std::vector<Sheet> sheets_;
    std::uint64_t edits_seen_ = 0;
};

// Each Python formula that reaches into one of the blocks, once, and computed.
std::vector<PythonCell> python_cells_in(const Document& document, const std::vector<Block>& blocks);

} // namespace pyforcalc::calc
