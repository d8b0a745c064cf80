#pragma once

#include "ui/controls.hpp"

#include <com/sun/star/accessibility/XAccessibleContext.hpp>

namespace pyforcalc::ui {

// Null if the window has none.
Reference<css::accessibility::XAccessibleContext> accessible_context_of(const Reference<XInterface>& window);

void name_for_screen_readers(const Controls& controls, const OUString& id, const OUString& name);

// A field of several lines doesn't in LibreOffice 7.4.
bool shows_its_text_to_screen_readers(const Controls& controls, const OUString& id);

struct Passage {
    OUString title;
    OUString text;
};

// In a read-only field of several lines. Where that keeps its text from screen readers, its name has the text too.
void show_passage(const Controls& controls, const OUString& id, const Passage& passage);

} // namespace pyforcalc::ui
