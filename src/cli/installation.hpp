#pragma once

#include "platform/conventions.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Where LibreOffice and the extension are on this machine. Errors are std::runtime_error, and name the fix.
namespace pyforcalc::cli {

class Installation {
public:
    // PYFORCALC_OFFICE, else the one on PATH, else one in a usual place.
    static Installation find();

    [[nodiscard]] const std::filesystem::path& programs() const { return programs_; }
    [[nodiscard]] std::filesystem::path office_program() const { return programs_ / platform::office_program_name; }
    void require_calc() const;
    // A variable from one of the `*rc` files, unexpanded; empty if it isn't there.
    [[nodiscard]] std::string bootstrap_value(const std::string& file, const std::string& name) const;
    // The `user` folder of the user's own profile, which need not exist.
    [[nodiscard]] std::filesystem::path user_profile() const;

private:
    explicit Installation(std::filesystem::path programs) : programs_(std::move(programs)) {}

    std::filesystem::path programs_;
};

// The unpacked extension that belongs to this command.
std::filesystem::path own_extension();

struct InstalledExtension {
    std::string version;
    bool shared = false;
    bool enabled = true;
};

// The copy that the user's own LibreOffice would load.
std::optional<InstalledExtension> installed_extension(const Installation& office, std::string_view identifier);

} // namespace pyforcalc::cli
