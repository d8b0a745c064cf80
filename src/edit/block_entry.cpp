#include "edit/block_entry.hpp"

#include "edit/entry_formats.hpp"
#include "files/unattended.hpp"
#include "office/cell_ranges.hpp"
#include "office/scoped.hpp"
#include "office/sheets/obstacles.hpp"
#include "office/strings.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/document/XUndoAction.hpp>
#include <com/sun/star/frame/XStorable.hpp>
#include <com/sun/star/sheet/CellFlags.hpp>
#include <com/sun/star/sheet/XCalculatable.hpp>
#include <com/sun/star/sheet/XCellRangeData.hpp>
#include <com/sun/star/sheet/XFormulaTokens.hpp>
#include <com/sun/star/sheet/XSheetOperation.hpp>
#include <com/sun/star/text/XTextRange.hpp>
#include <com/sun/star/util/XMergeable.hpp>
#include <cppuhelper/implbase1.hxx>

#include <algorithm>
#include <set>

namespace pyforcalc::calc {
namespace {

// An array that reaches outside the block has a cell on one of its sides.
std::optional<Block> array_cut_by(const Document& document, const Block& block) {
    const auto& first = block.first;
    const auto last = block.last();
    for (const auto& side : {Block{first, 1, block.columns}, Block{first, block.rows, 1},
                             Block{{first.sheet, last.row, first.column}, 1, block.columns},
                             Block{{first.sheet, first.row, last.column}, block.rows, 1}}) {
        const auto along = side.rows > 1 ? &Position::row : &Position::column;
        for (const auto& area : formula_areas(document.range(side))) {
            for (auto position = area.first; area.contains(position) && side.contains(position); ++(position.*along)) {
                const auto formula = document.formula_at(position);
                const auto filled = formula ? formula->block : Block{.first = position};
                if (!block.covers(filled)) {
                    return filled;
                }
                position.*along = filled.last().*along;
            }
        }
    }
    return std::nullopt;
}

bool is_top_of_merged_cells(const Document& document, const Block& block) {
    return block == Block{.first = block.first} && as<css::util::XMergeable>(document.range(block))->getIsMerged() != 0;
}

void clear_cells(const Document& document, const Block& block) {
    namespace flags = css::sheet::CellFlags;
    as<css::sheet::XSheetOperation>(document.range(block))
        ->clearContents(flags::VALUE | flags::DATETIME | flags::STRING | flags::FORMULA);
}

std::set<std::int32_t> rows_with_comments(const Document& document, const Block& block) {
    std::set<std::int32_t> rows;
    for (const auto& area : areas_holding(document.range(block), css::sheet::CellFlags::ANNOTATION)) {
        for (auto row = std::max(area.first.row, block.first.row); row <= std::min(area.last().row, block.last().row);
             ++row) {
            rows.insert(row - block.first.row);
        }
    }
    return rows;
}

void put_cell(const Reference<css::table::XCell>& cell, const Any& content) {
    if (double number = 0; content >>= number) {
        cell->setValue(number);
    } else if (Sequence<css::sheet::FormulaToken> tokens; content >>= tokens) {
        as<css::sheet::XFormulaTokens>(cell)->setTokens(tokens);
    } else if (const auto text = content.get<OUString>(); !text.isEmpty()) {
        as<css::text::XTextRange>(cell)->setString(text);
    }
}

Position cell_in(const Block& block, std::int32_t row, std::int32_t column) {
    return {.sheet = block.first.sheet, .row = block.first.row + row, .column = block.first.column + column};
}

bool has_formula_in_row(const BlockEntry& entry, std::int32_t row) {
    const auto columns = static_cast<std::size_t>(entry.block.columns);
    return std::ranges::count(std::span(entry.kinds).subspan(row * columns, columns), EntryKind::formula) > 0;
}

// setDataArray deletes comments, so it gets only the rows between those that have one. Each formula costs Calc as much
// as the run of like formulas above it is long, so they go in bands, from the bottom up.
void put_plain_rows(const Document& document, const BlockEntry& entry, const std::set<std::int32_t>& commented) {
    constexpr std::int32_t formulas_in_band = 250;
    for (auto end = entry.block.rows; end > 0;) {
        auto start = end;
        for (std::int32_t count = 0; start > 0 && !commented.contains(start - 1) && count < formulas_in_band; --start) {
            count += has_formula_in_row(entry, start - 1) ? 1 : 0;
        }
        if (start < end) {
            const Block band{
                .first = cell_in(entry.block, start, 0), .rows = end - start, .columns = entry.block.columns};
            as<css::sheet::XCellRangeData>(document.range(band))
                ->setDataArray(AnyRows(&entry.contents[start], band.rows));
        }
        end = std::min(start, end - 1);
    }
}

// Leaves no Undo step: undoing an entry in an empty cell, Calc deletes its comment.
void put_other_cells(const Document& document, const BlockEntry& entry, const std::set<std::int32_t>& rows) {
    for (const auto row : rows) {
        for (std::int32_t column = 0; column < entry.block.columns; ++column) {
            document.without_undo(
                [&] { put_cell(document.cell(cell_in(entry.block, row, column)), entry.contents[row][column]); });
        }
    }
    for (const auto& [position, error] : entry.errors) {
        document.enter({.block = {.first = position}, .text = u"=" + to_utf16(from_utf8(codec::error_name(error)))});
    }
}

// Undoing setDataArray, Calc empties no cell, and leaves the formats that text and formulas brought with them. This
// does both, just before the old contents come back.
class EntryUndoAction : public cppu::WeakImplHelper1<css::document::XUndoAction> {
public:
    EntryUndoAction(const Document& document, const BlockEntry& entry, std::set<std::int32_t> other_rows)
        : document_(document), entry_(entry), other_rows_(std::move(other_rows)),
          other_formats_(formats_in(document, entry.block)) {}

