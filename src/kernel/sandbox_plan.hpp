#pragma once

// What sandboxed code is given.

#include "kernel/worker.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace pyforcalc::kernel {

struct PythonPlaces {
    std::filesystem::path program;
    std::filesystem::path user_base;
    std::filesystem::path user_site; // may not exist yet
    std::vector<std::filesystem::path> prefixes;
    std::vector<std::filesystem::path> module_folders;

    // Only Python knows where its .pth files, wrapper scripts and start-up hooks lead. `scout` is a worker outside the
    // sandbox that never gets a workbook's code. Throws WorkerLost or Refusal.
    static PythonPlaces ask(Worker& scout, Seconds timeout);
};

std::vector<std::filesystem::path> readable_paths(const PythonPlaces& python, const std::filesystem::path& home,
                                                  const std::filesystem::path& scratch);

// `ours` holds NAME=value, as does the result.
std::vector<std::string> sandbox_environment(std::vector<std::string> ours, const PythonPlaces& python,
                                             const std::filesystem::path& scratch);

} // namespace pyforcalc::kernel
