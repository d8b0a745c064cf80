#pragma once

#include "ui/view.hpp"

namespace pyforcalc::ui {

// Each asks for a file name, and then tells what the user should know about the copy.
void save_copy_for_excel(const View& view);
void save_copy_with_values(const View& view);

} // namespace pyforcalc::ui
