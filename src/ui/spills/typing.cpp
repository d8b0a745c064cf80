#include "ui/spills/typing.hpp"

#include "ui/sheet_keys.hpp"
#include "workbook/workbook.hpp"

namespace pyforcalc::ui {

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
