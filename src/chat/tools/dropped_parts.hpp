#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace pyforcalc::chat {

// What one .xlsx file has and Calc's version of it lacks, such as "table styles". It leaves out what an edit can
// remove, such as charts. Throws archive::BadFile.
std::vector<std::string> dropped_parts(const std::filesystem::path& original, const std::filesystem::path& draft);

} // namespace pyforcalc::chat
