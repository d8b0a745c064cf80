#pragma once

#include "environment/package_choice.hpp"
#include "environment/places_cache.hpp"
#include "kernel/settings.hpp"
#include "kernel/worker.hpp"

#include <memory>

namespace pyforcalc::kernel {

// What a workbook's code may reach.
struct Access {
    bool is_trusted = false;
    std::filesystem::path folder{}; // where trusted code starts; empty for a workbook with no file
    environment::PackageChoice packages{};

    bool operator==(const Access&) const = default;
};

// Starts the worker of the extension unpacked at `package`. Throws NoInterpreter, Refusal or WorkerLost.
std::unique_ptr<Worker> start_worker(const std::filesystem::path& package, const std::string& interpreter_setting,
                                     const Limits& limits, const Access& access, environment::PlacesCache& places);

} // namespace pyforcalc::kernel
