#pragma once

#include "ui/editor/code_field.hpp"
#include "ui/view.hpp"

#include <com/sun/star/awt/XDialog.hpp>

namespace pyforcalc::ui::editor {

// Which of the editor's optional parts show.
struct Parts {
    bool is_for_cell = true; // else for the script
    bool is_for_script = false;
    bool has_arguments = false;
    bool has_calls = false;
    bool has_picture = false;
};

// Fits the controls to the dialog's size.
void lay_out(const Reference<css::awt::XDialog>& dialog, const Parts& parts, CodeField& field);

// At the right of the view's window, which leaves the first columns free for picking.
void place_beside_cells(const Reference<css::awt::XDialog>& dialog, const View& view);

} // namespace pyforcalc::ui::editor
