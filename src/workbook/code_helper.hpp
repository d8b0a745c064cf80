#pragma once

#include "formula/address.hpp"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace pyforcalc::calc {

class Office;
class Workbook;

// All offsets count UTF-16 units of the question's code.
struct CodeQuestion {
    std::u16string code;
    std::size_t caret = 0;
    bool wants_completions = false;
};

struct Advice {
    struct Fault {
        std::size_t begin = 0;
        std::size_t end = 0;
        std::u16string message;
    };
    struct Completion {
        std::u16string text; // in place of the code from `replaced_from` to the caret
        std::u16string kind; // a word or two for the list: "column", "function", "DataFrame"
    };

    CodeQuestion question;
    std::optional<Fault> fault{}; // the first syntax error
    std::size_t replaced_from = 0;
    std::vector<Completion> completions{};
    std::u16string signature{};                 // of the call around the caret
    std::u16string parameter{};                 // the part of it that the caret is at
    std::vector<std::string> missing_modules{}; // that the code imports, and this Python lacks
    bool lacks_library = false;                 // installing jedi would give more
    std::u16string trouble{};                   // why there is no advice, as when Python can't start
};

// What the code is written for.
struct CodePlace {
    enum class Kind : std::uint8_t { python_cell, py_formula, script, one_run };

    Kind kind = Kind::python_cell;
    formula::Position position{};
};

// A lasting, sandboxed Python that reads code while it is typed, and never runs it. Use it under the office's lock. No
// method waits for Python.
class CodeHelper {
public:
    CodeHelper(Office& office, Workbook& workbook);
    CodeHelper(const CodeHelper&) = delete;
    CodeHelper& operator=(const CodeHelper&) = delete;
    CodeHelper(CodeHelper&&) = delete;
    CodeHelper& operator=(CodeHelper&&) = delete;
    ~CodeHelper();

    // Learns the variables, functions and packages that code at this place would have. Call it when they may have
    // changed.
    void look_from(Office& office, Workbook& workbook, const CodePlace& place);
    // In place of any question that has no answer yet.
    void ask(CodeQuestion question);
    // The answer to the last question, once.
    std::optional<Advice> take();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace pyforcalc::calc
