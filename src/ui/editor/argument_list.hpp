#pragma once

#include "ui/controls.hpp"
#include "ui/editor/cell_draft.hpp"

namespace pyforcalc::ui::editor {

// The editor's list of arguments with its buttons. Errors are thrown, with just the cause.
class ArgumentList {
public:
    ArgumentList(const View& view, const Controls& controls, CellDraft& draft)
        : view_(view), controls_(controls), draft_(draft) {}

    void show() const { show(chosen().value_or(0)); }
    void show_choice() const;
    // These two take the cells that are selected in the sheet.
    void add() const;
    void replace() const;
    void remove() const;
    void switch_typing() const;

private:
    void show(std::size_t choice) const;
    [[nodiscard]] std::optional<std::size_t> chosen() const;

    const View& view_;
    const Controls& controls_;
    CellDraft& draft_;
};

// The cells that are selected in the sheet. Throws if there are none.
std::vector<calc::Block> picked_blocks(const View& view);

// Fills a list box.
void show_items(const Controls& controls, const OUString& id, const std::vector<OUString>& labels, std::size_t choice);

} // namespace pyforcalc::ui::editor
