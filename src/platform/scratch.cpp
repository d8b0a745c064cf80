#include "platform/scratch.hpp"

#include "platform/conventions.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <dirent.h>
#include <fcntl.h>
#include <memory>
#include <string>
#include <string_view>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>
#include <vector>

namespace pyforcalc::platform {
namespace {

struct FolderCloser {
    void operator()(DIR* folder) const { ::closedir(folder); }
};
using OpenFolder = std::unique_ptr<DIR, FolderCloser>;

OpenFolder open_folder(int parent, const char* name) {
    const int flags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    int folder = ::openat(parent, name, flags);
    if (folder < 0 && errno == EACCES && ::fchmodat(parent, name, S_IRWXU, AT_SYMLINK_NOFOLLOW) == 0) {
        folder = ::openat(parent, name, flags);
    }
    if (folder < 0) {
        return nullptr;
    }
    ::fchmod(folder, S_IRWXU);
    return OpenFolder(::fdopendir(folder));
}

const char* next_name(const OpenFolder& folder) {
    while (const auto* entry = ::readdir(folder.get())) {
        if (const std::string_view name(entry->d_name); name != "." && name != "..") {
            return entry->d_name;
        }
    }
    return nullptr;
}

// Deletes its files and lifts its folders into `top`, so that no depth of nesting takes more than two descriptors.
bool flatten_into(int top, const char* name, std::uint64_t& lifted) {
    const auto folder = open_folder(top, name);
    bool progressed = false;
    while (const char* inner = folder ? next_name(folder) : nullptr) {
        const int parent = ::dirfd(folder.get());
        // Moving a folder takes the right to write to it, which opening gives.
        progressed |=
            ::unlinkat(parent, inner, 0) == 0 ||
            (open_folder(parent, inner) && (::renameat(parent, inner, top, std::to_string(++lifted).c_str()) == 0 ||
                                            errno == ENOTEMPTY || errno == ENOTDIR));
    }
    return progressed;
}

} // namespace

std::filesystem::path make_scratch() {
    const auto parent = std::filesystem::absolute(temporary_folder());
    auto name = (parent / "pyforcalc-scratch-XXXXXX").string();
    if (::mkdtemp(name.data()) == nullptr) {
        throw std::system_error(errno, std::generic_category(), "cannot make a scratch folder in " + parent.string());
    }
    return name;
}

std::uint64_t scratch_size(const std::filesystem::path& folder, std::uint64_t enough) {
    constexpr std::size_t deepest = 100;
    constexpr std::uint64_t least_per_entry = 16UL * 1024;
    std::uint64_t size = 0;
    std::vector<OpenFolder> open;
    open.push_back(open_folder(AT_FDCWD, folder.c_str()));
    while (!open.empty() && size <= enough) {
        if (open.size() > deepest) {
            return enough + 1;
        }
        const char* name = open.back() ? next_name(open.back()) : nullptr;
        struct stat status{};
        if (name == nullptr) {
            open.pop_back();
        } else if (const int parent = ::dirfd(open.back().get());
                   parent >= 0 && ::fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
            size += std::max(least_per_entry, static_cast<std::uint64_t>(status.st_blocks) * S_BLKSIZE);
            if (S_ISDIR(status.st_mode)) {
                open.push_back(open_folder(parent, name));
            }
        }
    }
    return size;
}

void remove_scratch(const std::filesystem::path& folder) noexcept {
    const auto top = open_folder(AT_FDCWD, folder.c_str());
    std::uint64_t lifted = 0;
    for (bool progressed = top != nullptr; progressed;) {
        progressed = false;
        ::rewinddir(top.get());
        while (const char* name = next_name(top)) {
            const int parent = ::dirfd(top.get());
            progressed |= ::unlinkat(parent, name, 0) == 0 || ::unlinkat(parent, name, AT_REMOVEDIR) == 0 ||
                          flatten_into(parent, name, lifted);
        }
    }
    ::rmdir(folder.c_str());
}

} // namespace pyforcalc::platform
