#pragma once

#include "ui/errand.hpp"

namespace pyforcalc::ui {

// Runs the package's `pyforcalc doctor` as if `interpreter` were the setting and PYFORCALC_PYTHON were unset.
Errand::Work doctor_run(const Reference<XComponentContext>& context, const std::string& interpreter);

} // namespace pyforcalc::ui
