#pragma once

#include "ui/editor/preview.hpp"

namespace pyforcalc::ui::editor {

// The line of the user's own code that failed, then the message, then the traceback.
Preview failure_preview(const codec::Failure& failure, const OwnCode& code);

} // namespace pyforcalc::ui::editor
