#pragma once

#include "office/document.hpp"

#include <map>
#include <set>

#include <boost/icl/interval_set.hpp>

namespace pyforcalc::calc {

// The formulas that some cells depend on, directly or through others. It looks at each cell at most once, and computes
// nothing.
class Upstream {
public:
    explicit Upstream(const Document& document) : document_(document) {}

    void add_inputs_of(const Position& cell);
    // Takes a formula's first cell.
    [[nodiscard]] bool contains(const Position& formula) const { return formulas_.contains(formula); }

private:
    [[nodiscard]] std::vector<Block> blocks_read_by(const Position& cell) const;
    // The parts of it that are in use and haven't been asked for yet.
    std::vector<Block> take_unseen(const Block& block);

    const Document& document_;
    std::set<Position> formulas_;
    std::map<std::int32_t, Block> used_;                                   // by sheet
    std::map<Position, boost::icl::interval_set<std::int32_t>> seen_rows_; // by the top cell of their column
};

} // namespace pyforcalc::calc
