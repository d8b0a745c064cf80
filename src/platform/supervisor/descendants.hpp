#pragma once

namespace pyforcalc::platform {

// Kills and reaps every descendant. The caller must be a subreaper, so that orphans become its children.
void kill_descendants();

} // namespace pyforcalc::platform