    OUString SAL_CALL getTitle() override { return {}; }

    void SAL_CALL undo() override {
        contain([&] { document_.without_undo([&] { clear_cells(document_, entry_.block); }); });
        contain([&] { swap_formats(); });
    }

    void SAL_CALL redo() override {
        contain([&] { swap_formats(); });
        contain([&] { put_other_cells(document_, entry_, other_rows_); });
    }

private:
    void swap_formats() {
        auto present = formats_in(document_, entry_.block);
        for (const auto& [key, areas] : other_formats_) {
            if (!present.contains(key) || present.at(key) != areas) {
                document_.set_number_format(areas, key);
            }
        }
        other_formats_ = std::move(present);
    }

    Document document_;
    BlockEntry entry_;
    std::set<std::int32_t> other_rows_;
    FormatAreas other_formats_;
};

// Clearing nothing fits the rows, except those that the user has sized or hidden.
void fit_row_heights(const Document& document, const Block& block) {
    document.without_undo([&] { as<css::sheet::XSheetOperation>(document.range(block))->clearContents(0); });
}

} // namespace

// Fitting a row's height reads its cells. With AutoCalculate off, an array's cell that is read before the first one
// takes the old value, and keeps it. So the heights must wait too.
void without_autocalculate(const Document& document, const std::function<void()>& work) {
    const OUString fits_heights("IsAdjustHeightEnabled");
    const AtExit resume_fitting([&, before = document.model()->getPropertyValue(fits_heights)] {
        document.model()->setPropertyValue(fits_heights, before);
    });
    document.model()->setPropertyValue(fits_heights, Any(false));
    const AtExit restore([&, was_on = document.calculates_automatically()] { document.set_autocalculate(was_on); });
    document.set_autocalculate(false);
    work();
}

void put_entry(const Reference<XComponentContext>& context, const Document& document, const BlockEntry& entry,
               const std::function<void()>& after_formats) {
    clear_cells(document, entry.block);
    const auto commented = rows_with_comments(document, entry.block);
    document.undo_manager()->addUndoAction(new EntryUndoAction(document, entry, commented));
    format_for_entry(context, document, entry);
    after_formats();
    put_plain_rows(document, entry, commented);
    put_other_cells(document, entry, commented);
}

void compute_entered(Workbook& workbook, std::span<const Block> blocks) {
    workbook.engine().with_autocalculate([&] {
        for (const auto& block : blocks) {
            fit_row_heights(workbook.document(), block);
            workbook.document().compute_outdated(block);
        }
    });
}

void check_editable(const Document& document, const Block& block) {
    const auto name = [&](const Position& position) { return document.name_of({.first = position}); };
    if (as<css::frame::XStorable>(document.model())->isReadonly() != 0 && !is_unattended(document.model())) {
        throw EntryRefused("the workbook is open read-only");
    }
    if (passes_edge(document, block)) {
        throw EntryRefused("it would pass the edge of the sheet");
    }
    if (const auto locked = first_protected(document, block)) {
        throw EntryRefused(name(*locked) + " is protected");
    }
    if (const auto merged = first_merged(document, block); merged && !is_top_of_merged_cells(document, block)) {
        throw EntryRefused(name(*merged) + " is merged. Of merged cells only the first can be written, alone");
    }
    if (const auto array = array_cut_by(document, block)) {
        throw EntryRefused("it would change part of the array or spill in " + document.name_of(*array) +
                           ", which can only be replaced whole");
    }
}

void enter_as_one_step(const Reference<XComponentContext>& context, Workbook& workbook, const BlockEntry& entry,
                       const OUString& title, const std::function<bool()>& is_cancelled) {
    enter_as_one_step(context, workbook, {&entry, 1}, title, [] {}, is_cancelled);
}

void enter_as_one_step(const Reference<XComponentContext>& context, Workbook& workbook,
                       std::span<const BlockEntry> entries, const OUString& title, const std::function<void()>& finish,
                       const std::function<bool()>& is_cancelled) {
    const auto& document = workbook.document();
    const auto undo = document.undo_manager();
    bool has_own_step = false;
    std::vector<ReplacedFormats> replaced;
    const auto error = error_of([&] {
        {
            undo->enterUndoContext(title);
            const AtExit leave([&] { undo->leaveUndoContext(); });
            without_autocalculate(document, [&] {
                for (const auto& entry : entries) {
                    has_own_step = undo->isLocked() == 0;
                    replaced.emplace_back(context, document, entry);
                    put_entry(context, document, entry, [&] { replaced.back().take_off(); });
                }
            });
            finish();
        }
        std::vector<Block> blocks(entries.size());
        std::ranges::transform(entries, blocks.begin(), &BlockEntry::block);
        compute_entered(workbook, blocks);
        std::ranges::for_each(replaced, &ReplacedFormats::put_back_those_that_fit);
        for (const auto& block : blocks) {
            widen_for_dates(context, document, block);
        }
        workbook.settle_unless_slow();
        if (is_cancelled()) {
            throw EntryRefused("it was cancelled");
        }
    });
    if (!error) {
        return;
    }
    if (!has_own_step || undo->isUndoPossible() == 0 || undo->getCurrentUndoActionTitle() != title) {
        throw std::runtime_error("The edit failed (" + *error + ") and Undo is off, so the cells may have changed.");
    }
    // Cancelled Python would leave errors in the formulas that read these cells.
    without_autocalculate(document, [&] { undo->undo(); });
    undo->clearRedo();
    throw EntryRefused(*error);
}

} // namespace pyforcalc::calc
