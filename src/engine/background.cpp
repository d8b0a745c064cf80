#include "engine/background.hpp"

#include "engine/override.hpp"

#include <algorithm>

namespace pyforcalc::engine {
namespace {

using platform::Clock;
using std::chrono::milliseconds;

constexpr milliseconds first_allowance(500);
constexpr milliseconds allowance_while_waiting(50);
constexpr milliseconds longest_poll(15);
constexpr milliseconds time_to_start_a_pool(150);
constexpr milliseconds shortest_recall_interval(200);
constexpr std::size_t most_calls_in_a_formula = 32;

} // namespace

// What the recalled cells may ask for, each thing once.
struct Background::Recall {
    std::multimap<kernel::CallKey, OutcomePtr> earlier_answers;
    std::multimap<kernel::CallKey, CallQueue::EntryPtr> by_key;
    std::map<CodeId, CallQueue::EntryPtr> by_code; // where nothing but NOW() or RAND() can have changed the key
    std::size_t outcomes = 0;
    std::size_t fetched = 0;
    std::size_t still_waiting = 0;
    bool has_repeat = false;

    CallQueue::EntryPtr take_entry(CodeId code, kernel::CallKey key) {
        if (const auto found = by_key.lower_bound(key); found != by_key.end() && found->first == key) {
            return by_key.extract(found).mapped();
        }
        const auto found = by_code.extract(code);
        return found ? found.mapped() : nullptr;
    }
};

Background::Background(Sheets& sheets, Runner& runner, Host& host, Calculation& calculation)
    : sheets_(sheets), runner_(runner), host_(host), calculation_(calculation), queue_(runner, host),
      allowance_(first_allowance) {}

OutcomePtr Background::answer(codec::Call& call, bool may_defer, const kernel::Meanwhile& meanwhile) {
    const bool may_share = sharing_ && may_defer && !(wait_ && wait_->is_restless);
    if (!wait_) {
        return may_share ? run_or_share(call, meanwhile) : run_now(call, may_defer, meanwhile);
    }
    const auto key = kernel::key_of(call);
    if (recall_ != nullptr) {
        if (const auto earlier = recall_->earlier_answers.extract(key)) {
            return earlier.mapped();
        }
        if (const auto entry = recall_->take_entry(id_of_code(call.code), key)) {
            entry->is_wanted = !entry->outcome;
            ++(entry->outcome ? recall_->fetched : recall_->still_waiting);
            if (entry->outcome) {
                wait_->fetched.insert(key);
            }
            return entry->outcome;
        }
        recall_->has_repeat |= wait_->fetched.contains(key);
    }
    if (may_share) {
        return run_or_share(call, meanwhile);
    }
    if (queue_.unfinished() != 0 && may_defer && can_defer()) {
        if (!queue_.is_full()) {
            queue_.add(std::move(call), key, false);
        }
        return nullptr;
    }
    wait_->calls_ended += queue_.finish_begun();
    return run_now(call, may_defer, meanwhile);
}

// Starting a pool takes a while, and putting a call off takes as long as a quick one.
bool Background::Sharing::pays() const {
    constexpr std::chrono::microseconds quickest_call(500);
    return time >= time_to_start_a_pool && time >= quickest_call * calls;
}

OutcomePtr Background::run_or_share(codec::Call& call, const kernel::Meanwhile& meanwhile) {
    const auto put_off = [&](bool has_begun) {
        if (has_begun || !queue_.is_full()) {
            const auto key = kernel::key_of(call);
            queue_.add(std::move(call), key, has_begun);
        }
        return nullptr;
    };
    if (runner_.is_parallel(call) && (queue_.unfinished() != 0 || sharing_.value().pays())) {
        return put_off(false);
    }
    queue_.finish_begun();
    auto outcome = runner_.run_until(host_.now() + time_to_start_a_pool, call, meanwhile);
    while (!outcome && !runner_.is_parallel(call)) {
        outcome = runner_.resume_until(host_.now() + time_to_start_a_pool, call);
    }
    if (!outcome) {
        return put_off(true);
    }
    if (runner_.is_parallel(call)) {
        sharing_.value().time += outcome->duration;
        ++sharing_.value().calls;
    }
    return std::make_shared<const kernel::Outcome>(std::move(*outcome));
}

bool Background::using_every_core(const std::function<void()>& calculate) {
    const Override<std::optional<Sharing>> sharing(sharing_, Sharing{});
    calculate();
    const bool has_shared = wait_ != nullptr;
    // Where calls depend on each other, each recall finds only a few that can run, and the recalls take most of the
    // time.
    Clock::duration gain{};
    while (wait_ && recall_ == nullptr) {
        const auto start = host_.now();
        while (queue_.unfinished() != 0) {
            queue_.run_until(host_.now() + shortest_recall_interval);
        }
        const auto middle = host_.now();
        if (gain < Clock::duration::zero()) {
            sharing_.reset();
        }
        recall();
        gain += (middle - start) - (host_.now() - middle);
    }
    return has_shared;
}

OutcomePtr Background::run_now(codec::Call& call, bool may_defer, const kernel::Meanwhile& meanwhile) {
    const auto start = host_.now();
    const bool has_time = allowance_ > Clock::duration::zero();
    std::optional<kernel::Outcome> outcome;
    if (has_time) {
        outcome = runner_.run_until(start + allowance_, call, meanwhile);
        allowance_ -= host_.now() - start;
    }
    if (!outcome && may_defer && can_defer()) {
        const auto key = kernel::key_of(call);
        queue_.add(std::move(call), key, has_time);
        return nullptr;
    }
    if (!outcome) {
        constexpr auto never = platform::Deadline::max();
        outcome = has_time ? runner_.resume_until(never, call) : runner_.run_until(never, call, meanwhile);
    }
    return std::make_shared<const kernel::Outcome>(std::move(outcome).value());
}

bool Background::can_defer() {
    if (caller_accepts_ == false || (wait_ && wait_->is_restless) || !host_.allows_background()) {
        return false;
    }
    if (!caller_accepts_) {
        caller_accepts_ = is_polling_ || host_.caller_accepts_placeholder();
    }
    return *caller_accepts_;
}

void Background::note_answer(CodeId code, kernel::CallKey key, const OutcomePtr& outcome) {
    if (last_answers_.size() == most_calls_in_a_formula) {
        last_answers_.pop_front();
    }
    last_answers_.push_back({.code = code, .key = key, .outcome = outcome});
}

void Background::note_placeholder() {
    std::ranges::move(last_answers_, std::back_inserter(answers_before_waits_));
    last_answers_.clear();
    if (!wait_) {
        wait_ = std::make_unique<Wait>(Wait{.start = host_.now()});
    }
    has_placeholders_ = true;
}

// A waiting cell passes its error on in more than one form, so any error may be one.
bool Background::may_hold_placeholder(std::u16string_view handle, const std::function<bool()>& holds_error) {
    if (is_busy()) {
        return !sound_ranges_.contains(handle) && holds_error();
    }
    constexpr std::size_t most_remembered = 10'000;
    if (sound_ranges_.size() < most_remembered) {
        sound_ranges_.emplace(handle);
    }
    return false;
}

void Background::note_edit() {
    if (wait_ && recall_ == nullptr) {
        wait_->was_edited = true;
        wait_->is_restless = false;
        wait_->uses.reset();
        wait_->fetched.clear();
        wait_->repeats = 0;
    }
}

void Background::renew_allowance() {
    allowance_ = wait_ ? allowance_while_waiting : first_allowance;
    caller_accepts_.reset();
    last_answers_.clear();
    if (!wait_) {
        sound_ranges_.clear();
    }
}

void Background::poll() {
    if (!wait_ || is_polling_ || recall_ != nullptr) {
        return;
    }
    {
        const Override polling(is_polling_, true);
        renew_allowance();
        // An edit may have made the next call needless.
        if (!wait_->was_edited || !is_recall_due()) {
            wait_->calls_ended += queue_.run_until(host_.now() + longest_poll);
        }
        if (is_recall_due()) {
            recall();
        }
        renew_allowance();
    }
    show_progress();
}

std::chrono::milliseconds Background::time_to_next_poll() const {
    return milliseconds(queue_.has_outcomes() || queue_.unfinished() > 1 ? 3 : 30);
}

void Background::finish(bool shows_progress) {
    while (wait_ && recall_ == nullptr && !is_polling_) {
        if (wait_->was_edited || queue_.unfinished() == 0) {
            recall();
        } else {
            wait_->calls_ended += queue_.run_until(host_.now() + shortest_recall_interval);
        }
        if (shows_progress) {
            show_progress();
        }
    }
}

bool Background::is_recall_due() const {
    return queue_.unfinished() == 0 ||
           ((wait_->was_edited || queue_.has_outcomes()) && host_.now() >= wait_->next_recall);
}

void Background::recall() {
    const auto start = host_.now();
    const bool is_automatic = sheets_.calculates_automatically();
    Recall recall;
    const Override recalling(recall_, &recall);
    host_.contain([&] {
        const auto cells = calculation_.is_on_hold() ? std::optional(cells_that_may_wait()) : std::nullopt;
        calculation_.force([&] {
            // Cells that are out of date must ask first, for the recall to tell their old calls from their new.
            compute_waiting_cells(cells);
            recall = prepare_recall(is_automatic);
            has_placeholders_ = false;
            host_.recall_waiting_cells();
            compute_waiting_cells(cells);
        });
    });
    queue_.drop_unwanted();
    judge(recall);
    // Each recall computes every waiting cell, and leaves Calc one more listener.
    const auto now = host_.now();
    wait_->next_recall =
        now + std::max<Clock::duration>({shortest_recall_interval, (now - start) * 5, (now - wait_->start) / 50});
    if (!is_busy()) {
        wait_.reset();
    }
}

// With no list, it computes all that is out of date.
void Background::compute_waiting_cells(const std::optional<std::vector<Position>>& cells) {
    if (!cells) {
        calculation_.compute_outdated();
        return;
    }
    for (const auto& position : *cells) {
        std::ignore = sheets_.shown(position);
    }
}

// With AutoCalculate off, the other formulas are to stay out of date. Reading an array would compute it anyway.
std::vector<Position> Background::cells_that_may_wait() const {
    std::set<CodeId> codes;
    for (const auto& entry : queue_.entries()) {
        codes.insert(entry->code);
    }
    std::vector<Position> cells;
    for (const auto& cell : python_formulas(sheets_, sheets_.used_blocks())) {
        const bool has_code = std::ranges::any_of(codes, [&](CodeId code) { return cell.may_call(code); });
        if (cell.formula.is_array ? has_code : sheets_.shown(cell.position()).error != 0) {
            cells.push_back(cell.position());
        }
    }
    return cells;
}

Background::Recall Background::prepare_recall(bool is_automatic) {
    auto& known_uses = wait_->uses;
    const auto& uses = known_uses ? *known_uses : known_uses.emplace(sheets_);
    Recall recall;
    for (auto& answer : std::exchange(answers_before_waits_, {})) {
        if (uses.shares_a_formula(answer.code)) {
            recall.earlier_answers.emplace(answer.key, std::move(answer.outcome));
        }
    }
    last_answers_.clear();

    std::map<CodeId, std::size_t> calls_of;
    for (const auto& entry : queue_.entries()) {
        ++calls_of[entry->code];
    }
    // With AutoCalculate off, or another result on its way, a cell that the formula reads may change as well.
    const bool cells_are_steady = is_automatic && queue_.entries().size() == 1;
    const bool all_have_asked = !wait_->was_edited && !queue_.is_full();
    for (const auto& entry : queue_.entries()) {
        entry->is_wanted = false;
        recall.outcomes += entry->outcome ? 1 : 0;
        const auto volatility = uses.volatility_of(entry->code);
        if (all_have_asked && calls_of[entry->code] == 1 &&
            (volatility == CodeUses::Volatility::alone ||
             (volatility == CodeUses::Volatility::with_cells && cells_are_steady))) {
            recall.by_code.emplace(entry->code, entry);
        } else {
            recall.by_key.emplace(entry->key, entry);
        }
    }
    return recall;
}

// Volatile arguments, or a formula with more calls than we know of, could go on asking for ever.
void Background::judge(const Recall& recall) {
    constexpr int most_repeats = 3;
    if (std::exchange(wait_->was_edited, false) || recall.still_waiting != 0) {
        return;
    }
    wait_->repeats += recall.has_repeat ? 1 : 0;
    wait_->is_restless |= (recall.outcomes != 0 && recall.fetched == 0) || wait_->repeats > most_repeats;
}

void Background::show_progress() {
    if (!wait_) {
        host_.show_progress(std::nullopt);
        return;
    }
    const auto ended = wait_->calls_ended;
    const auto all = std::max(ended + queue_.unfinished(), ended + 1);
    const auto seconds = std::chrono::ceil<std::chrono::seconds>(host_.now() - wait_->start).count();
    const auto count = all > 1 ? "call " + std::to_string(ended + 1) + " of " + std::to_string(all) + ", " : "";
    host_.show_progress(
        Progress{.text = "Python is calculating (" + count + std::to_string(seconds) + " s). Python > Stop cancels.",
                 .percent = static_cast<std::int32_t>(100 * ended / all)});
}

void Background::forget_calls() {
    queue_.clear();
    last_answers_.clear();
    answers_before_waits_.clear();
    if (is_busy() && recall_ == nullptr) {
        // Everything is about to be computed anyway.
        has_placeholders_ = false;
        wait_.reset();
        host_.show_progress(std::nullopt);
    }
}

} // namespace pyforcalc::engine
