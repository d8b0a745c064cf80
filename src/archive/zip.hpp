#pragma once

#include "archive/bad_file.hpp"

#include <filesystem>
#include <functional>
#include <map>
#include <memory>

namespace pyforcalc::archive {

using TakeBytes = std::function<void(std::string_view)>;

// A zip file that anyone may have made. Each method throws BadFile.
class ZipReader {
public:
    explicit ZipReader(const std::filesystem::path& file);

    // In the file's order.
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
    // Names are matched whatever their case, as in Excel's files.
    [[nodiscard]] bool has(std::string_view name) const;
    // A part that unpacks to more than `most_bytes` is refused.
    void read(std::string_view name, std::uint64_t most_bytes, const TakeBytes& take) const;
    [[nodiscard]] std::string read(std::string_view name, std::uint64_t most_bytes) const;

private:
    std::unique_ptr<void, int (*)(void*)> file_;
    std::vector<std::string> names_;
    std::map<std::string, std::uint64_t> offsets_; // in the directory, by name in lower case
};

// Each method throws std::runtime_error if the file can't be written.
class ZipWriter {
public:
    explicit ZipWriter(const std::filesystem::path& file);

    // OpenDocument wants its `mimetype` first, and not packed.
    void add(const std::string& name, std::string_view bytes, bool is_packed = true);
    // Until this returns, the file is not whole.
    void finish();

private:
    std::unique_ptr<void, int (*)(void*)> file_;
};

} // namespace pyforcalc::archive
