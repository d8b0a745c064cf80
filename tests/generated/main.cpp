// Usage: generated-tests EXAMPLES SEED RESULTS_FILE. Tests each contract in src/, then the harness itself.

#include "generated/harness.hpp"

#include <fstream>
#include <iostream>
#include <map>

namespace pyforcalc::generated {
namespace {

std::string summary_of(const Tally& tally) {
    if (tally.counterexample) {
        return "COUNTEREXAMPLE: " + *tally.counterexample;
    }
    if (tally.is_unreached()) {
        return "UNREACHED: it refused every input";
    }
    return tally.returned == 0 ? "precondition never met" : "no counterexample";
}

std::string share_discarded(const Tally& tally) {
    return std::to_string(tally.tried) + " tried, " + std::to_string(100 * tally.discarded / tally.tried) +
           "% discarded";
}

bool stress_all(std::uint64_t examples, std::uint64_t seed, std::ostream& results) {
    bool passed = true;
    Tally total;
    results << R"({"functions": [)";
    for (const auto& target : src_targets()) {
        // The name goes first, in case the function crashes.
        std::cout << target.name << ": " << std::flush;
        const auto tally = stress(target, examples, seed);
        std::cout << share_discarded(tally) << ", " << summary_of(tally) << '\n';
        results << (total.tried == 0 ? "\n" : ",\n") << R"({"language": "c++", "function": )" << literal(target.name)
                << R"(, "tried": )" << tally.tried << R"(, "discarded": )" << tally.discarded
                << R"(, "counterexample": )" << (tally.counterexample ? literal(*tally.counterexample) : "null") << '}';
        total.tried += tally.tried;
        total.discarded += tally.discarded;
        passed = passed && !tally.counterexample && !tally.is_unreached();
    }
    results << "\n]}\n" << std::flush;
    std::cout << "C++ contracts, seed " << seed << ": " << share_discarded(total) << '\n';
    return passed;
}

bool finds_planted_faults() {
    // A part of each summary, and its end.
    std::map<std::string, std::pair<std::string, std::string>> wanted{
        {"planted::sound", {"no counterexample", ""}},
        {"planted::breaks_postcondition", {"postcondition `items.size() < 2`", "for ([0 0])"}},
        {"planted::misuses_inner", {"precondition `number != 2`", "for (2)"}},
        {"planted::throws_undeclared", {"but threw: a surprise", "for (1)"}},
        {"planted::throws_without_declaring", {"undeclared exception: a surprise", "for (1)"}},
        {"planted::never_admits", {"precondition never met", ""}},
        {"planted::always_refuses", {"UNREACHED", ""}},
        {"planted::fails_on_nan", {"for (nan(", ""}},
        {"planted::fails_on_negative_zero", {"postcondition", "for (-0)"}},
        {"planted::fails_on_subnormal", {"postcondition", "e-324)"}},
        {"planted::fails_on_infinity", {"postcondition", "for (inf)"}},
        {"planted::fails_on_valid_frame", {"invariant", ""}},
    };
    for (const auto& target : planted_targets()) {
        const auto summary =
            summary_of(stress(target, target.name.find("fails_on") == std::string::npos ? 50 : 5000, 1));
        const auto& [part, end] = wanted.at(target.name);
        if (summary.find(part) != std::string::npos && summary.ends_with(end)) {
            wanted.erase(target.name);
        } else {
            std::cout << target.name << ": " << summary << '\n';
        }
    }
    for (const auto& [name, texts] : wanted) {
        std::cout << "The harness should say of " << name << ": " << texts.first << " ... " << texts.second << '\n';
    }
    return wanted.empty();
}

} // namespace
} // namespace pyforcalc::generated

int main(int count, char** words) try {
    using namespace pyforcalc::generated;
    if (count != 4 || std::stoll(words[1]) < 1) {
        throw std::invalid_argument("expected a number of examples above 0, a seed and a results file");
    }
    std::ofstream results(words[3]);
    results.exceptions(std::ios::failbit | std::ios::badbit);
    const bool passed = stress_all(std::stoull(words[1]), std::stoull(words[2]), results);
    return finds_planted_faults() && passed ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << "generated-tests: " << error.what() << '\n';
    return 2;
}
