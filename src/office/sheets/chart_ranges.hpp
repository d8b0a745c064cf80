#pragma once

// Keeps the ranges of charts in step with the spills that they show.

#include "office/document.hpp"

namespace pyforcalc::calc {

// One range of a chart: the values of a series, its error bars, or the categories. It may have several parts.
struct RangeChange {
    std::size_t index = 0; // among the chart's ranges
    std::vector<Block> before;
    std::vector<Block> after;
};

struct ChartChange {
    std::int32_t sheet = 0;
    OUString name;
    std::vector<RangeChange> ranges;
};

// Passes over a range that isn't `before` any more. Leaves no Undo step.
void change_chart(const Document& document, const ChartChange& change);

// Gathers the changes of one settle step, so that each chart is read and drawn once however many spills resize.
class ChartRanges {
public:
    explicit ChartRanges(const Document& document) : document_(document) {}

    // Both have the same first cell.
    void follow(const Block& before, const Block& after);
    // Whether a spill has resized in a document with charts, since the changes were last taken.
    [[nodiscard]] bool has_met_charts() const { return charts_ && !charts_->empty(); }
    std::vector<ChartChange> take_changes();

private:
    const Document& document_;
    std::optional<std::vector<ChartChange>> charts_; // with all of their ranges, once a spill has resized
};

} // namespace pyforcalc::calc
