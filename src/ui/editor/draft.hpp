#pragma once

#include "ui/uno.hpp"
#include "workbook/trial.hpp"

#include <functional>

namespace pyforcalc::ui::editor {

// Asks the user a question that yes answers.
using Confirm = std::function<bool(const std::string&)>;

struct Rehearsal {
    calc::TrialRequest request;
    std::string notes{};                      // how it may differ from the real thing
    std::function<bool(calc::Trial&)> bind{}; // for a Python cell: calls Trial::bind
};

// What an editor works on. Errors are thrown, with a message for the user.
class Draft {
public:
    Draft() = default;
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    Draft(Draft&&) = delete;
    Draft& operator=(Draft&&) = delete;
    virtual ~Draft() = default;

    [[nodiscard]] virtual std::string title() const = 0;
    // Nothing for the script, and once the cell is deleted.
    [[nodiscard]] virtual std::optional<calc::Position> position() const = 0;
    // As it was when the editor opened.
    [[nodiscard]] virtual const std::u16string& code() const = 0;
    // Besides the code.
    [[nodiscard]] virtual bool has_changes() const = 0;
    virtual Rehearsal rehearse(const std::u16string& code) = 0;
    // False if the user would rather not.
    virtual bool save(const std::u16string& code, const Confirm& confirm) = 0;
};

} // namespace pyforcalc::ui::editor
