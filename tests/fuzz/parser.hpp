#pragma once

#include <filesystem>
#include <source_location>
#include <string>
#include <string_view>
#include <vector>

namespace pyforcalc::fuzz {

// To fuzz a parser, define one of these. Any exception that leaves `check` is a counterexample.
struct Parser {
    Parser(const char* name, std::vector<std::string> samples, void (*check)(std::string_view bytes));
};

void expect(bool holds, const std::source_location& place = std::source_location::current());

// For a parser that refuses input by throwing.
template <typename Refusal, typename Parse>
void allowing(Parse parse) {
    try {
        parse();
    } catch (const Refusal&) {
        // That is its answer.
    }
}

// Each byte is a code unit, but for 0xFF: the two bytes after it are one.
std::u16string units_of(std::string_view bytes);

// Writes a file in the target's own folder.
std::filesystem::path file_holding(const std::filesystem::path& name, std::string_view bytes);

} // namespace pyforcalc::fuzz
