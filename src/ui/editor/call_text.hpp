#pragma once

// One call of PY, PYTHON, PY.OBJECT or PY.CELL in a formula, taken apart so that the rest stays letter for letter.

#include "formula/python_cell.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace pyforcalc::ui::editor {

struct CallText {
    std::u16string before = u"=";
    std::u16string function{formula::own::py.api_name};
    std::u16string code = u"\"\"";
    std::vector<std::u16string> arguments{};
    std::u16string after = u")";
    std::optional<formula::PythonCell> cell{};

    // From left to right, so a call comes before those inside it. It leaves out those that hold no code to edit.
    static std::vector<CallText> all_in(std::u16string_view formula);
    [[nodiscard]] std::u16string formula() const;
};

// =PY() with nothing in it, which asks for the editor.
bool is_empty_call(std::u16string_view formula);

} // namespace pyforcalc::ui::editor
