#include "archive/zip.hpp"

#include <array>

#include <boost/algorithm/string/case_conv.hpp>
#include <minizip/unzip.h>
#include <minizip/zip.h>

namespace pyforcalc::archive {
namespace {

std::string folded(std::string_view name) {
    return boost::to_lower_copy(std::string(name), std::locale::classic());
}

void check_written(int status) {
    if (status != ZIP_OK) {
        throw std::runtime_error("the file couldn't be written. Check that the disk and TMPDIR have room");
    }
}

} // namespace

ZipReader::ZipReader(const std::filesystem::path& file) : file_(unzOpen64(file.c_str()), unzClose) {
    constexpr std::size_t most_parts = 100'000;
    if (!file_) {
        throw BadFile("it is no zip archive: it is encrypted or damaged");
    }
    for (auto status = unzGoToFirstFile(file_.get()); status == UNZ_OK; status = unzGoToNextFile(file_.get())) {
        std::array<char, 1024> name{};
        if (names_.size() == most_parts) {
            throw BadFile("it has more than " + std::to_string(most_parts) + " parts");
        }
        if (unzGetCurrentFileInfo64(file_.get(), nullptr, name.data(), name.size() - 1, nullptr, 0, nullptr, 0) ==
            UNZ_OK) {
            offsets_.emplace(folded(names_.emplace_back(name.data())), unzGetOffset64(file_.get()));
        }
    }
}

bool ZipReader::has(std::string_view name) const {
    return offsets_.contains(folded(name));
}

void ZipReader::read(std::string_view name, std::uint64_t most_bytes, const TakeBytes& take) const {
    const auto offset = offsets_.find(folded(name));
    const auto fault = [&](const std::string& what) { return BadFile("its part " + std::string(name) + " " + what); };
    if (offset == offsets_.end()) {
        throw fault("is missing");
    }
    unz_file_info64 info{};
    if (unzSetOffset64(file_.get(), offset->second) != UNZ_OK ||
        unzGetCurrentFileInfo64(file_.get(), &info, nullptr, 0, nullptr, 0, nullptr, 0) != UNZ_OK ||
        unzOpenCurrentFile(file_.get()) != UNZ_OK) {
        throw fault("is damaged");
    }
    // The library unpacks no more than the part declares.
    if (info.uncompressed_size > most_bytes) {
        throw fault("is larger than " + std::to_string(most_bytes >> 20U) + " MB");
    }
    std::string chunk(std::size_t{1} << 16U, '\0');
    int count = 0;
    while ((count = unzReadCurrentFile(file_.get(), chunk.data(), static_cast<unsigned>(chunk.size()))) > 0) {
        take(std::string_view(chunk).substr(0, count));
    }
    if (count < 0 || unzeof(file_.get()) != 1 || unzCloseCurrentFile(file_.get()) != UNZ_OK) {
        throw fault("is damaged");
    }
}

std::string ZipReader::read(std::string_view name, std::uint64_t most_bytes) const {
    std::string bytes;
    read(name, most_bytes, [&](std::string_view chunk) { bytes += chunk; });
    return bytes;
}

ZipWriter::ZipWriter(const std::filesystem::path& file)
    : file_(zipOpen64(file.c_str(), APPEND_STATUS_CREATE), [](void* open) { return zipClose(open, nullptr); }) {
    check_written(file_ ? ZIP_OK : ZIP_ERRNO);
}

void ZipWriter::add(const std::string& name, std::string_view bytes, bool is_packed) {
    constexpr std::size_t longest_write = std::size_t{1} << 30U;
    constexpr unsigned first_day_of_1980 = 0x21U << 16U;
    zip_fileinfo info{};
    info.dosDate = first_day_of_1980;
    check_written(zipOpenNewFileInZip64(file_.get(), name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr,
                                        is_packed ? Z_DEFLATED : 0, is_packed ? Z_DEFAULT_COMPRESSION : 0,
                                        bytes.size() >= UINT32_MAX ? 1 : 0));
    for (std::size_t start = 0; start < bytes.size(); start += longest_write) {
        const auto part = bytes.substr(start, longest_write);
        check_written(zipWriteInFileInZip(file_.get(), part.data(), static_cast<unsigned>(part.size())));
    }
    check_written(zipCloseFileInZip(file_.get()));
}

void ZipWriter::finish() {
    check_written(zipClose(file_.release(), nullptr));
}

} // namespace pyforcalc::archive
