#pragma once

#include "ui/uno.hpp"
#include "workbook/trial.hpp"

namespace pyforcalc::ui::editor {

struct PreviewTable {
    struct Column {
        OUString title; // with its type
        bool is_numeric = false;
    };

    std::vector<Column> columns;
    std::vector<std::vector<OUString>> rows;
};

// What Run shows. Long parts are cut.
struct Preview {
    std::string text;      // the result or the traceback, then any notes and what was printed
    std::string picture{}; // an image file, or nothing
    std::optional<PreviewTable> table{};
    std::string caveat{}; // one line
    // For lines of the text, counted from 0, the line of the code that they speak of, counted from 1.
    std::map<std::size_t, std::size_t> code_lines{};
};

// The code in the editor, as it was run.
struct OwnCode {
    std::u16string text;
    std::string file{};          // what tracebacks call it; empty for a cell's code
    bool may_lack_value = false; // then a blank result is not shown
};

Preview preview_of(const calc::TrialOutcome& outcome, std::int32_t null_date, const OwnCode& code);

} // namespace pyforcalc::ui::editor
