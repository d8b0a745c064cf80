#pragma once

#include "platform/descriptor.hpp"
#include "platform/spawn.hpp"

#include <filesystem>
#include <memory>

namespace pyforcalc::platform {

// A new private folder that is removed at the end, even if this process is killed.
class ScratchFolder {
public:
    // The name is `prefix` and some random letters. Throws std::system_error.
    explicit ScratchFolder(const std::filesystem::path& prefix);
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ScratchFolder(ScratchFolder&&) = delete;
    ScratchFolder& operator=(ScratchFolder&&) = delete;
    ~ScratchFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    // If this process is killed, removal waits until every child that inherited this has ended too.
    [[nodiscard]] const Descriptor& lease() const { return lease_; }

private:
    std::filesystem::path path_;
    Descriptor lease_;
    std::unique_ptr<Process> remover_;
};

} // namespace pyforcalc::platform
