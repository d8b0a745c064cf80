#include "platform/supervisor/watchdog.hpp"

#include "platform/process_tree.hpp"
#include "platform/scratch.hpp"
#include "platform/supervisor/descendants.hpp"

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <set>
#include <sys/resource.h>
#include <sys/stat.h>
#include <utility>

namespace pyforcalc::platform {
namespace {

std::string proc_folder(int id) {
    return "/proc/" + std::to_string(id);
}

// In nanoseconds, over all its threads; -1 once it is gone.
std::int64_t processor_time_of(int id) {
    clockid_t clock{};
    timespec time{};
    if (::clock_getcpuclockid(id, &clock) != 0 || ::clock_gettime(clock, &time) != 0) {
        return -1;
    }
    return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

// Rises with each orphan that ends, even one that lived too briefly to be listed.
std::int64_t processor_time_of_reaped() {
    rusage usage{};
    ::getrusage(RUSAGE_CHILDREN, &usage);
    return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1'000'000 + usage.ru_utime.tv_usec +
           usage.ru_stime.tv_usec;
}

} // namespace

std::uint64_t count_threads() {
    // "0.10 0.20 0.30 running/all newest"
    return number_after(read_proc_file("/proc/loadavg"), "/");
}

// A process that doesn't run takes nothing more. A look at processes in motion can miss one, so another follows
// after they have stopped.
bool Watchdog::has_rested() {
    std::vector<std::int64_t> times{processor_time_of_reaped()};
    for (const int id : family_) {
        times.insert(times.end(), {id, processor_time_of(id)});
    }
    const bool is_still = !family_.empty() && times == processor_times_;
    processor_times_ = std::move(times);
    return std::exchange(was_still_, is_still) && is_still;
}

Excess Watchdog::look() {
    constexpr std::chrono::milliseconds shortest_pause(200);
    constexpr std::chrono::milliseconds longest_pause(2000);
    const auto start = Clock::now();
    if (has_rested()) {
        next_look_ = start + shortest_pause;
        return Excess::none;
    }
    const auto load = read_proc_file("/proc/loadavg");
    if (auto newest = load.substr(load.rfind(' ') + 1); newest != newest_process_ || family_.empty()) {
        newest_process_ = std::move(newest);
        family_ = list_descendants();
    }
    const auto most_memory = std::min(options_.memory_bytes, options_.memory_share);
    auto excess = memory_of(family_, most_memory) > most_memory ? Excess::memory : Excess::none;
    if (const auto& sandbox = options_.sandbox) {
        if (family_.size() > most_sandboxed_processes) {
            excess = Excess::processes;
        } else if (scratch_size(sandbox->scratch, sandbox->scratch_bytes) + deleted_but_open_bytes() >
                   sandbox->scratch_bytes) {
            excess = Excess::scratch;
        }
    }
    // Looking takes at most a fiftieth of a core.
    const auto now = Clock::now();
    next_look_ = now + std::clamp<Clock::duration>((now - start) * 50, shortest_pause, longest_pause);
    return excess;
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
