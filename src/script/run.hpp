#pragma once

#include "codec/messages.hpp"
#include "script/journal.hpp"
#include "ui/view.hpp"

#include <functional>

namespace pyforcalc::script {

struct Request {
    std::string code{};
    std::string function{}; // in place of code: one of the initialization script's, with @pyforcalc.script
    // Otherwise it runs in the sandbox, and its formulas can't reach outside the workbook.
    bool is_trusted = false;
    std::string title; // of its Undo step
    std::function<bool()> is_cancelled = [] { return false; };
};

struct Outcome {
    codec::Result result; // of the last expression. After a failure, the workbook is as it was.
    std::string output{};
    std::vector<std::string> notes{};
    Journal journal{}; // empty after a failure
    bool was_stopped = false;
    bool is_taken_back = true;  // false if a failure has left changes behind
    std::int32_t null_date = 0; // that dates in the result count from

    [[nodiscard]] const codec::Failure* failure() const { return std::get_if<codec::Failure>(&result); }
    // For the user: how it ended, and what that means for the workbook.
    [[nodiscard]] std::string verdict() const;
};

// Runs a script as one Undo step, all or nothing. Call it on the main thread; in an office with windows, a slow one
// shows a dialog with Stop meanwhile.
Outcome run(const ui::View& view, const Request& request);

// The document's current window, which may be hidden.
ui::View view_of_document(const calc::Reference<calc::XComponentContext>& context, const calc::Document& document);

} // namespace pyforcalc::script
