#pragma once

#include "office/document.hpp"

#include <com/sun/star/document/XUndoManagerListener.hpp>

#include <map>
#include <memory>

namespace pyforcalc::calc {

// Calc's Undo and Redo write cells back without a look at what is there. If a spill has grown and no Undo step knows of
// it, they can take its first cell away, or put a user's cell in its middle. Calc then refuses most edits to what is
// left. So such spills are watched, and what remains of a torn one is cleared away, for it to spill anew.
//
// Undo of a change to rows or columns also puts back the first cell of an array that refers to them, without the
// array's size. Calc then takes the size of the next result for it, whatever cells the array has.
class TornArrays {
public:
    explicit TornArrays(const Document& document) : document_(document) {}

    // These spills, by their first cells, have new sizes. Unless that is in an Undo step, they are watched from now on.
    void note_resized(const std::map<Position, Block>& spills, bool is_in_undo_step);
    // Does nothing unless there was an Undo or a Redo since the last time. True if there was.
    bool mend(const std::vector<Block>& changed);

private:
    void listen();
    // All that the array may take up, unless it ends where Calc says that it does.
    [[nodiscard]] std::optional<Block> extent_if_missized(const Block& array) const;
    // Returns the block to watch from now on.
    [[nodiscard]] Block mend(const Block& watched) const;
    [[nodiscard]] bool is_member(const Position& position, const Position& first) const;
    [[nodiscard]] std::vector<Position> members_in(const Block& area, const Position& first) const;

    const Document& document_;
    std::vector<Reference<css::table::XCellRange>> watched_;
    std::shared_ptr<bool> has_stepped_; // set by a listener; null until the first use
};

} // namespace pyforcalc::calc
