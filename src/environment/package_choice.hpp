#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace pyforcalc::environment {

// Which of the packages that we have installed a Python is to get.
struct PackageChoice {
    std::filesystem::path user_profile{};    // with none, it gets no packages
    std::vector<std::string> requirements{}; // that its workbook lists
    bool has_completion_library = false;
    // It only makes the choice differ after an install, so that a kernel starts a new worker.
    std::filesystem::file_time_type last_install{};

    bool operator==(const PackageChoice&) const = default;
};

} // namespace pyforcalc::environment
