#include "ui/spills/typing.hpp"

#include "workbook/workbook.hpp"

#include <com/sun/star/accessibility/AccessibleRole.hpp>
#include <com/sun/star/accessibility/XAccessible.hpp>
#include <com/sun/star/accessibility/XAccessibleContext.hpp>
#include <com/sun/star/awt/KeyModifier.hpp>

namespace pyforcalc::ui {
namespace {

bool starts_an_entry(const css::awt::KeyEvent& key) {
    constexpr sal_Unicode delete_character = 0x7F;
    const bool selects_a_row = key.KeyChar == u' ' && key.Modifiers != 0;
    return key.KeyChar >= u' ' && key.KeyChar != delete_character && !selects_a_row &&
           (key.Modifiers & ~css::awt::KeyModifier::SHIFT) == 0;
}

// With some toolkits, keys in the Name Box and the sidebar come here too.
bool is_for_the_cells(const css::awt::KeyEvent& key) {
    const Reference<css::accessibility::XAccessible> window(key.Source, css::uno::UNO_QUERY);
    const auto context = window.is() ? window->getAccessibleContext() : nullptr;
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

} // namespace

void Typing::note_key(const css::awt::KeyEvent& key) {
    finish_if_over();
    if (folded_ || !starts_an_entry(key)) {
        return;
    }
    const auto cell = view_.active_cell();
    if (!spill_at(view_.document(), cell)) {
        return;
    }
    const auto selection = editable_selection(view_);
    if (!selection || selection->first != cell || !is_for_the_cells(key)) {
        return;
    }
    view_.workbook()->settle_unless_slow();
    const auto spill = spill_at(view_.document(), cell);
    if (spill && spill->block.first == cell && spill->block.covers(*selection)) {
        folded_ = std::make_unique<FoldedSpills>(view_, "Input", std::vector{*spill}, FoldedSpills::Options{});
        sheet_ = cell.sheet;
        watch();
    }
}

// Calc announces nothing when an entry is cancelled.
void Typing::watch() {
    constexpr std::chrono::milliseconds pause(50);
    alarm_.set(pause);
}

void Typing::finish_if_over() {
    if (!folded_) {
        return;
    }
    // On another sheet, the user is picking cells for the entry.
    if (folded_->is_still_folded() && (is_editing(view_) || view_.active_cell().sheet != sheet_)) {
        watch();
    } else {
        std::exchange(folded_, nullptr)->finish();
    }
}

} // namespace pyforcalc::ui
