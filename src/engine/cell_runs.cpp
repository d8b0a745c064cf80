#include "engine/cell_runs.hpp"

#include <algorithm>

namespace pyforcalc::engine {
namespace {

// The tracker of a deleted cell stays where it was, but has no name any more.
bool is_at(const CellRuns::Run& run, const Position& position) {
    return run.cell->position() == position && !run.cell->name().empty();
}

bool use_the_same_names(const kernel::Remarks& one, const kernel::Remarks& other) {
    return one.groups == other.groups && one.reads == other.reads && one.peeks == other.peeks &&
           one.skips == other.skips && one.has_failed == other.has_failed;
}

// Never null, since to the linker that means a cell which has not run.
std::shared_ptr<const kernel::Remarks> names_used(const std::shared_ptr<const kernel::Remarks>& said, bool has_failed) {
    static const auto none = std::make_shared<const kernel::Remarks>();
    const auto& remarks = said ? said : none;
    if (!has_failed) {
        return remarks;
    }
    return std::make_shared<const kernel::Remarks>(
        kernel::Remarks{.reads = remarks->reads, .peeks = remarks->peeks, .has_failed = true});
}

} // namespace

CellRuns::Run* CellRuns::at(const Position& position) {
    auto found = runs_.find(position);
    if (found != runs_.end() && !is_at(found->second, position)) {
        follow_moves();
        found = runs_.find(position);
    }
    return found == runs_.end() ? nullptr : &found->second;
}

CellRuns::Run* CellRuns::find(const Position& position, CodeId code) {
    auto* run = at(position);
    return run != nullptr && run->answer->code == code ? run : nullptr;
}

CellRuns::Run* CellRuns::search(const Position& position, CodeId code) {
    auto* run = find(position, code);
    return run == nullptr && searched_.insert(position).second && follow_moves() ? find(position, code) : run;
}

bool CellRuns::has_room() const {
    constexpr std::size_t many = 2000;
    return runs_.size() < many;
}

void CellRuns::note(const Position& position, const AnswerPtr& answer, bool has_links) {
    const auto& remarks = answer->outcome->remarks;
    const bool has_failed = answer->failure() != nullptr || answer->outcome->stands_in_for;
    newest_ = std::max(newest_, answer->serial);
    auto* run = at(position);
    if (run == nullptr) {
        if (has_room() || has_links || remarks || has_failed || !answer->demand.is_plain()) {
            runs_.emplace(position, Run{sheets_.track({.first = position}), answer, names_used(remarks, has_failed)});
            has_news_ = true;
        }
        return;
    }
    const bool has_other_code = run->answer->code != answer->code;
    // It may have failed for a link that only its last run asked for. Without that link it would run, and ask again.
    auto used = names_used(!has_other_code && has_failed && !remarks ? run->remarks : remarks, has_failed);
    has_news_ |= has_other_code || !use_the_same_names(*run->remarks, *used);
    run->remarks = std::move(used);
    run->answer = answer;
    run->may_be_given_again = true;
}

void CellRuns::forget_unless(const std::function<bool(const Position&, CodeId)>& is_there) {
    std::erase_if(runs_, [&](const auto& run) { return !is_there(run.first, run.second.answer->code); });
}

void CellRuns::forget_lost(const std::function<bool(std::u16string_view)>& is_lost) {
    has_news_ |= std::erase_if(runs_, [&](const auto& run) {
                     const auto& remarks = run.second.answer->outcome->remarks;
                     return remarks && remarks->is_held && is_lost(remarks->handle);
                 }) != 0;
}

std::set<std::u16string> CellRuns::handles() const {
    std::set<std::u16string> texts;
    for (const auto& [position, run] : runs_) {
        if (const auto& remarks = run.answer->outcome->remarks; remarks && remarks->is_held) {
            texts.insert(remarks->handle);
        }
    }
    return texts;
}

bool CellRuns::follow_moves() {
    std::vector<Run> moved;
    for (auto next = runs_.begin(); next != runs_.end();) {
        if (is_at(next->second, next->first)) {
            ++next;
        } else {
            moved.push_back(std::move(runs_.extract(next++).mapped()));
        }
    }
    for (auto& run : moved) {
        if (run.cell->name().empty()) {
            continue;
        }
        const auto [other, is_free] = runs_.try_emplace(run.cell->position());
        // If one was moved onto the other, only a run since then can tell which is there now.
        if (!is_free && std::max(run.answer->serial, other->second.answer->serial) <= newest_at_last_look_) {
            runs_.erase(other);
        } else if (is_free || run.answer->serial > other->second.answer->serial) {
            other->second = std::move(run);
        }
    }
    has_news_ |= !moved.empty();
    return !moved.empty();
}

bool CellRuns::follow_edits() {
    searched_.clear();
    bool has_changed = follow_moves();
    for (auto& [position, run] : runs_) {
        if (run.cell->is_edited()) {
            run.cell = sheets_.track({.first = position});
            has_changed = true;
        }
    }
    newest_at_last_look_ = newest_;
    return has_changed;
}

} // namespace pyforcalc::engine
