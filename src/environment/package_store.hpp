#pragma once

#include "environment/package_choice.hpp"
#include "environment/requirements.hpp"

#include <cstdint>
#include <optional>

namespace pyforcalc::environment {

// Who asked for an environment, and so who may use it.
enum class Audience : std::uint8_t {
    sandboxed,  // workbooks that list all of its requirements, and only in the sandbox
    trusted,    // workbooks that list all of its requirements
    everyone,   // its names are ours, not a workbook's
    completion, // the editor's helper
};

// A folder of packages that goes in front of one Python's own. It never changes once it is made.
struct PackageEnvironment {
    Audience audience = Audience::sandboxed;
    std::string python;         // see `for_python`
    std::string python_version; // "3.12"; empty if its files don't say
    Requirements requirements{};
    std::string workbook{};               // the name of the one that asked, for people
    std::vector<std::string> installed{}; // "name version", with what the requirements needed
    std::filesystem::path folder{};
    std::string fault{}; // why it can't be used; then only `folder` is known

    static PackageEnvironment for_python(const std::filesystem::path& program, Audience audience);

    [[nodiscard]] std::string id() const { return folder.filename(); }
    [[nodiscard]] std::filesystem::path modules() const { return folder / "packages"; }
    // One line, and a few more, for people.
    [[nodiscard]] std::string summary() const;
    [[nodiscard]] std::string details() const;
};

// The environments in the user's profile, which the office and the command share.
class PackageStore {
public:
    // `user_profile` is the profile's `user` folder, which need not exist.
    explicit PackageStore(const std::filesystem::path& user_profile);

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
    [[nodiscard]] std::filesystem::file_time_type last_change() const;
    [[nodiscard]] std::vector<PackageEnvironment> list() const;
    // Those that this Python gets, in the order in which it looks for modules.
    [[nodiscard]] std::vector<PackageEnvironment> chosen(const PackageChoice& choice,
                                                         const std::filesystem::path& program, bool is_trusted) const;

    // Both take effect in one step, and throw std::runtime_error. The new one's folder is moved in from beside the
    // others, and replaces any that was made for the same request.
    void add(const PackageEnvironment& finished) const;
    void remove(const PackageEnvironment& environment) const;

private:
    std::filesystem::path folder_;
};

std::vector<std::filesystem::path> module_folders_of(const std::vector<PackageEnvironment>& environments);

} // namespace pyforcalc::environment
