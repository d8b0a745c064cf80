#include "excel/read/part_reader.hpp"

#include <charconv>

namespace pyforcalc::excel {

void PartReader::read(const std::string& part, Allowance& allowance, const archive::TakeBytes& take) {
    zip_.read(part, allowance.for_one, [&](std::string_view bytes) {
        if (bytes.size() > allowance.left) {
            throw archive::BadFile("its parts are too large together, from " + part + " on");
        }
        allowance.left -= bytes.size();
        take(bytes);
    });
}

void PartReader::read_sheet(const std::string& part, const archive::XmlEvents& events) {
    archive::read_xml(part, [&](const archive::TakeBytes& take) { read(part, sheets_, take); }, events);
}

void PartReader::read_xml(const std::string& part, const archive::XmlEvents& events) {
    archive::read_xml(part, [&](const archive::TakeBytes& take) { read(part, others_, take); }, events);
}

std::string PartReader::read_bytes(const std::string& part) {
    std::string bytes;
    read(part, others_, [&](std::string_view piece) { bytes += piece; });
    return bytes;
}

std::vector<std::string> PartReader::related(const std::string& owner, std::string_view kind) const {
    std::vector<std::string> parts;
    for (auto& relation : archive::relations_of(zip_, owner)) {
        if (relation.kind == kind) {
            parts.push_back(std::move(relation.part));
        }
    }
    return parts;
}

std::optional<std::size_t> index_in(std::string_view text) {
    std::size_t index = 0;
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), index);
    return parsed.ec == std::errc{} && parsed.ptr == text.data() + text.size() ? std::optional(index) : std::nullopt;
}

void check_count(std::size_t count, std::size_t most, const std::string& part, std::string_view things) {
    if (count > most) {
        throw archive::BadFile("its part " + part + " has more than " + std::to_string(most) + " " +
                               std::string(things));
    }
}

} // namespace pyforcalc::excel
