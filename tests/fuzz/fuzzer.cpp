// libFuzzer's way in. PYFORCALC_FUZZ_TARGET is `contracts` or a parser's name; without it, the names are printed.

#include "fuzz/parser.hpp"
#include "generated/harness.hpp"

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>

namespace pyforcalc::fuzz {
namespace {

using namespace generated;

// Of no type that a parser refuses with.
struct Unmet : std::exception {
    explicit Unmet(std::string text) : message(std::move(text)) {}
    [[nodiscard]] const char* what() const noexcept override { return message.c_str(); }
    std::string message;
};

struct Subject {
    std::vector<Target> targets; // among several, an input's first two bytes choose
    std::vector<std::string> samples;
};

std::map<std::string, Subject>& subjects() {
    static std::map<std::string, Subject> all;
    return all;
}

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

const Subject* subject = nullptr;
std::vector<Tally> tallies;

void report() {
    Tally total;
    for (std::size_t index = 0; index < tallies.size(); ++index) {
        const auto& tally = tallies[index];
        std::cerr << subject->targets[index].name << ": " << tally.tried << " tried, " << tally.discarded
                  << " discarded, " << tally.returned << " returned\n";
        total.tried += tally.tried;
        total.discarded += tally.discarded;
    }
    std::cerr << variable("PYFORCALC_FUZZ_TARGET") << ": " << total.tried << " tried, "
              << 100 * total.discarded / std::max<std::uint64_t>(total.tried, 1) << "% discarded\n";
}

void start() {
    auto& contracts = subjects()["contracts"] = {src_targets(), {}};
    const auto name = variable("PYFORCALC_FUZZ_TARGET");
    if (!subjects().contains(name)) {
        for (const auto& known : subjects()) {
            std::cout << known.first << '\n';
        }
        std::exit(name.empty() ? 0 : 2);
    }
    subject = &subjects().at(name);
    // Each function starts from an input that reaches its postconditions.
    for (std::size_t index = 0; subject == &contracts && index < contracts.targets.size(); ++index) {
        const std::string choice{static_cast<char>(index), static_cast<char>(index >> 8U)};
        contracts.samples.push_back(choice + stress(contracts.targets[index], 10, 1).sample);
    }
    tallies.resize(subject->targets.size());
    for (std::size_t index = 0; index < subject->samples.size(); ++index) {
        file_holding("corpus/sample-" + std::to_string(index), subject->samples[index]);
    }
    std::atexit(report);
}

void try_input(std::string_view input) {
    Source source(input);
    const auto index = tallies.size() > 1 ? source.bits(2) % tallies.size() : 0;
    const auto& target = subject->targets[index];
    const auto bytes = source.rest();
    const auto verdict = attempt(target, bytes).verdict;
    tallies[index].count(verdict);
    if (verdict == Verdict::counterexample) {
        std::cerr << "COUNTEREXAMPLE in " << target.name << ": " << shrunk_report(target, std::string(bytes)) << '\n';
        std::abort();
    }
}

} // namespace

Parser::Parser(const char* name, std::vector<std::string> samples, void (*check)(std::string_view)) {
    const auto call = [check](Source& source) {
        check(source.rest());
        return Outcome{};
    };
    subjects()[name] = {{{name, call, [](Source& source) { return literal(source.rest()); }}}, std::move(samples)};
}

void expect(bool holds, const std::source_location& place) {
    if (!holds) {
        throw Unmet(std::string("unmet at ") + place.file_name() + ":" + std::to_string(place.line()));
    }
}

std::u16string units_of(std::string_view bytes) {
    std::u16string units;
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        const bool is_wide = bytes[index] == '\xFF';
        units += static_cast<char16_t>(is_wide ? Source(bytes.substr(index + 1)).bits(2) : bytes[index] & 0xFF);
        index += is_wide ? 2 : 0;
    }
    return units;
}

std::filesystem::path file_holding(const std::filesystem::path& name, std::string_view bytes) {
    const auto folder = variable("PYFORCALC_FUZZ_FOLDER");
    auto file = (folder.empty() ? "build/fuzz/replay" : folder) / name;
    create_directories(file.parent_path());
    // Some file systems flush a file that is truncated.
    remove(file);
    expect((std::ofstream(file, std::ios::binary) << bytes << std::flush).good());
    return file;
}

} // namespace pyforcalc::fuzz

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*words*/) {
    pyforcalc::fuzz::start();
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    pyforcalc::fuzz::try_input({bytes, size});
    return 0;
}
