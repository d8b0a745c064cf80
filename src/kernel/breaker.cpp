#include "kernel/breaker.hpp"

namespace pyforcalc::kernel {
namespace {

constexpr int longest_streak_of_one_code = 5;
constexpr int longest_streak = 20;
constexpr int shortening = 20;
// In time limits.
constexpr double lost_before_shortening = 2;
constexpr double lost_before_only_proven_code = 3;
constexpr double lost_before_nothing = 4;

} // namespace

std::optional<std::string> Breaker::objection_to(Code code) const {
    if (!has_faults()) {
        return std::nullopt;
    }
    const auto because = [&](const std::string& reason) {
        return "Not run because " + reason +
               " in this recalculation; Ctrl+Shift+F9 tries again. The last fault was: " + last_fault_;
    };
    if (start_failed_) {
        return because("Python failed to start");
    }
    const auto own = streaks_.find(code);
    if (own != streaks_.end() && own->second >= longest_streak_of_one_code) {
        return because("the same code timed out or crashed " + std::to_string(own->second) + " times in a row");
    }
    const bool is_proven = own == streaks_.end() && answered_.contains(code);
    const bool is_wary = lost_ >= lost_before_only_proven_code || streak_ >= longest_streak;
    if (lost_ >= lost_before_nothing || (is_wary && !is_proven)) {
        return because("too many cells timed out or crashed");
    }
    return std::nullopt;
}

Seconds Breaker::time_allowed(Seconds limit) const {
    return lost_ >= lost_before_shortening ? limit / shortening : limit;
}

void Breaker::note_answer(Code code) {
    // Formulas that build their code from text can make any number of them.
    constexpr std::size_t most_remembered = 100'000;
    if (answered_.size() >= most_remembered) {
        answered_.clear();
    }
    answered_.insert(code);
    streak_ = 0;
    if (const auto own = streaks_.find(code); own != streaks_.end()) {
        own->second = 0;
    }
}

void Breaker::note_fault(Code code, double cost, const std::string& message) {
    answered_.erase(code);
    ++streaks_[code];
    ++streak_;
    lost_ += cost;
    last_fault_ = message;
}

void Breaker::note_failed_start(const std::string& message) {
    start_failed_ = true;
    last_fault_ = message;
}

void Breaker::forgive() {
    streaks_.clear();
    streak_ = 0;
    lost_ = 0;
    start_failed_ = false;
    last_fault_.clear();
}

} // namespace pyforcalc::kernel
