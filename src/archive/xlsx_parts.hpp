#pragma once

// How the parts of an .xlsx file hang together. Everything here throws BadFile.

#include "archive/xml_reader.hpp"
#include "formula/address.hpp"

namespace pyforcalc::archive {

// For the parts that hold cells or their text, which are read piece by piece; and for any other part.
inline constexpr std::uint64_t largest_sheet_part = std::uint64_t{1} << 30U;
inline constexpr std::uint64_t largest_other_part = std::uint64_t{64} << 20U;

struct Relation {
    std::string id;
    std::string kind; // the last word of its type, in lower case: "worksheet"
    std::string part; // its name in the archive
};

// The name of the part that lists the relations of this one.
std::string relations_part_of(std::string_view part);
// Those to other parts. The file's own belong to the part "".
std::vector<Relation> relations_of(const ZipReader& zip, std::string_view part);

struct XlsxParts {
    struct Sheet {
        std::string name;
        std::string part;
    };

    std::string workbook;
    std::vector<Relation> relations; // the workbook's
    std::vector<Sheet> sheets;

    static XlsxParts of(const ZipReader& zip);
    [[nodiscard]] std::optional<std::string> part_of_kind(std::string_view kind) const;
};

// With each _xHHHH_ turned into its character.
std::u16string unescaped(std::string_view text);

// "B2" or "B2:C9", on this sheet.
std::optional<formula::Block> block_named(std::string_view reference, std::int32_t sheet);

} // namespace pyforcalc::archive
