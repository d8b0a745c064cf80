#include "edit/entry_formats.hpp"

#include "office/number_types.hpp"
#include "office/sheets/formats.hpp"

#include <com/sun/star/table/XColumnRowRange.hpp>
#include <com/sun/star/util/NumberFormat.hpp>
#include <com/sun/star/util/XNumberFormatsSupplier.hpp>

#include <algorithm>
#include <array>
#include <set>

namespace pyforcalc::calc {
namespace {

struct EntryFormat {
    EntryKind kind;
    codec::CellType type;
    const char* code;
};

// Without the `;@` of a result's formats: these are the user's, and stay.
constexpr std::array<EntryFormat, 5> entry_formats{{
    {.kind = EntryKind::logical, .type = codec::CellType::logical, .code = "BOOLEAN"},
    {.kind = EntryKind::date, .type = codec::CellType::date, .code = "YYYY-MM-DD"},
    {.kind = EntryKind::datetime, .type = codec::CellType::date, .code = "YYYY-MM-DD HH:MM:SS"},
    {.kind = EntryKind::time, .type = codec::CellType::time, .code = "HH:MM:SS"},
    {.kind = EntryKind::duration, .type = codec::CellType::duration, .code = "[HH]:MM:SS"},
}};

class FormatPlan {
public:
    FormatPlan(const Reference<XComponentContext>& context, const Document& document, const BlockEntry& entry)
        : document_(document), entry_(entry), types_(context, document.model()) {
        for (const auto& [part, key] : document.number_formats(entry.block)) {
            for (Block column{.first = part.first, .rows = part.rows}; part.contains(column.first);
                 ++column.first.column) {
                plan_column(column, key);
            }
        }
    }

    void carry_out() const {
        for (const auto& [key, areas] : areas_) {
            document_.set_number_format(areas, key);
        }
        for (const auto& column : datetime_columns_) {
            if (const auto widening = widening_for_datetime(document_, column)) {
                const auto columns = as<css::table::XColumnRowRange>(document_.cell(column))->getColumns();
                as<css::beans::XPropertySet>(columns)->setPropertyValue("Width", Any(widening->after));
            }
        }
    }

private:
    void plan_column(const Block& part, std::int32_t present) {
        const auto& [first, rows, columns] = entry_.block;
        const auto [sheet, top, column] = part.first;
        for (auto row = top; row < top + part.rows; ++row) {
            const auto kind =
                entry_.kinds.at(static_cast<std::size_t>(row - first.row) * columns + column - first.column);
            const auto key = key_for(kind, present);
            if (key == present) {
                continue;
            }
            if (kind == EntryKind::datetime) {
                datetime_columns_.insert({.sheet = sheet, .column = column});
            }
            auto& areas = areas_[key];
            if (!areas.empty() && areas.back().contains({.sheet = sheet, .row = row - 1, .column = column})) {
                ++areas.back().rows;
            } else {
                areas.push_back({.first = {.sheet = sheet, .row = row, .column = column}});
            }
        }
    }

    std::int32_t key_for(EntryKind kind, std::int32_t present) {
        const auto [known, is_new] = keys_.try_emplace({kind, present});
        if (is_new) {
            known->second = choose_key(
                kind, is_general(present) || formats_.format_of(present) == engine::Format::users ? present : 0);
        }
        return known->second;
    }

    std::int32_t choose_key(EntryKind kind, std::int32_t present) {
        if (const auto* format = std::ranges::find(entry_formats, kind, &EntryFormat::kind);
            format != entry_formats.end()) {
            return types_.of_format(present) == format->type ? present : add_format(document_, format->code);
        }
        if (kind == EntryKind::number && types_.of_format(present) != codec::CellType::number) {
            return 0;
        }
        return (kind == EntryKind::number || kind == EntryKind::formula) && is_for_text(present) ? 0 : present;
    }

    [[nodiscard]] bool is_for_text(std::int32_t key) const {
        const auto format = as<css::util::XNumberFormatsSupplier>(document_.model())->getNumberFormats()->getByKey(key);
        return (format->getPropertyValue("Type").get<sal_Int16>() & css::util::NumberFormat::TEXT) != 0;
    }

    const Document& document_;
    const BlockEntry& entry_;
    NumberTypes types_;
    Formats formats_{document_};
    std::map<std::pair<EntryKind, std::int32_t>, std::int32_t> keys_;
    FormatAreas areas_;
    std::set<Position> datetime_columns_;
};

} // namespace

FormatAreas formats_in(const Document& document, const Block& block) {
    FormatAreas areas;
    for (const auto& [part, key] : document.number_formats(block)) {
        areas[key].push_back(part);
    }
    return areas;
}

void format_for_entry(const Reference<XComponentContext>& context, const Document& document, const BlockEntry& entry) {
    FormatPlan(context, document, entry).carry_out();
}

} // namespace pyforcalc::calc
