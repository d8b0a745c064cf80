#include "excel/read/rich_values.hpp"

#include <algorithm>
#include <ranges>

namespace pyforcalc::excel {
namespace {

constexpr std::size_t most_rich_entries = 1'000'000;
constexpr std::string_view rich_value_type = "XLRICHVALUE";

template <typename Item>
const Item* item_at(const std::vector<Item>& items, std::optional<std::size_t> index) {
    return index && *index < items.size() ? &items[*index] : nullptr;
}

} // namespace

RichValues::RichValues(PartReader& reader, const archive::XlsxParts& parts) {
    const auto metadata = parts.part_of_kind("sheetmetadata");
    const auto structures = parts.part_of_kind("rdrichvaluestructure");
    const auto values = parts.part_of_kind("rdrichvalue");
    if (!metadata || !structures || !values) {
        return;
    }
    read_metadata(reader, *metadata);
    structures_ = read_records(reader, *structures);
    values_ = read_records(reader, *values);
    if (const auto images = parts.part_of_kind("richvaluerel")) {
        read_images(reader, *images);
    }
}

std::vector<RichValues::Record> RichValues::read_records(PartReader& reader, const std::string& part) {
    // Only names and numbers are of use, and those come early in a structure of Python's.
    constexpr std::size_t longest_field = 200;
    constexpr std::size_t most_fields = 16;
    std::vector<Record> records;
    std::size_t entries = 0;
    bool is_in_field = false;
    const auto on_start = [&](const archive::XmlTag& tag) {
        const auto name = tag.name();
        is_in_field = (name == "k" || name == "v") && !records.empty() && records.back().fields.size() < most_fields;
        if (is_in_field) {
            records.back().fields.emplace_back(tag["n"].substr(0, longest_field));
        } else if (name == "s" || name == "rv") {
            records.push_back({.head = std::string(tag[name == "s" ? "t" : "s"].substr(0, longest_field))});
        }
        check_count(++entries, 2 * most_rich_entries, part, "entries");
    };
    const auto on_text = [&](std::string_view piece) {
        if (is_in_field) {
            auto& field = records.back().fields.back();
            field += piece.substr(0, longest_field - field.size());
        }
    };
    reader.read_xml(
        part, {.on_start = on_start, .on_end = [&](std::string_view) { is_in_field = false; }, .on_text = on_text});
    return records;
}

void RichValues::read_metadata(PartReader& reader, const std::string& part) {
    std::size_t types = 0;
    std::optional<std::size_t> rich_type;
    std::vector<std::optional<std::size_t>>* list = nullptr;
    const auto on_start = [&](const archive::XmlTag& tag) {
        const auto name = tag.name();
        if (name == "metadataType") {
            ++types;
            rich_type = tag["name"] == rich_value_type ? types : rich_type;
        } else if (name == "futureMetadata" || name == "cellMetadata") {
            list = tag["name"] == rich_value_type ? &values_by_block_ : nullptr;
        } else if (name == "valueMetadata") {
            list = &blocks_by_number_;
        } else if (list != nullptr && name == "bk") {
            list->emplace_back();
            check_count(list->size(), most_rich_entries, part, "entries");
        } else if (list != nullptr && !list->empty() &&
                   (name == "rvb" || (name == "rc" && index_in(tag["t"]) == rich_type))) {
            list->back() = index_in(tag[name == "rc" ? "v" : "i"]);
        }
    };
    reader.read_xml(part, {.on_start = on_start});
}

void RichValues::read_images(PartReader& reader, const std::string& part) {
    for (auto& relation : archive::relations_of(reader.zip(), part)) {
        image_parts_.emplace(std::move(relation.id), std::move(relation.part));
    }
    const auto on_start = [&](const archive::XmlTag& tag) {
        if (tag.name() == "rel") {
            image_ids_.emplace_back(tag["id"]);
            check_count(image_ids_.size(), most_rich_entries, part, "pictures");
        }
    };
    reader.read_xml(part, {.on_start = on_start});
}

const RichValues::Record* RichValues::structure_of(std::optional<std::size_t> value) const {
    const auto* record = item_at(values_, value);
    return record != nullptr ? item_at(structures_, index_in(record->head)) : nullptr;
}

std::string_view RichValues::field_of(std::optional<std::size_t> value, std::string_view key) const {
    const auto* structure = structure_of(value);
    if (!value || structure == nullptr) {
        return {};
    }
    const auto found = std::ranges::find(structure->fields, key);
    const auto* field =
        found != structure->fields.end()
            ? item_at(values_[*value].fields, static_cast<std::size_t>(found - structure->fields.begin()))
            : nullptr;
    return field != nullptr ? *field : std::string_view();
}

std::string RichValues::image_of(std::optional<std::size_t> value) const {
    constexpr std::size_t longest_part_name = 1024;
    const auto* id = item_at(image_ids_, index_in(field_of(value, "_rvRel:LocalImageIdentifier")));
    const auto part = id != nullptr ? image_parts_.find(*id) : image_parts_.end();
    return part != image_parts_.end() ? part->second.substr(0, longest_part_name) : "";
}

RichValue RichValues::at(std::size_t number) const {
    using enum RichValue::Kind;
    constexpr std::string_view python_error = "18";
    const auto* block = item_at(blocks_by_number_, number - 1);
    const auto* value = block != nullptr ? item_at(values_by_block_, *block) : nullptr;
    const auto* structure = value != nullptr ? structure_of(*value) : nullptr;
    if (structure == nullptr) {
        return {};
    }
    if (structure->head == "_python") {
        return {.kind = object,
                .name = archive::unescaped(field_of(*value, "Python_typeName")),
                .image_part = image_of(index_in(field_of(index_in(field_of(*value, "preview")), "image")))};
    }
    if (structure->head == "_error" && field_of(*value, "errorType") == python_error) {
        return {.kind = exception, .name = archive::unescaped(field_of(*value, "errorName"))};
    }
    return structure->head == "_localImage" ? RichValue{.kind = picture, .image_part = image_of(*value)} : RichValue{};
}

} // namespace pyforcalc::excel
