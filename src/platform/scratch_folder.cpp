#include "platform/scratch_folder.hpp"

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace pyforcalc::platform {

ScratchFolder::ScratchFolder(const std::filesystem::path& prefix) {
    auto [released, lease] = pipe();
    std::string name = std::filesystem::absolute(prefix).string() + "XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) {
        throw std::system_error(errno, std::generic_category(), "cannot write in " + prefix.parent_path().string());
    }
    path_ = name;
    lease_ = std::move(lease);
    try {
        // `read` returns when the last copy of the lease closes. The path is an argument, never part of the script.
        remover_ = std::make_unique<Process>(SpawnOptions{
            .command = {"/bin/sh", "-c", R"(trap '' HUP INT TERM; read -r _; command -p rm -rf -- "$1")", "sh", name},
            .environment = std::vector<std::string>{},
            .descriptors = {&released}});
    } catch (...) {
        std::error_code ignored;
        std::filesystem::remove(path_, ignored);
        throw;
    }
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

} // namespace pyforcalc::platform
