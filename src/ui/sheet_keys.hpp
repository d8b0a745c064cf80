#pragma once

// The keys that a view's key handler is given.

#include "ui/uno.hpp"

#include <com/sun/star/awt/KeyEvent.hpp>

namespace pyforcalc::ui {

// Whether Calc would type it into the cell.
bool starts_an_entry(const css::awt::KeyEvent& key);
// With some toolkits, keys in the Name Box and the sidebar come to the handler too.
bool is_for_the_cells(const css::awt::KeyEvent& key);

} // namespace pyforcalc::ui
