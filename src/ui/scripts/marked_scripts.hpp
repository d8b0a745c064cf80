#pragma once

#include "code_text/definitions.hpp"
#include "ui/view.hpp"

namespace pyforcalc::ui::scripts {

// The initialization script's functions with @pyforcalc.script. No code runs.
std::vector<code_text::Definition> marked_in(const calc::Document& document);

// Runs one with the workbook's trust, and shows whatever it has to say. Throws if there is none of that name.
void run_marked(const View& view, const OUString& name);

} // namespace pyforcalc::ui::scripts
