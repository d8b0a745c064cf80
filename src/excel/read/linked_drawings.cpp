#include "excel/read/linked_drawings.hpp"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>

namespace pyforcalc::excel {
namespace {

// D10, or 'My sheet'!$D$10
std::optional<formula::Position> linked_cell(std::string_view text, const archive::XlsxParts& parts,
                                             std::int32_t sheet) {
    const auto mark = text.rfind('!');
    if (mark != std::string_view::npos) {
        std::string name(text.substr(0, mark));
        if (name.size() > 1 && name.starts_with('\'')) {
            name = boost::replace_all_copy(name.substr(1, name.size() - 2), "''", "'");
        }
        const auto found = std::ranges::find(parts.sheets, name, &archive::XlsxParts::Sheet::name);
        if (found == parts.sheets.end()) {
            return std::nullopt;
        }
        sheet = static_cast<std::int32_t>(found - parts.sheets.begin());
    }
    std::string cell(text.substr(mark + 1));
    std::erase(cell, '$');
    const auto block = archive::block_named(cell, sheet);
    return block ? std::optional(block->first) : std::nullopt;
}

} // namespace

std::vector<LinkedDrawing> read_linked_drawings(PartReader& reader, const archive::XlsxParts& parts,
                                                std::int32_t sheet) {
    constexpr std::size_t most_pictures = 20'000;
    constexpr std::size_t longest_name = 1000;
    std::vector<LinkedDrawing> drawings;
    const auto related = reader.related(parts.sheets.at(sheet).part, "drawing");
    if (related.empty()) {
        return drawings;
    }
    std::map<std::u16string, std::size_t> counts_by_name;
    std::size_t pictures = 0;
    bool is_in_picture = false;
    std::optional<LinkedDrawing> picture;
    const auto on_start = [&](const archive::XmlTag& tag) {
        is_in_picture |= tag.name() == "pic";
        if (is_in_picture && tag.name() == "cNvPr") {
            check_count(++pictures, most_pictures, related.front(), "pictures");
            const auto name = archive::unescaped(tag["name"].substr(0, longest_name));
            picture = {.sheet = sheet, .name = name, .namesakes_before = counts_by_name[name]++, .source = {}};
        } else if (picture && tag.name() == "imageFormula") {
            if (const auto source = linked_cell(tag["formula"], parts, sheet)) {
                drawings.emplace_back(*picture).source = *source;
            }
            picture.reset();
        }
    };
    const auto on_end = [&](std::string_view name) {
        if (name == "pic") {
            is_in_picture = false;
            picture.reset();
        }
    };
    reader.read_xml(related.front(), {.on_start = on_start, .on_end = on_end});
    return drawings;
}

} // namespace pyforcalc::excel
