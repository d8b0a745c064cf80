#include "platform/files.hpp"

#include <cerrno>
#include <fcntl.h>
#include <fstream>
#include <sstream>
#include <sys/file.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

namespace pyforcalc::platform {
namespace {

std::error_code check_access(const std::filesystem::path& file, int mode) {
    return {::access(file.c_str(), mode) == 0 ? 0 : errno, std::generic_category()};
}

} // namespace

std::error_code check_readable(const std::filesystem::path& file) {
    return check_access(file, R_OK);
}

std::error_code check_writable(const std::filesystem::path& file) {
    return check_access(file, W_OK);
}

Descriptor open_log(const std::filesystem::path& file) {
    Descriptor log(::open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR));
    if (!log.is_open()) {
        throw std::system_error(errno, std::generic_category(), "cannot write " + file.string());
    }
    return log;
}

void replace_file(const std::filesystem::path& finished, const std::filesystem::path& target) {
    const Descriptor file(::open(finished.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat old{};
    if (file.is_open() && ::stat(target.c_str(), &old) == 0) {
        // Not every user or file system may set these, and the contents matter more.
        [[maybe_unused]] const int refused = ::fchown(file.get(), old.st_uid, old.st_gid);
        ::fchmod(file.get(), old.st_mode & ACCESSPERMS);
    }
    if (!file.is_open() || (::fsync(file.get()) != 0 && errno != EINVAL) ||
        ::rename(finished.c_str(), target.c_str()) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot write " + target.string());
    }
}

std::string read_text(const std::filesystem::path& file) {
    std::ostringstream text;
    text << std::ifstream(file, std::ios::binary).rdbuf();
    return text.str();
}

void write_text(const std::filesystem::path& file, std::string_view text) {
    std::ofstream stream(file, std::ios::binary);
    if (!(stream << text).flush()) {
        throw std::system_error(errno, std::generic_category(), "cannot write " + file.string());
    }
}

void write_privately(const std::filesystem::path& file, std::string_view text) {
    const std::filesystem::path draft = file.string() + ".new";
    std::filesystem::remove(draft);
    open_log(draft); // creates it for this user alone
    write_text(draft, text);
    replace_file(draft, file);
}

Descriptor lock_exclusively(const std::filesystem::path& file) {
    constexpr std::chrono::seconds time_to_lock(5);
    auto lock = open_log(file);
    const auto deadline = Clock::now() + time_to_lock;
    while (::flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK || Clock::now() > deadline) {
            throw std::system_error(errno, std::generic_category(), "cannot lock " + file.string());
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return lock;
}

Descriptor open_ordinary_file(const std::filesystem::path& file) {
    // Opening a named pipe would wait otherwise.
    Descriptor opened(::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status{};
    if (!opened.is_open() || ::fstat(opened.get(), &status) != 0) {
        throw std::runtime_error(std::generic_category().message(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        throw std::runtime_error(S_ISDIR(status.st_mode) ? "it is a folder" : "it isn't an ordinary file");
    }
    return opened;
}

std::size_t read_from_file(const Descriptor& file, std::span<std::byte> buffer) {
    const auto count = TEMP_FAILURE_RETRY(::read(file.get(), buffer.data(), buffer.size()));
    if (count < 0) {
        throw std::runtime_error(std::generic_category().message(errno));
    }
    return static_cast<std::size_t>(count);
}

std::vector<std::filesystem::path> own_open_files(std::uint64_t size) {
    std::vector<std::filesystem::path> files;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
        if (entry.is_regular_file(ignored) && entry.file_size(ignored) == size) {
            files.push_back(entry.path());
        }
    }
    return files;
}

FileStamp stamp_of(const std::filesystem::path& file) {
    struct stat status{};
    const int error = ::stat(file.c_str(), &status) == 0 ? 0 : errno;
    return {error, static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
            status.st_ctim.tv_nsec};
}

} // namespace pyforcalc::platform
