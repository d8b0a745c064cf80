#pragma once

#include "office/settle/python_cell.hpp"

namespace pyforcalc::calc {

// One formula cell, followed as rows and sheets move.
class FollowedCell {
public:
    FollowedCell(const Document& document, const Position& position);

    [[nodiscard]] Position position() const;
    // True once its formula or its error is no longer the one that it had.
    [[nodiscard]] bool has_changed() const;
    [[nodiscard]] std::int32_t number_format() const;

private:
    Reference<css::table::XCell> cell_;
    OUString formula_;
    std::int32_t error_;
};

// The cells that own a spill, a picture or a handle. They can lose it with no call to tell us.
class WatchList {
public:
    void watch_only(const Document& document, const std::vector<Position>& positions);
    [[nodiscard]] bool has_changed() const;
    [[nodiscard]] std::vector<Position> positions() const;
    // Those whose number format someone else has changed, at any time since they were first watched.
    std::vector<Position> reformatted();
    [[nodiscard]] bool has_any_in(const std::vector<Block>& blocks) const;
    // True if each spill among `cells`, the formulas that reach into `blocks`, is watched, and nothing else there is.
    [[nodiscard]] bool has_just_the_spills(const std::vector<Block>& blocks,
                                           const std::vector<PythonCell>& cells) const;

private:
    struct Watched : FollowedCell {
        using FollowedCell::FollowedCell;

        std::int32_t first_format = number_format();
        bool is_reformatted = false;
    };

    std::vector<Watched> cells_;
};

} // namespace pyforcalc::calc
