#include "code_file/listing.hpp"

#include "code_file/xl_addresses.hpp"
#include "codec/utf.hpp"

#include <xxhash.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace pyforcalc::code_file {

std::vector<Section> Listing::sections() const {
    std::vector<Section> sections{{.content = {.code = script}}};
    std::map<Spot, std::size_t> continued_at; // the section that a piece there would be the next row of
    for (const auto& [spot, content] : pieces) {
        auto index = sections.size();
        if (const auto above = continued_at.extract(spot)) {
            const auto& column = sections[above.mapped()];
            index = filled_down(column.content, column.place.value().rows) == content ? above.mapped() : index;
        }
        if (index < sections.size()) {
            ++sections[index].place.value().rows;
        } else {
            sections.push_back({.place = Place{.sheet = sheets.at(spot.cell.sheet),
                                               .row = spot.cell.row,
                                               .column = spot.cell.column,
                                               .rows = std::max(spot.text_rows, 1),
                                               .call = spot.call},
                                .content = content});
        }
        if (auto below = spot; spot.text_rows == 0) {
            ++below.cell.row;
            continued_at.emplace(below, index);
        }
    }
    for (auto& section : sections) {
        section.base = digest_of(section.content);
    }
    return sections;
}

std::optional<formula::Block> Listing::block_at(const Place& place) const {
    const auto sheet = std::ranges::find(sheets, place.sheet);
    if (sheet == sheets.end()) {
        return std::nullopt;
    }
    return formula::Block{
        .first = {.sheet = static_cast<std::int32_t>(sheet - sheets.begin()), .row = place.row, .column = place.column},
        .rows = place.rows};
}

std::string digest_of(const Content& content) {
    const auto bytes = codec::utf8_of(content.code);
    std::ostringstream digits;
    digits.imbue(std::locale::classic());
    digits << std::hex << std::setfill('0') << std::setw(8)
           << XXH32(bytes.data(), bytes.size(), static_cast<XXH32_hash_t>(content.kind));
    return digits.str();
}

} // namespace pyforcalc::code_file
