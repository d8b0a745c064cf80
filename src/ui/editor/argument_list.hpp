#pragma once

#include "ui/controls.hpp"
#include "ui/editor/cell_draft.hpp"

namespace pyforcalc::ui::editor {

// The editor's list of arguments, with its buttons and the field for one's text. Errors are thrown, with just the
// cause.
class ArgumentList {
public:
    ArgumentList(const View& view, const Controls& controls, CellDraft& draft)
        : view_(view), controls_(controls), draft_(draft) {}

    void show() { show(chosen().value_or(0)); }
    void show_choice();
    // These two take the cells that are selected in the sheet.
    void add();
    void replace();
    void add_empty();
    // What is typed in the field goes to the chosen argument, or to a first one.
    void take_text();
    void remove();
    void switch_typing();

private:
    void show(std::size_t choice);
    void show_buttons() const;
    [[nodiscard]] std::optional<std::size_t> chosen() const;
    [[nodiscard]] OUString field_text() const;

    const View& view_;
    const Controls& controls_;
    CellDraft& draft_;
    OUString known_text_; // the field also reports what we put there
};

// Fills a list box.
void show_items(const Controls& controls, const OUString& id, const std::vector<OUString>& labels, std::size_t choice);

} // namespace pyforcalc::ui::editor
