#pragma once

#include "office/document.hpp"

namespace pyforcalc::calc {

bool office_has_windows();

// Calc ignores the view of a document whose window has never been shown: it saves no frozen panes, zoom or active
// sheet. This ends that in an office without windows, where nobody can see it happen.
void count_hidden_view(const Reference<XInterface>& document);

// Whether the calculation in progress is known to be just for a person to look at, so that a cell may wait for the
// background. Anything else, from a macro to Goal Seek, would take the waiting cell's #N/A for its result.
// Call it on the main thread, from inside a function or one of our commands. The answer holds only for that caller.
bool calculates_for_a_person(const Document& document);

// Then Calc computes a cell several times over, and needs each value to go on. The stack doesn't show when it does.
bool tries_out_values(const Document& document);

} // namespace pyforcalc::calc
