#pragma once

// What Excel caches for a cell besides its plain value, in xl/metadata.xml and xl/richData.

#include "excel/read/part_reader.hpp"

namespace pyforcalc::excel {

struct RichValue {
    enum class Kind : std::uint8_t { other, object, picture, exception };

    Kind kind = Kind::other;
    std::u16string name{};    // of an object's type, or of an exception
    std::string image_part{}; // of a picture, or of an object that is one
};

class RichValues {
public:
    RichValues() = default;
    // Throws archive::BadFile.
    RichValues(PartReader& reader, const archive::XlsxParts& parts);

    // By a cell's attribute `vm`.
    [[nodiscard]] RichValue at(std::size_t number) const;

private:
    // A structure's type and the names of its keys; or a value's structure, by number, and what it has for each key.
    struct Record {
        std::string head;
        std::vector<std::string> fields{};
    };

    static std::vector<Record> read_records(PartReader& reader, const std::string& part);
    void read_metadata(PartReader& reader, const std::string& part);
    void read_images(PartReader& reader, const std::string& part);
    [[nodiscard]] const Record* structure_of(std::optional<std::size_t> value) const;
    [[nodiscard]] std::string_view field_of(std::optional<std::size_t> value, std::string_view key) const;
    [[nodiscard]] std::string image_of(std::optional<std::size_t> value) const;

    std::vector<std::optional<std::size_t>> blocks_by_number_;
    std::vector<std::optional<std::size_t>> values_by_block_;
    std::vector<Record> structures_;
    std::vector<Record> values_;
    std::vector<std::string> image_ids_;
    std::map<std::string, std::string> image_parts_; // by id
};

} // namespace pyforcalc::excel
