#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pyforcalc::platform {

// The start of a file under /proc; empty if it is gone.
std::string read_proc_file(const std::string& path);
// 0 if the text lacks the label.
std::uint64_t number_after(const std::string& text, std::string_view label);

// The ancestor must be a subreaper, so that orphans stay its descendants.
std::vector<int> descendants_of(int ancestor);

// What these processes have in memory and in no file. It is exact above `exact_above`, and may else be too high.
std::uint64_t memory_of(const std::vector<int>& processes, std::uint64_t exact_above);

} // namespace pyforcalc::platform
