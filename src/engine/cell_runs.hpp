#pragma once

#include "engine/sheets.hpp"

#include <map>
#include <set>

namespace pyforcalc::engine {

// What each Python cell gave when it last ran. Such a cell names itself in its call, so this is exact. The answer holds
// the handle of the cell's variables, which its readers are given.
class CellRuns {
public:
    struct Run {
        std::unique_ptr<Tracked> cell;
        AnswerPtr answer;
        // The names that it used, as far as running it has shown.
        std::shared_ptr<const kernel::Remarks> remarks{};
        bool may_be_given_again = true;
    };

    explicit CellRuns(const Sheets& sheets) : sheets_(sheets) {}

    // Null unless a run of this code is known there. Only the first looks for a cell that has moved there just now,
    // which takes a look at every cell.
    Run* search(const Position& position, CodeId code);
    Run* find(const Position& position, CodeId code);
    // Calc slows down with each cell that is tracked. So once there are many, it leaves out a plain value that has
    // nothing to do with variables.
    void note(const Position& position, const AnswerPtr& answer, bool has_links);
    [[nodiscard]] bool has_room() const;
    void forget(const Position& position) { has_news_ |= runs_.erase(position) != 0; }
    void forget_unless(const std::function<bool(const Position&, CodeId)>& is_there);
    // Forgets the runs whose variables are gone for good, so that their cells run again.
    void forget_lost(const std::function<bool(std::u16string_view handle)>& is_lost);
    [[nodiscard]] bool empty() const { return runs_.empty(); }
    [[nodiscard]] std::set<std::u16string> handles() const;

    // Catches up with moved, edited and deleted cells. True if there were any.
    bool follow_edits();
    // True if, since the last time, a cell has run for the first time or has used other names than before.
    bool take_news() { return std::exchange(has_news_, false); }
    [[nodiscard]] bool has_news() const { return has_news_; }

private:
    Run* at(const Position& position);
    bool follow_moves();

    const Sheets& sheets_;
    std::map<Position, Run> runs_;
    std::set<Position> searched_; // since follow_edits; each of a cell's many readers would search again
    Serial newest_ = 0;
    Serial newest_at_last_look_ = 0;
    bool has_news_ = false;
};

} // namespace pyforcalc::engine
