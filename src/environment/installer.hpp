#pragma once

#include "environment/package_store.hpp"

#include <functional>

namespace pyforcalc::environment {

// What one click sets up for all workbooks.
Requirements starter_packages();

// What the user is asked about, and what is then installed.
struct InstallPlan {
    struct Step {
        PackageEnvironment environment;
        std::filesystem::path earlier{}; // the modules that serve in its place so far, whose versions it keeps
    };

    Requirements missing{};    // of those that were asked about
    std::vector<Step> steps{}; // none, if what is missing is installed and only has to be listed

    // It names every requirement that the installer will get.
    [[nodiscard]] std::string question() const;
};

struct PackageRequest {
    Requirements listed{};
    bool is_trusted = false;
    std::string workbook{};                      // its name, for people
    std::optional<Requirements> listed_so_far{}; // if `listed` has entries that the workbook is yet to get

    bool operator==(const PackageRequest&) const = default;
};

class InstallCancelled : public std::runtime_error {
public:
    InstallCancelled() : std::runtime_error("The install was cancelled.") {}
};

// Finds what is missing, and installs it with pip or uv. No code of a package runs in either. Each method waits for a
// Python, and throws std::runtime_error with the cause. No UNO, so any thread will do.
class Installer {
public:
    using Say = std::function<void(std::string line)>;

    struct Setup {
        std::filesystem::path extension; // its unpacked folder
        std::filesystem::path user_profile;
        std::string interpreter_setting;

        bool operator==(const Setup&) const = default;
    };

    // `is_cancelled` is asked ten times a second.
    Installer(Setup setup, std::function<bool()> is_cancelled);

    [[nodiscard]] InstallPlan plan(const PackageRequest& request) const;
    [[nodiscard]] InstallPlan plan_completion_library() const;
    // All of it, or nothing. Ask the plan's question first. Gives a line for each version that it hid or replaced.
    [[nodiscard]] std::vector<std::string> install(const InstallPlan& plan, const Say& say) const;

private:
    [[nodiscard]] Requirements missing_of(const Requirements& wanted,
                                          const std::vector<PackageEnvironment>& environments) const;

    Setup setup_;
    std::function<bool()> is_cancelled_;
    PackageStore store_;
    std::filesystem::path python_;
};

} // namespace pyforcalc::environment
