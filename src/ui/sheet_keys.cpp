#include "ui/sheet_keys.hpp"

#include "ui/screen_reader.hpp"

#include <com/sun/star/accessibility/AccessibleRole.hpp>
#include <com/sun/star/accessibility/XAccessible.hpp>
#include <com/sun/star/accessibility/XAccessibleContext.hpp>
#include <com/sun/star/awt/KeyModifier.hpp>

namespace pyforcalc::ui {

bool starts_an_entry(const css::awt::KeyEvent& key) {
    constexpr sal_Unicode delete_character = 0x7F;
    const bool selects_a_row = key.KeyChar == u' ' && key.Modifiers != 0;
    return key.KeyChar >= u' ' && key.KeyChar != delete_character && !selects_a_row &&
           (key.Modifiers & ~css::awt::KeyModifier::SHIFT) == 0;
}

bool is_for_the_cells(const css::awt::KeyEvent& key) {
    const auto context = accessible_context_of(key.Source);
    const auto parent = context.is() ? context->getAccessibleParent() : nullptr;
    if (!parent.is()) {
        return true;
    }
    // A window describes itself as any other; only its parent knows what it shows.
    const auto siblings = parent->getAccessibleContext();
    for (auto index = siblings->getAccessibleChildCount(); index-- > 0;) {
        const auto child = siblings->getAccessibleChild(index);
        if (child.is() && child->getAccessibleContext()->getAccessibleRole() ==
                              css::accessibility::AccessibleRole::DOCUMENT_SPREADSHEET) {
            return true;
        }
    }
    return false;
}

} // namespace pyforcalc::ui
