#include "edit/entry_formats.hpp"

#include "formula/formula_text.hpp"
#include "office/number_types.hpp"
#include "office/scoped.hpp"
#include "office/sheets/column_width.hpp"
#include "office/sheets/formats.hpp"
#include "office/strings.hpp"

#include <com/sun/star/table/XColumnRowRange.hpp>
#include <com/sun/star/text/XTextRange.hpp>
#include <com/sun/star/util/NumberFormat.hpp>
#include <com/sun/star/util/XNumberFormatsSupplier.hpp>

#include <algorithm>
#include <array>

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

// A cell below the last area makes that one longer.
void append_cell(std::vector<Block>& areas, const Position& cell) {
    if (!areas.empty() && areas.back().contains({.sheet = cell.sheet, .row = cell.row - 1, .column = cell.column})) {
        ++areas.back().rows;
    } else {
        areas.push_back({.first = cell});
    }
}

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
            append_cell(areas_[key], {.sheet = sheet, .row = row, .column = column});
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
};

// In 1/100 mm. Digits are about 0.6 of the font's size wide.
std::int32_t width_for_digits(const Reference<css::table::XCell>& cell) {
    constexpr double digit_width_per_point = 0.6 * 2540 / 72;
    constexpr std::int32_t margins = 100;
    const auto points = as<css::beans::XPropertySet>(cell)->getPropertyValue("CharHeight").get<float>();
    const auto length = as<css::text::XTextRange>(cell)->getString().getLength();
    return margins + static_cast<std::int32_t>(digit_width_per_point * points * length);
}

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

ReplacedFormats::ReplacedFormats(const Reference<XComponentContext>& context, const Document& document,
                                 const BlockEntry& entry)
    : context_(context), document_(document) {
    if (std::ranges::count(entry.kinds, EntryKind::formula) == 0) {
        return;
    }
    NumberTypes types(context, document.model());
    const auto& [first, rows, columns] = entry.block;
    for (const auto& [part, key] : document.number_formats(entry.block)) {
        for (std::int32_t index = 0;
             types.of_format(key) != codec::CellType::number && index < part.rows * part.columns; ++index) {
            const Position at{.sheet = first.sheet,
                              .row = part.first.row + index / part.columns,
                              .column = part.first.column + index % part.columns};
            if (entry.kinds.at(static_cast<std::size_t>(at.row - first.row) * columns + at.column - first.column) !=
                EntryKind::formula) {
                continue;
            }
            // The format of an empty cell was made for what is to come, and Python's results have formats of ours.
            const auto cell = document.cell(at);
            if (cell->getType() != css::table::CellContentType_EMPTY &&
                FormulaText::parse(view_of(cell->getFormula())).calls.empty()) {
                keys_[at] = key;
            }
        }
    }
}

void ReplacedFormats::take_off() const {
    std::vector<Block> cells;
    for (const auto& [position, key] : keys_) {
        append_cell(cells, position);
    }
    if (!cells.empty()) {
        document_.set_number_format(cells, 0);
    }
}

void ReplacedFormats::put_back_those_that_fit() const {
    NumberTypes types(context_, document_.model());
    FormatAreas areas;
    for (const auto& [position, key] : keys_) {
        const bool is_number = document_.value_at(position).getValueTypeClass() == css::uno::TypeClass_DOUBLE;
        if (!is_number || types.of_format(document_.number_format_at(position)) == types.of_format(key)) {
            append_cell(areas[key], position);
        }
    }
    for (const auto& [key, cells] : areas) {
        document_.set_number_format(cells, key);
    }
}

void widen_for_dates(const Reference<XComponentContext>& context, const Document& document, const Block& block) {
    NumberTypes types(context, document.model());
    std::map<std::int32_t, std::int32_t> needed; // by column
    for (const auto& [part, key] : document.number_formats(block)) {
        if (types.of_format(key) < codec::CellType::date) {
            continue;
        }
        for (Block column{.first = part.first, .rows = part.rows}; part.contains(column.first); ++column.first.column) {
            // Cells of one format are about as long as each other, so the first and the last stand for all.
            for (const auto& position : {column.first, column.last()}) {
                if (document.value_at(position).getValueTypeClass() == css::uno::TypeClass_DOUBLE) {
                    needed[position.column] =
                        std::max(needed[position.column], width_for_digits(document.cell(position)));
                }
            }
        }
    }
    const auto undo = document.undo_manager();
    for (const auto& [column, width] : needed) {
        const Position top{.sheet = block.first.sheet, .column = column};
        if (const auto widening = widening_to(document, top, width)) {
            const bool joins = undo->isUndoPossible() != 0;
            if (joins) {
                undo->enterHiddenUndoContext();
            }
            const AtExit leave([&] {
                if (joins) {
                    undo->leaveUndoContext();
                }
            });
            const auto columns = as<css::table::XColumnRowRange>(document.cell(top))->getColumns();
            as<css::beans::XPropertySet>(columns)->setPropertyValue("Width", Any(widening->after));
        }
    }
}

} // namespace pyforcalc::calc
