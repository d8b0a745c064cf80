#pragma once

// Runs ordinary C++ on unknown numbers. A comparison that can go both ways splits the run, and every path is run.

#include <z3++.h>

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace pyforcalc::proofs {

// How a 64-bit unsigned word is modelled. On bit-vectors z3 can't finish with a product of two unknowns, so such claims
// use real numbers that wrap at 2^64, where a < b means a + 1 <= b. What no reals can do, no words can.
enum class Theory : std::uint8_t { bit_vectors, wrapping_reals };

// For one query. It counts z3's steps and not seconds, so a verdict is the same on any machine.
inline constexpr unsigned resource_limit = 200'000;

class Path {
public:
    static inline Path* current = nullptr;

    // `turns` are the outcomes of the first comparisons; each turn not taken after them is added to `untried`.
    Path(z3::context& context, Theory theory, std::vector<bool> turns, std::vector<std::vector<bool>>& untried)
        : has_bits(theory == Theory::bit_vectors), facts_(context), turns_(std::move(turns)), untried_(untried) {
        current = this;
    }
    ~Path() { current = nullptr; }

    bool is_below(const z3::expr& left, const z3::expr& right) {
        const auto below = has_bits ? left < right : left + 1 <= right;
        const auto not_below = left >= right;
        if (next_ == turns_.size()) {
            const bool may_be_below = is_possible(below);
            if (may_be_below && is_possible(not_below)) {
                untried_.push_back(turns_);
                untried_.back().push_back(false);
            }
            turns_.push_back(may_be_below);
        }
        const bool turn = turns_[next_++];
        facts_.push_back(turn ? below : not_below);
        return turn;
    }

    z3::expr constant(std::uint64_t value) {
        return has_bits ? context().bv_val(value, 64) : context().real_val(value);
    }

    z3::expr unknown(const std::string& name) {
        if (has_bits) {
            return context().bv_const(name.c_str(), 64);
        }
        auto value = context().real_const(name.c_str());
        facts_.push_back(value >= 0 && value + 1 <= modulus());
        wholeness_.push_back(value == z3::to_real(context().int_const(("whole " + name).c_str())));
        return value;
    }

    z3::expr wrapped(const z3::expr& value) {
        const bool in_range = has_bits || (!is_below(value, constant(0)) && is_below(value, modulus()));
        return in_range ? value : divide(value + modulus(), modulus()).second;
    }

    // The quotient and the remainder.
    std::pair<z3::expr, z3::expr> divide(const z3::expr& left, const z3::expr& right) {
        if (has_bits) {
            return {z3::udiv(left, right), z3::urem(left, right)};
        }
        // Named after the operands, so that a repeated division has the same results.
        const auto operands = " of " + left.to_string() + " by " + right.to_string();
        const auto quotient = unknown("quotient" + operands);
        const auto remainder = unknown("remainder" + operands);
        facts_.push_back(left == quotient * right + remainder && remainder + 1 <= right);
        return {quotient, remainder};
    }

    // Input that takes this path. Nothing if z3 finds none, which doesn't show that there is none.
    std::optional<std::string> witness() {
        z3::solver solver(context(), z3::solver::simple());
        if (check(solver, z3::mk_and(wholeness_)) != z3::sat) {
            return std::nullopt;
        }
        std::string values;
        const auto model = solver.get_model();
        for (unsigned index = 0; index < model.num_consts(); ++index) {
            const auto variable = model.get_const_decl(index);
            if (const auto name = variable.name().str(); name.find(' ') == std::string::npos) {
                values += ", " + name + "=" + model.get_const_interp(variable).get_decimal_string(0);
            }
        }
        return values;
    }

    const bool has_bits;
    std::vector<z3::expr> terms;

private:
    z3::context& context() { return facts_.ctx(); }
    z3::expr modulus() { return context().real_val("18446744073709551616"); }

    // True unless z3 rules it out. The tactic is named, because the default one changes course by the clock.
    bool is_possible(const z3::expr& condition) {
        auto solver = z3::tactic(context(), has_bits ? "qfbv" : "qfnra-nlsat").mk_solver();
        return check(solver, condition) != z3::unsat;
    }

    z3::check_result check(z3::solver& solver, const z3::expr& condition) {
        solver.set("rlimit", resource_limit);
        solver.add(facts_);
        solver.add(condition);
        return solver.check();
    }

    z3::expr_vector facts_;
    z3::expr_vector wholeness_{context()};
    std::vector<bool> turns_;
    std::size_t next_ = 0;
    std::vector<std::vector<bool>>& untried_;
};

// Stands in for std::uint64_t. Its term lives in the path, so that a constant can be constexpr.
class Word {
public:
    constexpr Word(std::uint64_t constant) : value_(constant) {}
    static Word unknown(const char* name) { return Word(path().unknown(name)); }

    // The value as a number whose products don't wrap, for stating what the code should compute.
    [[nodiscard]] z3::expr exact() const { return path().has_bits ? z3::zext(term(), 66) : term(); }

    friend Word operator+(Word left, Word right) { return Word(path().wrapped(left.term() + right.term())); }
    friend Word operator-(Word left, Word right) { return Word(path().wrapped(left.term() - right.term())); }
    friend Word operator*(Word left, Word right) { return Word(path().wrapped(left.term() * right.term())); }
    friend Word operator/(Word left, Word right) { return Word(left.divided_by(right).first); }
    friend Word operator%(Word left, Word right) { return Word(left.divided_by(right).second); }
    friend bool operator==(Word left, Word right) { return left <= right && right <= left; }
    friend bool operator<(Word left, Word right) { return path().is_below(left.exact(), right.exact()); }
    friend bool operator>(Word left, Word right) { return right < left; }
    friend bool operator<=(Word left, Word right) { return !(right < left); }
    friend bool operator>=(Word left, Word right) { return !(left < right); }

private:
    explicit Word(const z3::expr& term) : value_(path().terms.size()), is_term_(true) { path().terms.push_back(term); }
    static Path& path() { return *Path::current; }
    [[nodiscard]] z3::expr term() const { return is_term_ ? path().terms[value_] : path().constant(value_); }

    [[nodiscard]] std::pair<z3::expr, z3::expr> divided_by(Word divisor) const {
        if (divisor < 1) {
            throw std::domain_error("division by zero");
        }
        return path().divide(term(), divisor.term());
    }

    std::uint64_t value_;
    bool is_term_ = false;
};

// Stands in for std::uint32_t. Arithmetic without a Word on one side would wrap at 32 bits, so it doesn't compile.
class HalfWord {
public:
    explicit HalfWord(Word word) : word_(word < modulus ? word : word % modulus) {}
    operator Word() const { return word_; }

private:
    static constexpr Word modulus = 1ULL << 32U;
    Word word_;
};

inline bool at_most(const z3::expr& left, const z3::expr& right) {
    return !Path::current->is_below(right, left);
}

inline bool equal(const z3::expr& left, const z3::expr& right) {
    return at_most(left, right) && at_most(right, left);
}

struct Verdict {
    std::string word; // proved, refuted or undecided
    int paths;
    std::string counterexample;
};

// Proved if no input makes `claim` return false or throw.
inline Verdict prove(Theory theory, const std::function<bool()>& claim) {
    z3::context context;
    Verdict verdict{.word = "proved", .paths = 0, .counterexample = ""};
    for (std::vector<std::vector<bool>> untried(1); !untried.empty();) {
        auto turns = std::move(untried.back());
        untried.pop_back();
        Path path(context, theory, std::move(turns), untried);
        ++verdict.paths;
        std::string failure = "false";
        try {
            if (claim()) {
                continue;
            }
        } catch (const std::logic_error& error) {
            failure = error.what();
        }
        if (const auto input = path.witness()) {
            return {.word = "refuted", .paths = verdict.paths, .counterexample = failure + *input};
        }
        verdict.word = "undecided";
    }
    return verdict;
}

} // namespace pyforcalc::proofs

template <>
struct std::numeric_limits<pyforcalc::proofs::Word> : std::numeric_limits<std::uint64_t> {};
