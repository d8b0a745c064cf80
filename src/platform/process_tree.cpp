#include "platform/process_tree.hpp"

#include "platform/descriptor.hpp"

#include <cstdlib>
#include <fcntl.h>
#include <filesystem>
#include <map>

namespace pyforcalc::platform {
namespace {

int parent_of(const std::filesystem::path& process) {
    // "pid (name) S parent ...", where the name may itself hold a bracket.
    const auto line = read_proc_file(process / "stat");
    const auto name_end = line.rfind(')');
    if (name_end == std::string::npos || name_end + 4 >= line.size()) {
        return 0;
    }
    return static_cast<int>(std::strtol(&line[name_end + 4], nullptr, 10));
}

} // namespace

std::string read_proc_file(const std::string& path) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    std::string text(4096, '\0');
    text.resize(read_some(file, std::as_writable_bytes(std::span(text))).value_or(0));
    return text;
}

std::vector<int> descendants_of(int ancestor) {
    std::multimap<int, int> children;
    std::error_code error;
    for (std::filesystem::directory_iterator entry("/proc", error), end; !error && entry != end;
         entry.increment(error)) {
        if (const auto id = static_cast<int>(std::strtol(entry->path().filename().c_str(), nullptr, 10)); id > 0) {
            children.emplace(parent_of(entry->path()), id);
        }
    }
    std::vector<int> family{ancestor};
    for (std::size_t next = 0; next < family.size(); ++next) {
        while (const auto child = children.extract(family[next])) {
            family.push_back(child.mapped());
        }
    }
    family.erase(family.begin());
    return family;
}

std::uint64_t number_after(const std::string& text, std::string_view label) {
    const auto found = text.find(label);
    return found == std::string::npos ? 0 : std::strtoull(&text[found + label.size()], nullptr, 10);
}

std::uint64_t memory_of(const std::vector<int>& processes, std::uint64_t exact_above) {
    const auto total = [&](const char* file, std::string_view own, std::string_view shared) {
        std::uint64_t kilobytes = 0;
        for (const int id : processes) {
            const auto text = read_proc_file("/proc/" + std::to_string(id) + file);
            kilobytes += number_after(text, own) + number_after(text, shared);
        }
        return kilobytes * 1024;
    };
    // The quick sum counts twice the pages that a fork shares.
    const auto at_most = total("/status", "RssAnon:", "RssShmem:");
    return at_most <= exact_above || processes.size() == 1 ? at_most
                                                           : total("/smaps_rollup", "Pss_Anon:", "Pss_Shmem:");
}

} // namespace pyforcalc::platform
