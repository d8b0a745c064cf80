#pragma once

#include "ui/editor/argument_list.hpp"
#include "ui/editor/layout.hpp"
#include "ui/editor/script_draft.hpp"

namespace pyforcalc::ui::editor {

// The editor's controls for what a draft has besides its code: a cell's kind and arguments, or the script's options.
class DraftPanel {
public:
    // Makes a reaction of work that may throw. The words say what has failed then.
    using Action = std::function<std::function<void()>(const char* failure, std::function<void()> work)>;

    DraftPanel(const View& view, const Controls& controls, const Action& action, std::function<void()> lay_out);

    // The draft must live until the next is shown.
    void show(Draft& draft);
    // After the sheet may have changed.
    void refresh();
    [[nodiscard]] const Parts& parts() const { return parts_; }
    // The first of its controls, or else Save.
    void take_focus() const;

private:
    void connect_arguments(const Action& action);
    void connect_options(const Action& action);
    void choose_kind();
    void show_kind();

    const View& view_;
    const Controls& controls_;
    std::function<void()> lay_out_;
    CellDraft* cell_ = nullptr;
    ScriptDraft* script_ = nullptr;
    std::optional<ArgumentList> arguments_;
    Parts parts_;
};

} // namespace pyforcalc::ui::editor
