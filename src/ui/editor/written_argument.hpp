#pragma once

#include "ui/editor/references.hpp"

namespace pyforcalc::ui::editor {

// An argument as the user has typed it. Its addresses follow their cells, as they would in a formula.
class WrittenArgument {
public:
    WrittenArgument(const calc::Document& document, std::u16string_view text, const calc::Position& formula);

    // In the API's syntax.
    [[nodiscard]] std::u16string now() const;
    // Why a formula can't have it as an argument.
    [[nodiscard]] std::optional<std::string> fault(const calc::Document& document, const calc::Position& formula) const;

private:
    struct Part {
        std::u16string text;
        std::optional<LiveBlock> cells{}; // if the text is their address
    };

    std::vector<Part> parts_;
};

} // namespace pyforcalc::ui::editor
