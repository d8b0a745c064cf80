#pragma once

#include "ui/uno.hpp"

namespace pyforcalc::ui {

void copy_to_clipboard(const Reference<XComponentContext>& context, const OUString& text);

} // namespace pyforcalc::ui
