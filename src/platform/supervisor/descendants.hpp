#pragma once

#include <string>
#include <vector>

namespace pyforcalc::platform {

// The start of a file under /proc; empty if it is gone.
std::string read_proc_file(const std::string& path);

// The caller must be a subreaper, so that orphans stay its descendants.
std::vector<int> list_descendants();
void kill_and_reap_descendants();

} // namespace pyforcalc::platform
