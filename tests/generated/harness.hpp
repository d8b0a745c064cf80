#pragma once

// Runs a function on inputs made from bytes, which may be random or a fuzzer's.

#include "generated/source.hpp"

#include <functional>
#include <optional>
#include <string>

namespace pyforcalc::generated {

struct Definition {
    std::string_view file;
    int first = 0;
    int last = 0;
    bool declares_exceptions = false;
};

enum class Verdict { returned, refused, discarded, counterexample };

struct Outcome {
    Verdict verdict = Verdict::returned;
    std::string fault{};
};

struct Target {
    std::string name;
    std::function<Outcome(Source&)> call;
    std::function<std::string(Source&)> show_input;
};

// find_contracts.py writes these, from src/ and from tests/generated/planted/.
std::vector<Target> src_targets();
std::vector<Target> planted_targets();

// Call while handling what that function threw.
Outcome judge_exception(const Definition& function);

Outcome attempt(const Target& target, std::string_view bytes);

// The fault and the input, after shrinking bytes that are a counterexample.
std::string shrunk_report(const Target& target, std::string bytes);

struct Tally {
    std::uint64_t tried = 0; // with those discarded
    std::uint64_t discarded = 0;
    std::uint64_t returned = 0;
    std::optional<std::string> counterexample;
    std::string sample; // the bytes of an input for which it returned

    void count(Verdict verdict);
    // It was let in, but never came as far as its postconditions.
    [[nodiscard]] bool is_unreached() const { return !counterexample && returned == 0 && discarded < tried; }
};

// Goes on until `examples` inputs met the precondition and a tenth as many returned, or 100 times as many were tried.
Tally stress(const Target& target, std::uint64_t examples, std::uint64_t seed);

// A JSON string, in ASCII.
std::string literal(std::u16string_view text);
std::string literal(std::string_view text);

} // namespace pyforcalc::generated
