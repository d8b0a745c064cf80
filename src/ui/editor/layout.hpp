#pragma once

#include "ui/editor/code_field.hpp"
#include "ui/editor/preview_pane.hpp"

#include <com/sun/star/awt/XDialog.hpp>

namespace pyforcalc::ui::editor {

// Which of the editor's optional parts show.
struct Parts {
    bool is_for_cell = true;
    bool is_for_script = false;
    bool is_for_one_run = false;
    bool has_arguments = false;
    bool has_calls = false;
};

// In the units of dialog files. A smaller window cuts off some controls.
inline constexpr struct {
    int width = 320;
    int height = 240;
} smallest_editor;

// Fits the controls to the dialog's size.
void lay_out(const Reference<css::awt::XDialog>& dialog, const Parts& parts, CodeField& field, PreviewPane& preview);

} // namespace pyforcalc::ui::editor
