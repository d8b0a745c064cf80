#include "office/sheets/new_rows.hpp"

#include "office/scoped.hpp"
#include "office/sheets/obstacles.hpp"

#include <com/sun/star/beans/XPropertyState.hpp>
#include <com/sun/star/sheet/CellFlags.hpp>
#include <com/sun/star/sheet/XCellSeries.hpp>
#include <com/sun/star/sheet/XSheetOperation.hpp>
#include <com/sun/star/util/NumberFormat.hpp>
#include <com/sun/star/util/XNumberFormatsSupplier.hpp>
#include <com/sun/star/util/XProtectable.hpp>

#include <algorithm>

namespace pyforcalc::calc {
namespace {

Block row_above(const Block& block) {
    return {.first = {.sheet = block.first.sheet, .row = block.first.row - 1, .column = block.first.column},
            .columns = block.columns};
}

// Whether both show dates or times, or both logicals.
bool show_one_type(const Document& document, std::int32_t key, std::int32_t other_key) {
    namespace types = css::util::NumberFormat;
    const auto formats = as<css::util::XNumberFormatsSupplier>(document.model())->getNumberFormats();
    const auto type_of = [&](std::int32_t format) {
        return formats->getByKey(format)->getPropertyValue("Type").get<sal_Int16>();
    };
    return (type_of(key) & type_of(other_key) & (types::DATETIME | types::LOGICAL)) != 0;
}

// By now the new cells have the formats that we give to dates and logicals.
std::int32_t number_format_for(const Document& document, Formats& formats, std::int32_t own, std::int32_t above) {
    const auto kind = formats.format_of(own);
    const bool follows = formats.format_of(above) == engine::Format::users && kind != engine::Format::users &&
                         (kind == engine::Format::general || show_one_type(document, own, above));
    return follows ? above : own;
}

// A cell with a style of its own was formatted as a whole.
Look look_for(const Document& document, Formats& formats, const Look& own, const Look& above) {
    if (!has_default_style(own) && own.style != above.style) {
        return own;
    }
    Look look{.style = above.style,
              .own = own.own,
              .number_format = number_format_for(document, formats, own.number_format, above.number_format)};
    look.own.insert(above.own.begin(), above.own.end());
    return look;
}

bool has_property(const Document& document, const Block& block, const OUString& name) {
    return as<css::beans::XPropertyState>(document.range(block))->getPropertyState(name) !=
           css::beans::PropertyState_DEFAULT_VALUE;
}

// The rows at the end of a column that have nothing which filling would wipe out.
Block free_end_of(const Document& document, Block column) {
    const auto end = column.first.row + column.rows;
    auto first_free = column.first.row;
    for (const auto& alike : looks_in(document, column)) {
        const Block sample{.first = alike.blocks.front().first};
        if (has_property(document, sample, "ConditionalFormat") || has_property(document, sample, "Validation")) {
            for (const auto& block : alike.blocks) {
                first_free = std::max(first_free, block.first.row + block.rows);
            }
        }
    }
    column.first.row = first_free;
    column.rows = end - first_free;
    return column;
}

// To fit the rows' heights, Calc would compute the formulas in them.
void without_fitting_rows(const Document& document, const std::function<void()>& edit) {
    const OUString fits_rows("IsAdjustHeightEnabled");
    if (!document.model()->getPropertyValue(fits_rows).get<bool>()) {
        edit();
        return;
    }
    document.model()->setPropertyValue(fits_rows, Any(false));
    const AtExit restore([&] { document.model()->setPropertyValue(fits_rows, Any(true)); });
    edit();
}

// Calc has no call that changes only which cells a conditional format covers.
void keeping_looks(const Document& document, const Block& block, const std::function<void()>& edit) {
    const auto kept = looks_in(document, block);
    document.without_undo(edit);
    for (const auto& now : looks_in(document, block)) {
        for (const auto& then : kept) {
            LookChange change{.blocks = {}, .before = now.look, .after = then.look};
            for (const auto& part : now.look != then.look ? std::span(now.blocks) : std::span<const Block>()) {
                for (const auto& other : then.blocks) {
                    if (const auto shared = part.overlap(other)) {
                        change.blocks.push_back(*shared);
                    }
                }
            }
            if (!change.blocks.empty()) {
                change_look(document, change);
            }
        }
    }
}

} // namespace

std::vector<LookChange> looks_for_new_rows(const Document& document, Formats& formats, const Block& rows) {
    const auto last_row = row_above(rows);
    const auto is_users = [](const engine::FormatPart& part) { return part.format == engine::Format::users; };
    if (!has_more_than_number_formats(document, last_row) &&
        std::ranges::none_of(formats.parts_of(last_row), is_users)) {
        return {};
    }
    std::vector<LookChange> changes;
    for (const auto& above : looks_in(document, last_row)) {
        for (const auto& cells : above.blocks) {
            Block below{.first = cells.first, .rows = rows.rows, .columns = cells.columns};
            ++below.first.row;
            for (auto& [own, blocks] : looks_in(document, below)) {
                if (auto look = look_for(document, formats, own, above.look); look != own) {
                    changes.push_back({.blocks = std::move(blocks), .before = own, .after = std::move(look)});
                }
            }
        }
    }
    return changes;
}

std::vector<Block> rows_lacking_conditions(const Document& document, const Block& rows) {
    std::vector<Block> blocks;
    if (!has_property(document, row_above(rows), "ConditionalFormat") ||
        as<css::util::XProtectable>(document.sheet(rows.first.sheet))->isProtected() != 0) {
        return blocks;
    }
    for (Block column{.first = rows.first, .rows = rows.rows}; rows.contains(column.first); ++column.first.column) {
        if (!has_property(document, row_above(column), "ConditionalFormat")) {
            continue;
        }
        const auto free = free_end_of(document, column);
        if (free.rows == 0 || !has_property(document, row_above(free), "ConditionalFormat")) {
            continue;
        }
        if (!blocks.empty() && blocks.back().rows == free.rows &&
            blocks.back().last().column + 1 == free.first.column) {
            ++blocks.back().columns;
        } else {
            blocks.push_back(free);
        }
    }
    return blocks;
}

void extend_conditions(const Document& document, const Block& formula, const std::vector<Block>& blocks) {
    without_fitting_rows(document, [&] {
        document.without_undo([&] {
            as<css::sheet::XSheetOperation>(document.range(formula))->clearContents(css::sheet::CellFlags::FORMULA);
        });
        for (const auto& block : blocks) {
            auto filled = row_above(block);
            filled.rows += block.rows;
            if (!first_filled(document, {filled})) {
                keeping_looks(document, block, [&] {
                    as<css::sheet::XCellSeries>(document.range(filled))
                        ->fillAuto(css::sheet::FillDirection_TO_BOTTOM, 1);
                });
            }
        }
    });
}

void remove_conditions(const Document& document, const Block& block) {
    keeping_looks(document, block, [&] {
        as<css::sheet::XSheetOperation>(document.range(block))
            ->clearContents(css::sheet::CellFlags::HARDATTR | css::sheet::CellFlags::STYLES);
    });
}

} // namespace pyforcalc::calc
