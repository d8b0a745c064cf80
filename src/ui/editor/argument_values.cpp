#include "ui/editor/argument_values.hpp"

#include "edit/block_entry.hpp"
#include "formula/argument_text.hpp"
#include "office/quiet_edit.hpp"
#include "office/scoped.hpp"
#include "ui/editor/references.hpp"

#include <com/sun/star/beans/XPropertyState.hpp>
#include <com/sun/star/sheet/CellFlags.hpp>
#include <com/sun/star/sheet/XCellRangeData.hpp>
#include <com/sun/star/sheet/XSheetOperation.hpp>

#include <algorithm>

namespace pyforcalc::ui::editor {
namespace {

// A formula's result brings its number format along.
void restore_formats(const calc::Document& document, const std::vector<std::pair<calc::Block, std::int32_t>>& formats) {
    for (const auto& [block, key] : formats) {
        if (key == 0) {
            const auto cells = as<css::beans::XPropertyState>(document.range(block));
            document.without_undo([&] { cells->setPropertyToDefault("NumberFormat"); });
        }
    }
}

} // namespace

calc::TrialArgument ArgumentValues::of(std::u16string_view argument) {
    if (const auto inside = calc::inside_typed(argument)) {
        if (const auto block = block_meant_by(document_, *inside, formula_)) {
            return *block;
        }
    }
    return plain(argument);
}

Any ArgumentValues::plain(std::u16string_view argument) {
    argument = calc::without_spaces(argument);
    if (argument.empty()) {
        return {};
    }
    if (const auto text = calc::literal_of(argument)) {
        return Any(from_utf16(*text));
    }
    if (const auto number = calc::number_in<double>(to_utf8(from_utf16(argument))); number && std::isfinite(*number)) {
        return Any(*number);
    }
    if (const auto block = block_meant_by(document_, argument, formula_)) {
        return read(*block, argument.find(u':') != std::u16string_view::npos);
    }
    const auto extent = [&](std::u16string_view function) {
        double count = 1;
        compute(u"IFERROR(" + std::u16string(function).append(u"(").append(argument).append(u");1)")) >>= count;
        return static_cast<std::int32_t>(std::clamp(count, 1.0, 1e9));
    };
    return compute(std::u16string(argument), extent(u"ROWS"), extent(u"COLUMNS"));
}

Any ArgumentValues::read(const calc::Block& block, bool is_range) const {
    const auto cells = static_cast<std::uint64_t>(block.rows) * block.columns;
    kernel::check_cells_in(cells, limits_);
    const auto rows = as<css::sheet::XCellRangeData>(document_.range(block))->getDataArray();
    for (const auto& row : items(rows)) {
        if (!std::ranges::all_of(items(row), [](const Any& value) { return value.hasValue(); })) {
            throw std::runtime_error(
                "it holds an error, so Calc would not run the code. A typed range passes errors on");
        }
    }
    if (is_range || cells > 1) {
        return Any(rows);
    }
    return document_.cell(block.first)->getType() == css::table::CellContentType_EMPTY ? Any(0.0) : rows[0][0];
}

// Calc computes an expression only in a cell, so this borrows empty ones in the formula's row and leaves no trace.
Any ArgumentValues::compute(const std::u16string& expression, std::int32_t rows, std::int32_t columns) {
    calc::Block spare{.first = formula_, .rows = rows, .columns = columns};
    spare.first.column = std::max(document_.used_block(formula_.sheet).last().column, formula_.column) + 2;
    kernel::check_cells_in(static_cast<std::uint64_t>(rows) * columns, limits_);
    const auto refusal = document_.model()->getPropertyValue("RecordChanges").get<bool>()
                             ? "changes are being recorded"
                             : error_of([&] { calc::check_editable(document_, spare); });
    if (refusal) {
        throw std::runtime_error("an expression needs a spare cell for its preview, but " + *refusal);
    }
    has_used_spare_cells_ = true;
    const calc::QuietEdit quiet(document_);
    const calc::AtExit clean_up([&, formats = document_.number_formats(spare)] {
        document_.without_undo([&] {
            as<css::sheet::XSheetOperation>(document_.range(spare))->clearContents(css::sheet::CellFlags::FORMULA);
        });
        restore_formats(document_, formats);
    });
    Any value;
    engine_.with_autocalculate([&] {
        document_.enter({.block = spare, .text = u'=' + expression, .is_array = is_array_ || rows > 1 || columns > 1});
        value = read(spare, false);
    });
    return value;
}

} // namespace pyforcalc::ui::editor
