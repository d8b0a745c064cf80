#pragma once

#include "code_text/source.hpp"
#include "ui/uno.hpp"

#include <com/sun/star/awt/XStyleSettings.hpp>

#include <array>

namespace pyforcalc::ui::code_view {

using Color = sal_Int32;

// Colours for code that suit the desktop's theme.
struct Palette {
    Color paper;
    Color ink;
    Color faint_ink;
    Color border;
    Color margin;
    Color current_line;
    Color selection;
    Color match;
    Color fault;
    std::array<Color, 7> tokens; // by TokenKind

    static Palette of(const Reference<css::awt::XStyleSettings>& style);
    [[nodiscard]] Color ink_for(code_text::TokenKind kind) const { return tokens.at(static_cast<std::size_t>(kind)); }
};

} // namespace pyforcalc::ui::code_view
