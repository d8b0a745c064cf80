#include "chat/tools/dropped_parts.hpp"

#include "archive/xlsx_parts.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace pyforcalc::chat {
namespace {

struct ExcelFeature {
    std::string_view sign;
    std::string_view name;
};

// By the kind of the relation that leads to their part.
constexpr auto features_by_relation = std::to_array<ExcelFeature>({
    {.sign = "chartex", .name = "charts of Excel's newer types"},
    {.sign = "chartsheet", .name = "chart sheets"},
    {.sign = "connections", .name = "data connections and queries"},
    {.sign = "control", .name = "ActiveX controls"},
    {.sign = "ctrlprop", .name = "form controls"},
    {.sign = "customxml", .name = "custom XML data"},
    {.sign = "diagramdata", .name = "SmartArt"},
    {.sign = "namedsheetview", .name = "sheet views"},
    {.sign = "powerpivotdata", .name = "the data model"},
    {.sign = "rdrichvalue", .name = "pictures and linked data in cells"},
    {.sign = "sheetmetadata", .name = "the spilling of dynamic arrays"},
    {.sign = "slicer", .name = "slicers"},
    {.sign = "threadedcomment", .name = "comment threads"},
    {.sign = "timeline", .name = "timelines"},
    {.sign = "vbaproject", .name = "macros"},
    {.sign = "webextensiontaskpanes", .name = "add-ins' panes"},
    {.sign = "xmlmaps", .name = "XML maps"},
});

// Python in Excel keeps its results in these, and they are written anew from the cells.
bool holds_python_results(std::string_view kind) {
    return kind == "rdrichvalue" || kind == "sheetmetadata";
}

bool has_tag_with(const archive::ZipReader& zip, const std::string& part, std::string_view tag_name,
                  std::string_view attribute) {
    bool is_found = false;
    const auto on_start = [&](const archive::XmlTag& tag) {
        is_found |= tag.name() == tag_name && (attribute.empty() || !tag[attribute].empty());
    };
    archive::read_xml(zip, part, archive::largest_sheet_part, {.on_start = on_start});
    return is_found;
}

std::set<std::string_view> excel_features_in(const std::filesystem::path& file) {
    const archive::ZipReader zip(file);
    const auto parts = archive::XlsxParts::of(zip);
    const bool has_python = parts.part_of_kind("python") || parts.part_of_kind("pythonscripts");
    std::set<std::string_view> features;
    std::set<std::string> seen;
    for (std::vector<std::string> waiting{""}; !waiting.empty();) {
        const auto relations = archive::relations_of(zip, waiting.back());
        waiting.pop_back();
        for (const auto& [id, kind, part] : relations) {
            if (!zip.has(part) || !seen.insert(part).second) {
                continue;
            }
            waiting.push_back(part);
            if (const auto* known = std::ranges::find(features_by_relation, kind, &ExcelFeature::sign);
                known != features_by_relation.end() && !(has_python && holds_python_results(kind))) {
                features.insert(known->name);
            } else if (kind == "table" && has_tag_with(zip, part, "tableStyleInfo", "name")) {
                features.insert("table styles");
            } else if (kind == "worksheet" && has_tag_with(zip, part, "sparkline", "")) {
                features.insert("sparklines");
            }
        }
    }
    return features;
}

} // namespace

std::vector<std::string> dropped_parts(const std::filesystem::path& original, const std::filesystem::path& draft) {
    const auto before = excel_features_in(original);
    const auto after = before.empty() ? before : excel_features_in(draft);
    std::vector<std::string> dropped;
    for (const auto feature : before) {
        if (!after.contains(feature)) {
            dropped.emplace_back(feature);
        }
    }
    return dropped;
}

} // namespace pyforcalc::chat
