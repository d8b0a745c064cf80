#pragma once

#include "engine/answers.hpp"
#include "engine/py_cell.hpp"

#include <map>
#include <set>

namespace pyforcalc::engine {

// The workbook's Python cells, by position. It is a cache: the sheet alone records what is a spill.
//
// During a settle step it holds every cell that was read. In between it keeps only those that have something of ours,
// such as a spill, a picture or a handle, because Calc slows down with each cell that is tracked.
class Index {
public:
    Index(const Sheets& sheets, Answers& answers) : sheets_(sheets), answers_(answers) {}

    [[nodiscard]] std::map<Position, PyCell>& cells() { return cells_; }
    [[nodiscard]] const std::map<Position, PyCell>& cells() const { return cells_; }
    // Null if it has none whose first cell is there.
    [[nodiscard]] PyCell* find(const Position& position);
    // Adds the cell, or brings its formula up to date.
    PyCell& add(PyFormula formula);
    void read(const std::vector<Block>& blocks);
    void read_all();
    // Looks up the code that formulas take from cells, which computes those cells.
    void read_codes();

    // Catches up with moved, edited and deleted cells, and computes nothing. True if there were any.
    bool follow_edits();
    // Finds the cells whose error has come, gone or changed, which Calc can do with no call to us. True if any has.
    bool follow_errors(bool may_read_arrays);
    // The cells that show a range's address, or whose code may, where that range has moved since the last time.
    std::vector<Position> take_moved_addresses();
    // After we have entered its formula, or computed it, ourselves.
    void note_entered(PyCell& cell);
    void note_computed(const PyCell& cell, const Shown& shown);
    // Ends a settle step: forgets the cells that have nothing of ours, and tracks the others.
    void prune(const std::function<bool()>& script_reads_addresses);

    // Whether the cell's `answer` and `calls` still hold. They do until its code is called for some unknown cell.
    [[nodiscard]] bool is_current(const PyCell& cell) const;
    // Drops the cell's `answer` and `calls` unless they hold. A blocked cell's do for as long as it shows #REF!.
    void forget_unless_current(PyCell& cell) const;
    // Whether no other call in the workbook, nor a spill that was just deleted, may have the code of the one call that
    // is this cell's formula. That is only known after read_all.
    bool is_only_user(const PyCell& cell);
    // Where the spills that may run this code are now, whatever was edited since follow_edits.
    [[nodiscard]] std::vector<Position> spills_calling(CodeId code, bool adds_unknown_code) const;
    [[nodiscard]] bool agrees_with_sheets() const;

private:
    struct NamedRange {
        std::unique_ptr<Tracked> cells;
        std::string name;
    };
    struct Watch {
        std::unique_ptr<Tracked> cell;
        std::optional<std::int32_t> error{}; // when last read
        std::vector<NamedRange> ranges{};
    };

    Watch& watch_over(const Position& position);
    [[nodiscard]] bool shows_address(const PyCell& cell, const std::function<bool()>& script_reads_addresses) const;

    const Sheets& sheets_;
    Answers& answers_;
    std::map<Position, PyCell> cells_;
    std::map<Position, Watch> watches_;
    std::map<std::optional<CodeId>, std::size_t> uses_; // empty until it is needed
    std::set<std::optional<CodeId>> codes_of_deleted_;  // while their last answers may still be fresh
    bool is_complete_ = false;
};

} // namespace pyforcalc::engine
