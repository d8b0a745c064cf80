#pragma once

// One call of PY, PYTHON or PY.OBJECT in a formula, taken apart so that the rest stays letter for letter.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pyforcalc::ui::editor {

struct CallText {
    std::u16string before = u"=ORG.PYFORCALC.ADDIN.PY(";
    std::u16string code = u"\"\"";
    std::vector<std::u16string> arguments{};
    std::u16string after = u")";

    // From left to right, so a call comes before those inside it.
    static std::vector<CallText> all_in(std::u16string_view formula);
    [[nodiscard]] std::u16string formula() const;
};

std::u16string_view without_spaces(std::u16string_view text);
// What is inside, if the whole argument is one PY.RANGE(...).
std::optional<std::u16string> inside_typed(std::u16string_view argument);
// With or without PY.RANGE around it. An argument that is so already stays as it is.
std::u16string with_typing(std::u16string_view argument, bool is_typed);

} // namespace pyforcalc::ui::editor
