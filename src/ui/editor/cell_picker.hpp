#pragma once

#include "office/alarm.hpp"
#include "ui/editor/cell_draft.hpp"
#include "ui/editor/code_field.hpp"

namespace pyforcalc::ui::editor {

// Writes the cells that are selected into the code, as Calc does in a formula: where a value may come next, and in
// place of the last ones until the user types on.
class CellPicker {
public:
    struct Reactions {
        std::function<const CellDraft*()> draft; // null while the code can take no cells
        std::function<void()> to_insertion;
        std::function<void()> to_other_selection; // of one cell, which was not written
        std::function<void()> return_to_code;
        std::function<void()> run;
        std::function<void()> save;
    };

    CellPicker(View view, CodeField& field, Reactions reactions);
    void close();

    // The code is as the cell has it, so a selection is no reference until the user has edited or moved the caret.
    void rest();
    // Wherever the caret is. If no other cells are selected yet, the sheet gets the keyboard. Throws.
    void insert();
    // Undoes the last insertion, unless the user has gone on since.
    void take_back();
    // One that is pressed in the sheet. True if it was for the code.
    bool take_key(const css::awt::KeyEvent& event);
    // The editor's window has got or lost the keyboard.
    void note_focus() { is_handing_over_ = false; }

private:
    struct Moment {
        std::u16string code;
        Span selection;

        bool operator==(const Moment&) const = default;
    };

    struct Insertion {
        Span span;
        std::u16string replaced;
        Moment after;
    };

    [[nodiscard]] Moment now() const { return {.code = field_.shown_text(), .selection = field_.selection()}; }
    [[nodiscard]] bool is_picking() const { return insertion_ && insertion_->after == now(); }
    [[nodiscard]] std::optional<Span> free_place() const;
    void follow_selection();
    void write(const CellDraft& draft, const std::vector<calc::Block>& blocks, Span span);
    void note_click();
    void note_double_click();

    View view_;
    CodeField& field_;
    Reactions reactions_;
    std::vector<calc::Block> seen_;
    std::optional<Insertion> insertion_;
    std::optional<Moment> at_rest_;
    std::optional<Moment> asked_at_; // by insert()
    bool is_clicked_ = false;
    bool is_handing_over_ = false; // the sheet still gets keys for a moment
    calc::Alarm alarm_;
    std::shared_ptr<void> watch_;
};

} // namespace pyforcalc::ui::editor
