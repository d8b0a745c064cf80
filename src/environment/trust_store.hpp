#pragma once

#include "environment/trust_digest.hpp"
#include "platform/files.hpp"

#include <map>
#include <optional>

namespace pyforcalc::environment {

// The workbooks that the user trusts: a file in their profile, shared by the office and the command.
class TrustStore {
public:
    // The digest for each real path.
    using Entries = std::map<std::filesystem::path, std::string>;

    // `user_profile` is the profile's `user` folder, which need not exist.
    explicit TrustStore(const std::filesystem::path& user_profile);

    [[nodiscard]] const std::filesystem::path& file() const { return file_; }

    // Reads the file if it has changed, and then returns true. Cheap enough for every call of a formula.
    bool refresh();
    // As of the last refresh. With a fault there are no entries.
    [[nodiscard]] const Entries& entries() const { return entries_; }
    [[nodiscard]] const std::optional<std::string>& fault() const { return fault_; }
    [[nodiscard]] bool holds(const FileVersion& version) const;

    // Edits the latest entries under a lock, and writes them in one step. Throws std::runtime_error, and leaves the
    // file as it is, if that has a fault or can't be written.
    void change(const std::function<void(Entries&)>& edit);

private:
    void read();

    std::filesystem::path file_;
    Entries entries_;
    std::optional<std::string> fault_;
    std::optional<platform::FileStamp> stamp_;
    platform::Deadline next_look_;
};

} // namespace pyforcalc::environment
