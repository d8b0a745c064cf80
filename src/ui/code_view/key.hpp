#pragma once

#include "ui/uno.hpp"

#include <com/sun/star/awt/Key.hpp>
#include <com/sun/star/awt/KeyEvent.hpp>
#include <com/sun/star/awt/KeyModifier.hpp>

namespace pyforcalc::ui::code_view {

namespace key = css::awt::Key;
inline constexpr int shift = css::awt::KeyModifier::SHIFT;
inline constexpr int ctrl = css::awt::KeyModifier::MOD1;

struct KeyPress {
    const css::awt::KeyEvent& event;

    [[nodiscard]] bool is(sal_Int16 code, int modifiers = 0) const {
        return event.KeyCode == code && event.Modifiers == modifiers;
    }
    [[nodiscard]] bool is_with_or_without_shift(sal_Int16 code) const { return is(code) || is(code, shift); }
    [[nodiscard]] bool has_shift() const { return (event.Modifiers & shift) != 0; }
};

} // namespace pyforcalc::ui::code_view
