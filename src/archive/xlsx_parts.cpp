#include "archive/xlsx_parts.hpp"

#include "codec/cell_name.hpp"
#include "codec/utf.hpp"

#include <algorithm>
#include <charconv>

#include <boost/algorithm/string/case_conv.hpp>

namespace pyforcalc::archive {
namespace {

constexpr std::size_t most_relations = 100'000;

} // namespace

std::string relations_part_of(std::string_view part) {
    const std::filesystem::path owner(part);
    return (owner.parent_path() / "_rels" / owner.filename()).generic_string() + ".rels";
}

std::vector<Relation> relations_of(const ZipReader& zip, std::string_view part) {
    const std::filesystem::path owner(part);
    const auto list = relations_part_of(part);
    std::vector<Relation> relations;
    const auto on_start = [&](const XmlTag& tag) {
        if (tag.name() != "Relationship" || tag["TargetMode"] == "External") {
            return;
        }
        if (relations.size() == most_relations) {
            throw BadFile("its part " + list + " lists too many parts");
        }
        const auto type = tag["Type"];
        relations.push_back(
            {.id = std::string(tag["Id"]),
             .kind = boost::to_lower_copy(std::string(type.substr(type.rfind('/') + 1)), std::locale::classic()),
             .part = (owner.parent_path() / tag["Target"]).lexically_normal().relative_path().generic_string()});
    };
    if (zip.has(list)) {
        read_xml(zip, list, largest_other_part, {.on_start = on_start});
    }
    return relations;
}

XlsxParts XlsxParts::of(const ZipReader& zip) {
    const auto own = relations_of(zip, "");
    const auto main = std::ranges::find(own, "officedocument", &Relation::kind);
    if (main == own.end()) {
        throw BadFile("it holds no workbook");
    }
    XlsxParts parts{.workbook = main->part, .relations = relations_of(zip, main->part), .sheets = {}};
    std::map<std::string_view, std::string_view> part_with_id;
    for (const auto& relation : parts.relations) {
        part_with_id.emplace(relation.id, relation.part);
    }
    const auto on_start = [&](const XmlTag& tag) {
        if (const auto id = tag.name() == "sheet" ? tag.find("id", "relationships") : std::nullopt;
            id && parts.sheets.size() < most_relations) {
            const auto found = part_with_id.find(*id);
            parts.sheets.push_back({.name = codec::utf8_of(unescaped(tag["name"])),
                                    .part = std::string(found != part_with_id.end() ? found->second : "")});
        }
    };
    read_xml(zip, parts.workbook, largest_other_part, {.on_start = on_start});
    return parts;
}

std::optional<std::string> XlsxParts::part_of_kind(std::string_view kind) const {
    const auto found = std::ranges::find(relations, kind, &Relation::kind);
    return found == relations.end() ? std::nullopt : std::optional(found->part);
}

std::u16string unescaped(std::string_view text) {
    constexpr std::size_t length = 7;
    std::u16string plain;
    std::size_t done = 0;
    for (auto at = text.find("_x"); at != std::string_view::npos && at + length <= text.size();
         at = text.find("_x", std::max(at + 1, done))) {
        std::uint16_t unit = 0;
        const char* end = text.data() + at + length - 1;
        if (*end == '_' && std::from_chars(text.data() + at + 2, end, unit, 16).ptr == end) {
            plain += codec::utf16_of(text.substr(done, at - done)) + static_cast<char16_t>(unit);
            done = at + length;
        }
    }
    return plain + codec::utf16_of(text.substr(done));
}

std::optional<formula::Block> block_named(std::string_view reference, std::int32_t sheet) {
    const auto colon = reference.find(':');
    const auto first = codec::CellName::parse("S." + std::string(reference.substr(0, colon)));
    const auto last = codec::CellName::parse("S." + std::string(reference.substr(colon + 1)));
    if (!first || !last || last->row < first->row || last->column < first->column) {
        return std::nullopt;
    }
    return formula::Block{.first = {.sheet = sheet, .row = first->row, .column = first->column},
                          .rows = last->row - first->row + 1,
                          .columns = last->column - first->column + 1};
}

} // namespace pyforcalc::archive
