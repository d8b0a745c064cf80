#pragma once

#include "ui/view.hpp"

#include <com/sun/star/awt/KeyEvent.hpp>

namespace pyforcalc::ui {

// A window has one editor for its cells, which moves to the active cell, one for the script, and one for code
// that runs once. Each of these opens or raises it. The sheet stays usable meanwhile.
void edit_cell(const View& view);
void edit_script(const View& view);
void edit_code_to_run_once(const View& view);

// For the window's key handler: true if the key, pressed just after cells were picked, went to the editor's code. The
// editor has no handler of its own there, because the office heeds only the answer of the first that was added.
bool offer_key_to_editor(const View& view, const css::awt::KeyEvent& key);

// The next Run in each of the workbook's editors gets a new Python.
void reset_previews(const View& view);

} // namespace pyforcalc::ui
