#include "ui/editor/cell_picker.hpp"

#include "code_text/dollars.hpp"
#include "code_text/value_place.hpp"
#include "ui/editor/picked_blocks.hpp"
#include "ui/editor/sheet_watch.hpp"
#include "ui/selection.hpp"
#include "ui/sheet_keys.hpp"

#include <com/sun/star/awt/XTopWindow.hpp>

#include <algorithm>

namespace pyforcalc::ui::editor {
namespace {

constexpr std::chrono::milliseconds picking_delay(40);

bool is_a_single_cell(const std::vector<Block>& blocks) {
    return blocks.size() == 1 && blocks[0].first == blocks[0].last();
}

// Another sheet's tab brings that sheet's cursor, or the same range there.
bool is_only_another_sheet(std::vector<Block> before, const std::vector<Block>& after) {
    if (before.empty() || after.empty() || before[0].first.sheet == after[0].first.sheet) {
        return false;
    }
    for (auto& block : before) {
        block.first.sheet = after[0].first.sheet;
    }
    return before == after || is_a_single_cell(after);
}

bool holds_own_cell(const CellDraft& draft, const std::vector<Block>& blocks) {
    const auto own = draft.position();
    return own && std::ranges::any_of(blocks, [&](const Block& block) { return block.contains(*own); });
}

// Cut, Paste, Redo, Fill Down, and their other keys.
bool would_change_the_cells(code_view::KeyPress press) {
    namespace key = css::awt::Key;
    const auto code = press.event.KeyCode;
    const bool has_ctrl = (press.event.Modifiers & code_view::ctrl) != 0;
    return code == key::DELETE || press.is(key::INSERT, code_view::shift) ||
           (has_ctrl && (code == key::X || code == key::V || code == key::Y || code == key::D));
}

} // namespace

CellPicker::CellPicker(View view, CodeField& field, Reactions reactions)
    : view_(std::move(view)), field_(field), reactions_(std::move(reactions)),
      alarm_(view_.context, [this] { follow_selection(); }),
      watch_(watch_sheet(view_, {.to_selection = [this] { alarm_.set(picking_delay); },
                                 .to_click = [this] { note_click(); },
                                 .to_double_click = [this] { note_double_click(); }})) {}

void CellPicker::note_click() {
    is_clicked_ = true;
    alarm_.set(picking_delay);
}

// The first click was not meant for the code.
void CellPicker::note_double_click() {
    is_clicked_ = false;
    seen_ = selected_blocks(view_);
    take_back();
}

void CellPicker::close() {
    alarm_.disable();
    watch_.reset();
}

void CellPicker::rest() {
    seen_ = selected_blocks(view_);
    is_clicked_ = false;
    insertion_.reset();
    asked_at_.reset();
    at_rest_ = field_.shown_text().empty() ? std::nullopt : std::optional(now());
}

std::optional<Span> CellPicker::free_place() const {
    const auto moment = now();
    if (insertion_ && insertion_->after == moment) {
        return insertion_->span;
    }
    const auto place = code_text::place_for_value(code_text::Source(moment.code), moment.selection);
    if (asked_at_ == moment) {
        return place.value_or(moment.selection);
    }
    return at_rest_ == moment ? std::nullopt : place;
}

void CellPicker::follow_selection() {
    const bool is_clicked = std::exchange(is_clicked_, false);
    const auto before = std::exchange(seen_, selected_blocks(view_));
    if (seen_.empty() || (!is_clicked && (seen_ == before || is_only_another_sheet(before, seen_))) ||
        is_editing(view_)) {
        return;
    }
    is_handing_over_ = false;
    const auto* draft = reactions_.draft();
    const auto place = draft != nullptr ? free_place() : std::nullopt;
    if (!place) {
        if (is_a_single_cell(seen_)) {
            reactions_.to_other_selection();
        }
    } else if (error_of([&] { write(*draft, picked_blocks(view_), *place); })) {
        take_back(); // the button says why
    } else if (is_clicked && !is_a_single_cell(seen_)) {
        // After a click on one cell, the keys may be wanted for extending the selection.
        reactions_.return_to_code();
    }
}

void CellPicker::write(const CellDraft& draft, const std::vector<Block>& blocks, Span span) {
    std::u16string calls;
    for (const auto& block : blocks) {
        calls += (calls.empty() ? u"" : u", ") + draft.xl_call_for(block);
    }
    const auto code = field_.shown_text();
    auto replaced = is_picking() ? insertion_.value().replaced : std::u16string(span.of(code));
    if (calls != span.of(code)) {
        field_.replace(span, calls);
    }
    reactions_.to_insertion();
    insertion_ = {.span = {.begin = span.begin, .end = span.begin + calls.size()},
                  .replaced = std::move(replaced),
                  .after = now()};
}

void CellPicker::insert() {
    const auto* draft = reactions_.draft();
    if (draft == nullptr) {
        return;
    }
    const auto before = now();
    const auto blocks = picked_blocks(view_);
    asked_at_ = before;
    seen_ = selected_blocks(view_);
    if (!holds_own_cell(*draft, blocks) || !is_a_single_cell(blocks)) {
        write(*draft, blocks, free_place().value());
    }
    if (now() != before) {
        reactions_.return_to_code();
    } else {
        as<css::awt::XTopWindow>(view_.frame->getContainerWindow())->toFront();
        view_.frame->getComponentWindow()->setFocus();
    }
}

void CellPicker::take_back() {
    if (is_picking()) {
        field_.replace(insertion_.value().span, insertion_.value().replaced);
    }
    insertion_.reset();
}

// What is typed after a reference is the rest of the code, and must not go over the cells.
bool CellPicker::take_key(const css::awt::KeyEvent& event) {
    namespace key = css::awt::Key;
    const code_view::KeyPress press{.event = event};
    const bool is_text = starts_an_entry(event);
    const bool undoes =
        press.is(key::ESCAPE) || press.is(key::BACKSPACE) || press.is(key::DELETE) || press.is(key::Z, code_view::ctrl);
    const bool runs = press.is(key::RETURN, code_view::ctrl);
    const bool saves = press.is(key::S, code_view::ctrl);
    const bool only_returns = press.is(key::RETURN) || would_change_the_cells(press);
    if (!(is_text || undoes || runs || saves || only_returns || press.is(key::F2) || press.is(key::F4)) ||
        !is_for_the_cells(event)) {
        return false;
    }
    follow_selection();
    if (!(is_picking() || asked_at_ == now() || is_handing_over_) || is_editing(view_)) {
        return false;
    }
    asked_at_.reset();
    if (press.is(key::F2)) {
        take_back();
        return false;
    }
    if (is_text) {
        field_.insert(std::u16string(1, event.KeyChar));
    } else if (undoes) {
        take_back();
    } else if (runs) {
        reactions_.run();
    } else if (saves) {
        reactions_.save();
    } else if (press.is(key::F4)) {
        if (const auto edit =
                code_text::cycle_dollars(code_text::Source(field_.shown_text()), field_.selection().end)) {
            field_.replace(edit->replaced, edit->text);
            const auto end = field_.shown_text().find(u')', field_.selection().end) + 1;
            field_.replace(Span::at(end), u"");
        }
    }
    reactions_.return_to_code();
    is_handing_over_ = true;
    return true;
}

} // namespace pyforcalc::ui::editor
