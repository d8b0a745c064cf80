#include "platform/supervisor/watchdog.hpp"

#include "platform/scratch.hpp"
#include "platform/supervisor/descendants.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>
#include <sys/stat.h>

namespace pyforcalc::platform {
namespace {

std::uint64_t number_after(const std::string& text, std::string_view label) {
    const auto found = text.find(label);
    return found == std::string::npos ? 0 : std::strtoull(&text[found + label.size()], nullptr, 10);
}

std::string proc_folder(int id) {
    return "/proc/" + std::to_string(id);
}

} // namespace

std::uint64_t count_threads() {
    // "0.10 0.20 0.30 running/all newest"
    return number_after(read_proc_file("/proc/loadavg"), "/");
}

Excess Watchdog::look() {
    const auto start = Clock::now();
    const auto load = read_proc_file("/proc/loadavg");
    if (auto newest = load.substr(load.rfind(' ') + 1); newest != newest_process_ || family_.empty()) {
        newest_process_ = std::move(newest);
        family_ = list_descendants();
    }
    auto excess = memory_in_use() > options_.memory_bytes ? Excess::memory : Excess::none;
    if (const auto& sandbox = options_.sandbox) {
        if (family_.size() > most_sandboxed_processes) {
            excess = Excess::processes;
        } else if (scratch_size(sandbox->scratch, sandbox->scratch_bytes) + deleted_but_open_bytes() >
                   sandbox->scratch_bytes) {
            excess = Excess::scratch;
        }
    }
    // Looking takes at most a fiftieth of a core.
    using std::chrono::milliseconds;
    const auto now = Clock::now();
    next_look_ = now + std::clamp<Clock::duration>((now - start) * 50, milliseconds(200), milliseconds(2000));
    return excess;
}

std::uint64_t Watchdog::memory_in_use() const {
    const auto total = [&](const char* file, std::string_view own, std::string_view shared) {
        std::uint64_t kilobytes = 0;
        for (const int id : family_) {
            const auto text = read_proc_file(proc_folder(id) + file);
            kilobytes += number_after(text, own) + number_after(text, shared);
        }
        return kilobytes * 1024;
    };
    // The quick sum counts twice the pages that a fork shares.
    const auto at_most = total("/status", "RssAnon:", "RssShmem:");
    return at_most <= options_.memory_bytes || family_.size() == 1 ? at_most
                                                                   : total("/smaps_rollup", "Pss_Anon:", "Pss_Shmem:");
}

std::uint64_t Watchdog::deleted_but_open_bytes() const {
    std::set<ino_t> counted;
    std::uint64_t bytes = 0;
    for (const int id : family_) {
        std::error_code error;
        for (std::filesystem::directory_iterator file(proc_folder(id) + "/fd", error), end; !error && file != end;
             file.increment(error)) {
            struct stat status{};
            if (::stat(file->path().c_str(), &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 0 &&
                counted.insert(status.st_ino).second) {
                bytes += static_cast<std::uint64_t>(status.st_blocks) * S_BLKSIZE;
            }
        }
    }
    return bytes;
}

} // namespace pyforcalc::platform
