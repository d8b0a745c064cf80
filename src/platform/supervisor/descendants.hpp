#pragma once

#include <vector>

namespace pyforcalc::platform {

// The caller must be a subreaper, so that orphans stay its descendants.
std::vector<int> list_descendants();
void kill_and_reap_descendants();

} // namespace pyforcalc::platform
