#include "engine/attribution.hpp"

#include "contract/contract.hpp"
#include "engine/error_codes.hpp"
#include "engine/python_cells.hpp"
#include "engine/trace.hpp"

#include <algorithm>
#include <ranges>

namespace pyforcalc::engine {
namespace {

// With precision as shown, a cell's number is not the result's, so all numbers get one face.
constexpr Face any_number = 0;

void add_sample(Attribution::Candidates& candidates, const AnswerPtr& answer) {
    constexpr std::size_t most_samples = 4;
    if (!candidates.newest || candidates.newest->serial < answer->serial) {
        candidates.newest = answer;
    }
    if (candidates.are_too_varied ||
        std::ranges::any_of(candidates.samples, [&](const auto& other) { return demand_the_same(*other, *answer); })) {
        return;
    }
    candidates.samples.push_back(answer);
    candidates.are_too_varied = candidates.samples.size() > most_samples;
}

// Even the only formula with some code may not have made the call: another may have been deleted since.
bool may_have_asked(const Parts& parts, const PyCell& cell, const Answer& answer) {
    // Equal inner calls of several cells each give a handle of their own, so a call around one can only be guessed.
    if (cell.text.calls.size() > 1) {
        return true;
    }
    const auto trace = Trace::of(parts.sheets, parts.answers, cell);
    const auto* step = trace.outermost(cell);
    return step == nullptr || step->key == answer.key;
}

} // namespace

Attribution::Attribution(Parts& parts, Entries& entries)
    : parts_(parts), entries_(entries), rounds_values_(parts.sheets.rounds_values()),
      until_(parts.answers.next_serial()) {
    for (const auto& answer : parts.answers.fresh()) {
        auto& group = by_face_[face_of_answer(*answer)].groups[answer->code];
        group.answers.push_back(answer);
        add_sample(group.summary, answer);
        codes_.insert(answer->code);
    }
}

Face Attribution::face_at(const PyCell& cell) const {
    const auto shown = parts_.sheets.shown(cell.position());
    return rounds_values_ && shown.error == 0 && !shown.text ? any_number : face_of(shown);
}

// With AutoCalculate off, reading an array that is out of date would compute it. Its arguments tell whether it is.
bool Attribution::may_read(const PyCell& cell) const {
    if (!cell.formula.is_array || !parts_.calculation.is_on_hold()) {
        return true;
    }
    const auto trace = Trace::of(parts_.sheets, parts_.answers, cell);
    const auto* step = trace.outermost(cell);
    if (step == nullptr) {
        return !trace.error_cell;
    }
    const auto& fresh = parts_.answers.fresh();
    return step->stored != nullptr && !fresh.empty() && step->stored->latest->serial >= fresh.front()->serial;
}

Attribution::Candidates Attribution::own_candidate(const PyCell& cell, const AnswerPtr& answer) {
    const auto& fresh = parts_.answers.fresh();
    if (fresh.empty() || answer->serial < fresh.front()->serial) {
        return {};
    }
    const auto of_face = by_face_.find(face_of_answer(*answer));
    if (of_face != by_face_.end() && of_face->second.groups.contains(answer->code)) {
        of_face->second.groups.at(answer->code).is_shown = true;
    }
    return answer == cell.answer ? Candidates{} : Candidates{.samples = {answer}, .newest = answer};
}

Face Attribution::face_of_answer(const Answer& answer) const {
    return rounds_values_ && answer.first_cell().is_numeric() ? any_number : answer.face;
}

Attribution::Candidates Attribution::candidates(PyCell& cell) {
    PYFORCALC_REQUIRES(cell.text.is_one_call);
    const auto& code = cell.codes.back();
    if (const auto* run = code && cell.text.is_python_cell() ? parts_.runs.find(cell.position(), *code) : nullptr) {
        return own_candidate(cell, run->answer);
    }
    if ((code ? !codes_.contains(*code) : codes_.empty()) || cell.obstacle || !may_read(cell)) {
        return {};
    }
    const auto of_face = by_face_.find(face_at(cell));
    if (of_face == by_face_.end()) {
        return {};
    }
    auto& groups = of_face->second.groups;
    Candidates found;
    const auto [begin, end] = code ? groups.equal_range(*code) : std::pair(groups.begin(), groups.end());
    for (auto& [own_code, group] : std::ranges::subrange(begin, end)) {
        group.is_shown = true;
        if (group.summary.newest->serial < cell.known_as_of) {
            continue;
        }
        if (!found.newest) {
            found = group.summary;
            continue;
        }
        found.are_too_varied |= group.summary.are_too_varied;
        std::ranges::for_each(group.summary.samples, [&](const auto& sample) { add_sample(found, sample); });
    }
    if (found.newest) {
        of_face->second.cells.push_back(&cell);
        newest_[&cell] = {of_face->first, found.newest};
    }
    return found;
}

bool Attribution::has_seen_every_demand() const {
    std::set<std::optional<CodeId>> inner_codes;
    for (const auto& [position, cell] : parts_.index.cells()) {
        inner_codes.insert(cell.codes.begin(), cell.codes.end() - (cell.text.is_one_call ? 1 : 0));
    }
    for (const auto& [face, of_face] : by_face_) {
        for (const auto& [code, group] : of_face.groups) {
            if (!group.is_shown && !inner_codes.contains(code) && !parts_.answers.of_code(code).is_always_plain) {
                return false;
            }
        }
    }
    return true;
}

Attribution::Census& Attribution::census_of(OfFace& of_face) {
    if (of_face.census) {
        return *of_face.census;
    }
    Census census;
    for (const auto* cell : of_face.cells) {
        const auto trace = Trace::of(parts_.sheets, parts_.answers, *cell);
        if (const auto* step = trace.outermost(*cell)) {
            census.keys[cell] = step->key;
            ++census.calls[step->key].cells;
            census.calls[step->key].arrays += cell->formula.is_array ? 1 : 0;
        } else if (!trace.error_cell) {
            census.codes_with_unknown_arguments.insert(cell->codes.back());
        }
    }
    for (const auto& [code, group] : of_face.groups) {
        for (const auto& answer : group.answers) {
            auto& call = census.calls[answer->key];
            call.answers.push_back(answer);
            census.has_unexplained_answer |=
                call.cells == 0 && group.is_shown && !census.codes_with_unknown_arguments.contains(code);
        }
    }
    return of_face.census.emplace(std::move(census));
}

std::optional<AnswerPtr> Attribution::deduce_by_arguments(const PyCell& cell, OfFace& of_face) {
    auto& census = census_of(of_face);
    const auto key = census.keys.find(&cell);
    if (key == census.keys.end()) {
        return std::nullopt;
    }
    auto& call = census.calls.at(key->second);
    const auto* stored = parts_.answers.of_call(key->second);
    if (call.answers.empty() || call.answers.back()->serial < cell.known_as_of) {
        // A call that we have never seen may also be one that we rebuilt wrongly.
        return stored == nullptr && census.has_unexplained_answer ? std::nullopt : std::optional(AnswerPtr());
    }
    if (stored != nullptr && !stored->has_varied) {
        return call.answers.back();
    }
    // Equal calls with different results. Plain cells that show the same first value can each take any one of them. An
    // array can't, but it has none if there are just enough for plain cells, which would have spilled an earlier table.
    const auto code = call.answers.back()->code;
    const auto& unknown = census.codes_with_unknown_arguments;
    const bool are_for_plain_cells = call.arrays == 0
                                         ? call.answers.size() >= call.cells
                                         : !cell.formula.is_array && call.answers.size() == call.cells - call.arrays &&
                                               !parts_.answers.of_code(code).has_given_one_cell;
    if (unknown.contains(code) || unknown.contains(std::nullopt) || (call.cells > 1 && !are_for_plain_cells)) {
        return std::nullopt;
    }
    --call.cells;
    auto taken = std::move(call.answers.back());
    call.answers.pop_back();
    return taken;
}

// Calc can give a cell an error without calling us. A #REF! may also be ours, from before the file was saved.
std::optional<AnswerPtr> Attribution::deduce_error(const PyCell& cell, const Shown& shown) {
    const auto trace = Trace::of(parts_.sheets, parts_.answers, cell);
    if (trace.error_cell) {
        return error_answer(error_of_calc_code(shown.error));
    }
    const auto* step = trace.outermost(cell);
    if (step != nullptr && step->stored != nullptr && !step->stored->varied_in_round &&
        step->stored->latest->face == face_of(shown) && !cell.obstacle) {
        return step->stored->latest;
    }
    return std::nullopt;
}

std::optional<AnswerPtr> Attribution::deduce(PyCell& cell, const Shown& shown) {
    if (auto own = own_answer_of(parts_, cell, shown); own && !cell.obstacle) {
        return own;
    }
    if (shown.error != 0 && !cell.text.calls.back().is_py() && fault_in_references(parts_.sheets, cell)) {
        return error_answer(error_of_calc_code(shown.error));
    }
    if (shown.error != 0) {
        return deduce_error(cell, shown);
    }
    const auto found = newest_.find(&cell);
    if (found == newest_.end()) {
        const auto& code = cell.codes.back();
        const bool may_be_lost =
            code ? parts_.answers.of_code(*code).has_lost_answers : parts_.answers.has_lost_answers();
        // It was to be planned, but then something was edited.
        return may_be_lost || cell.answer ? std::nullopt : std::optional(AnswerPtr());
    }
    const auto& [face, newest] = found->second;
    const bool any_will_do = cell.codes.back() && !cell.formula.is_array && newest->demand.is_single_value() &&
                             parts_.answers.of_code(newest->code).number_kind != codec::Kind::mixed;
    // A conditional format or MULTIPLE.OPERATIONS can make calls that are no cell's.
    const auto& group = by_face_.at(face).groups.at(newest->code);
    if (any_will_do || (parts_.index.is_only_user(cell) && group.summary.samples.size() == 1 &&
                        may_have_asked(parts_, cell, *newest))) {
        return newest;
    }
    return deduce_by_arguments(cell, by_face_.at(face));
}

void Attribution::find_answer(PyCell& cell) {
    PYFORCALC_REQUIRES(cell.text.is_one_call);
    const auto found = newest_.find(&cell);
    // Our own entries may have put it out of date since, and reading it would then compute it.
    const auto shown = found != newest_.end() && found->second.second->first_cell().type != codec::CellType::error
                           ? Shown{}
                           : parts_.sheets.shown(cell.position());
    auto answer = deduce(cell, shown);
    if (!answer && parts_.sheets.is_frozen(cell.formula)) {
        answer = cell.obstacle || found == newest_.end() ? cell.answer : found->second.second;
    }
    if (!answer) {
        if (!cell.obstacle) {
            cell.forget_answers();
        }
        cell.obstacle.reset();
        entries_.enter(cell, cell.formula, Entries::Giving::own_answers);
        return;
    }
    if (*answer && *answer != cell.answer) {
        cell.answer = *answer;
        cell.calls.reset();
        cell.obstacle.reset();
    }
    cell.known_as_of = *answer ? until_ : cell.known_as_of;
    cell.task = *answer ? PyCell::Task::plan : PyCell::Task::none;
    if (*answer) {
        entries_.pin(cell);
    }
}

} // namespace pyforcalc::engine
