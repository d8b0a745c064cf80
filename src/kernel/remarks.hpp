#pragma once

// What the worker says about a call besides its result, and about a Python cell's code (docs/internals/wire-format.md).

#include "codec/messages.hpp"

#include <set>

namespace pyforcalc::kernel {

using Names = std::set<std::string>;

// Names whose values share objects, so that a change to one may change the others.
struct NameGroup {
    Names names;
    Names needs{}; // the global names that functions in those values use

    bool operator==(const NameGroup&) const = default;
};

struct Remarks {
    std::vector<std::string> notes{};
    std::vector<NameGroup> groups{}; // that the cell wrote
    // As in CodeNames, for what only running the cell showed.
    Names reads{};
    Names peeks{};
    Names skips{};           // that its code may bind, and this run didn't
    bool has_failed = false; // only CellRuns sets it
    bool is_held = false;
    bool is_object = false;
    std::u16string handle{}; // of what is held
    std::string request{};   // what a script asks of the workbook before it goes on

    static Remarks parse(std::string_view lines);
};

// What a Python cell's code does with names, as far as its text shows.
struct CodeNames {
    // One string that xl is given.
    struct Reference {
        std::u16string source; // with its quotes
        std::u16string value;
        std::u16string code_after;
    };

    // If the function runs and the condition is among the outcomes so far, these outcomes follow.
    struct Effect {
        std::string function; // empty for the cell's own statements
        std::string condition;
        Names outcomes;
    };

    Names reads{};
    Names peeks{};
    Names binds{};
    Names defines{};
    Names changes{};
    std::vector<Effect> effects{};
    bool hides = false;
    bool calls_xl = false;
    std::u16string code_before{};
    std::vector<Reference> references{};

    // Nothing unless the reply has the service's form.
    static std::optional<CodeNames> parse(const codec::Result& reply);
};

// A function of the initialization script, as the reply to that script describes it.
struct ScriptFunction {
    std::u16string name;
    bool is_parallel = false;
    // For each named parameter: whether it takes a number alone, and so needs neither a cell's type nor its blank.
    std::vector<bool> number_parameters{};

    static std::vector<ScriptFunction> parse_all(std::string_view lines);
    [[nodiscard]] bool takes_number(std::size_t index) const {
        return index < number_parameters.size() && number_parameters[index];
    }
};

// Keeps the empty parts.
std::vector<std::string> split_at(std::string_view text, char separator);
Names names_in(std::string_view spaced);

} // namespace pyforcalc::kernel
