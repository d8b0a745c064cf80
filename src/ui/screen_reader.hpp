#pragma once

#include "ui/controls.hpp"

namespace pyforcalc::ui {

void name_for_screen_readers(const Controls& controls, const OUString& id, const OUString& name);

// A field of several lines doesn't in LibreOffice 7.4.
bool shows_its_text_to_screen_readers(const Controls& controls, const OUString& id);

} // namespace pyforcalc::ui
