#pragma once

#include "archive/xlsx_parts.hpp"

namespace pyforcalc::excel {

// Reads the parts of one workbook under a cap on all their bytes together, since a small file can name a large part
// over and over. Each method throws archive::BadFile.
class PartReader {
public:
    explicit PartReader(const archive::ZipReader& zip) : zip_(zip) {}

    [[nodiscard]] const archive::ZipReader& zip() const { return zip_; }
    void read_sheet(const std::string& part, const archive::XmlEvents& events);
    void read_xml(const std::string& part, const archive::XmlEvents& events);
    std::string read_bytes(const std::string& part);
    // The parts of one kind that `owner` refers to.
    [[nodiscard]] std::vector<std::string> related(const std::string& owner, std::string_view kind) const;

private:
    struct Allowance {
        std::uint64_t for_one;
        std::uint64_t left;
    };

    void read(const std::string& part, Allowance& allowance, const archive::TakeBytes& take);

    const archive::ZipReader& zip_;
    Allowance sheets_{.for_one = archive::largest_sheet_part, .left = 2 * archive::largest_sheet_part};
    Allowance others_{.for_one = archive::largest_other_part, .left = 4 * archive::largest_other_part};
};

// Nothing unless the whole text is a number from 0 on.
std::optional<std::size_t> index_in(std::string_view text);

// Refuses a part that has more of something than any real workbook.
void check_count(std::size_t count, std::size_t most, const std::string& part, std::string_view things);

} // namespace pyforcalc::excel
