#include "ui/spills/copy.hpp"

#include "office/cell_ranges.hpp"
#include "office/scoped.hpp"
#include "ui/selection.hpp"

#include <com/sun/star/frame/Desktop.hpp>
#include <com/sun/star/lang/Locale.hpp>
#include <com/sun/star/sheet/XCellRangeData.hpp>
#include <com/sun/star/table/XColumnRowRange.hpp>
#include <com/sun/star/util/XCloseable.hpp>
#include <com/sun/star/util/XNumberFormatsSupplier.hpp>

#include <algorithm>

namespace pyforcalc::ui {
namespace {

// The block's runs of rows that no filter hides, as far as the sheet is in use. Calc's own Copy skips the others too.
std::vector<Block> rows_to_copy(const calc::Document& document, Block block) {
    const auto used = document.used_block(block.first.sheet);
    block.rows = std::clamp(used.rows - block.first.row, 1, block.rows);
    block.columns = std::clamp(used.columns - block.first.column, 1, block.columns);
    const auto rows = as<css::table::XColumnRowRange>(document.range(block))->getRows();
    std::vector<Block> runs;
    for (std::int32_t index = 0; index < block.rows; ++index) {
        if (as<css::beans::XPropertySet>(rows->getByIndex(index))->getPropertyValue("IsFiltered").get<bool>()) {
            continue;
        }
        auto row = block;
        row.first.row += index;
        row.rows = 1;
        if (!runs.empty() && runs.back().last().row + 1 == row.first.row) {
            ++runs.back().rows;
        } else {
            runs.push_back(row);
        }
    }
    return runs;
}

// A format's key means something only in its own document.
sal_Int32 same_format_in(const calc::Document& target, const calc::Document& source, std::int32_t key) {
    const auto format = as<css::util::XNumberFormatsSupplier>(source.model())->getNumberFormats()->getByKey(key);
    const auto code = format->getPropertyValue("FormatString").get<OUString>();
    const auto locale = format->getPropertyValue("Locale").get<css::lang::Locale>();
    const auto formats = as<css::util::XNumberFormatsSupplier>(target.model())->getNumberFormats();
    const auto known = formats->queryKey(code, locale, 0);
    return known >= 0 ? known : formats->addNew(code, locale);
}

// Puts the block's values and number formats into the first columns of `target`, from row `top` down.
void transfer_values(const calc::Document& source, const Block& block, const calc::Document& target, std::int32_t top) {
    const auto cells = target.range({.first = {.row = top}, .rows = block.rows, .columns = block.columns});
    // An error is read as no value, which is written as #N/A.
    as<css::sheet::XCellRangeData>(cells)->setDataArray(
        as<css::sheet::XCellRangeData>(source.range(block))->getDataArray());
    calc::for_each_number_format(source.range(block), [&](std::int32_t key, const auto& areas) {
        if (calc::is_general(key)) {
            return;
        }
        const Any format(same_format_in(target, source, key));
        for (const auto& area : areas) {
            const auto part =
                cells->getCellRangeByPosition(area.StartColumn - block.first.column, area.StartRow - block.first.row,
                                              area.EndColumn - block.first.column, area.EndRow - block.first.row);
            as<css::beans::XPropertySet>(part)->setPropertyValue("NumberFormat", format);
        }
    });
}

// Only Calc can put cells on the clipboard as cells, and only from a sheet. So the values go through a hidden workbook.
void copy_values(const View& view, const Block& selection) {
    const auto source = view.document();
    const auto runs = rows_to_copy(source, selection);
    if (runs.empty()) {
        return;
    }
    css::beans::PropertyValue hidden;
    hidden.Name = "Hidden";
    hidden.Value <<= true;
    const auto model =
        as<css::frame::XModel>(css::frame::Desktop::create(view.context)
                                   ->loadComponentFromURL("private:factory/scalc", "_blank", 0, {&hidden, 1}));
    const calc::AtExit close([&] { as<css::util::XCloseable>(model)->close(1); });
    const View scratch{.context = view.context, .frame = model->getCurrentController()->getFrame()};
    const auto target = scratch.document();
    target.model()->setPropertyValue("NullDate", source.model()->getPropertyValue("NullDate"));
    Block filled{.first = {}, .rows = 0, .columns = runs.front().columns};
    for (const auto& run : runs) {
        transfer_values(source, run, target, filled.rows);
        filled.rows += run.rows;
    }
    // Blanks that the user selected are pasted too, unless they go on to the sheet's end.
    const auto sheet = source.whole_sheet(selection.first.sheet);
    const auto used = source.used_block(selection.first.sheet);
    filled.rows += selection.rows < sheet.rows ? std::max(0, selection.last().row - used.last().row) : 0;
    filled.columns = selection.columns < sheet.columns ? selection.columns : filled.columns;
    scratch.select(filled);
    scratch.dispatch(".uno:Copy");
}

} // namespace

SpillEdit plan_copy(const View& view) {
    const auto blocks = selected_blocks(view);
    const auto document = view.document();
    // Protection can hide values, which the API would give away.
    if (blocks.size() != 1 || is_protected(document, blocks[0].first.sheet) || is_editing(view)) {
        return {};
    }
    const auto selection = blocks[0];
    const auto arrays = arrays_across(document, selection);
    if (arrays.empty()) {
        return {};
    }
    if (const auto spill = arrays.front().block; selection == Block{.first = spill.first}) {
        return [=](const auto& command) {
            view.select(spill);
            command();
            view.select(selection);
        };
    }
    return [=](const auto& /*command*/) { copy_values(view, selection); };
}

} // namespace pyforcalc::ui
