#pragma once

#include "ui/editor/draft.hpp"
#include "ui/editor/references.hpp"
#include "ui/view.hpp"

namespace pyforcalc::ui::editor {

// A formula that reaches Python but holds no code to edit, such as a function's call or PY.SPILL. Its text is edited.
class FormulaDraft : public Draft {
public:
    static bool is_for(const calc::Formula& formula);

    FormulaDraft(View view, const calc::Formula& formula);

    [[nodiscard]] std::string title() const override;
    [[nodiscard]] std::optional<calc::Position> position() const override { return cell_.first(); }
    [[nodiscard]] const std::u16string& code() const override { return text_; }
    [[nodiscard]] bool has_changes() const override { return false; }
    Rehearsal rehearse(const std::u16string& text) override;
    bool save(const std::u16string& text, const Confirm& confirm) override;

private:
    View view_;
    LiveBlock cell_;
    std::u16string text_;
};

} // namespace pyforcalc::ui::editor
