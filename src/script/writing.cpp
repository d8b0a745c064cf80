#include "script/operations.hpp"

#include "codec/egress.hpp"
#include "edit/block_entry.hpp"
#include "formula/array_use.hpp"
#include "formula/functions.hpp"
#include "formula/literals.hpp"
#include "office/cell_ranges.hpp"
#include "office/sheets/obstacles.hpp"

#include <com/sun/star/sheet/CellFlags.hpp>
#include <com/sun/star/sheet/XArrayFormulaTokens.hpp>
#include <com/sun/star/sheet/XCellRangeMovement.hpp>
#include <com/sun/star/sheet/XCellRangesQuery.hpp>
#include <com/sun/star/sheet/XSheetCellRanges.hpp>
#include <com/sun/star/sheet/XSheetOperation.hpp>
#include <com/sun/star/table/XColumnRowRange.hpp>

#include <algorithm>

namespace pyforcalc::script {
namespace {

namespace flags = css::sheet::CellFlags;
constexpr sal_Int32 all_contents = flags::VALUE | flags::DATETIME | flags::STRING | flags::FORMULA;

void check_writable(const Document& document, const Block& block) {
    try {
        check_editable(document, block);
    } catch (const EntryRefused& refusal) {
        throw std::runtime_error(document.name_of(block) + " can't be written: " + refusal.what());
    }
}

// The first cell of a spill or an array stands for all of it.
Block with_its_array(const Document& document, const Block& block) {
    const auto formula = block == Block{.first = block.first} ? document.formula_at(block.first) : std::nullopt;
    return formula && formula->block.first == block.first ? formula->block : block;
}

void begin_overwriting(const Operation& operation, const std::string& what, const Block& block) {
    const auto whole = with_its_array(operation.document(), block);
    check_writable(operation.document(), whole);
    operation.step.begin_change_of(whole);
    operation.step.left_behind().note_change(operation.document(), whole);
    operation.step.journal().note(operation.document(), what, block);
    operation.step.journal().note_overwriting(operation.document(), whole);
}

BlockEntry blank_entry(const Block& block) {
    Sequence<Any> row(block.columns);
    std::fill_n(row.getArray(), block.columns, Any(OUString()));
    BlockEntry entry{.block = block, .contents = AnyRows(block.rows)};
    std::fill_n(entry.contents.getArray(), block.rows, row);
    entry.kinds.resize(static_cast<std::size_t>(block.rows) * block.columns, EntryKind::blank);
    return entry;
}

void enter(const Operation& operation, const std::string& what, const BlockEntry& entry) {
    begin_overwriting(operation, what, entry.block);
    if (const auto whole = with_its_array(operation.document(), entry.block); whole != entry.block) {
        operation.step.enter(blank_entry(whole));
    }
    operation.step.enter(entry);
}

Block block_within_limit(const Operation& operation) {
    const auto block = operation.block();
    const auto limit = operation.trial.settings().limits.cells_out;
    if (static_cast<std::uint64_t>(block.rows) * block.columns > limit) {
        throw std::runtime_error("The range has more than " + std::to_string(limit) + " cells, the limit on results");
    }
    return block;
}

EntryKind entry_kind_of(const codec::Cell& cell) {
    switch (cell.type) {
    case codec::CellType::blank:
        return EntryKind::blank;
    case codec::CellType::text:
        return EntryKind::text;
    case codec::CellType::error:
        return EntryKind::formula;
    case codec::CellType::logical:
        return EntryKind::logical;
    case codec::CellType::date:
        return EntryKind::date;
    case codec::CellType::time:
        return EntryKind::time;
    case codec::CellType::duration:
        return EntryKind::duration;
    default:
        return EntryKind::number;
    }
}

class EntryBuilder {
public:
    EntryBuilder(const Operation& operation, const Block& block)
        : operation_(operation), takes_formulas_(operation.flag("formulas")),
          entry_{.block = block, .contents = AnyRows(block.rows)} {
        entry_.kinds.reserve(static_cast<std::size_t>(block.rows) * block.columns);
    }

    // In row order.
    void add(std::uint32_t row, std::uint32_t column, const codec::Cell& cell) {
        if (column == 0) {
            auto& cells = entry_.contents.getArray()[row];
            cells.realloc(entry_.block.columns);
            row_ = cells.getArray();
        }
        const Position position{.sheet = entry_.block.first.sheet,
                                .row = entry_.block.first.row + static_cast<std::int32_t>(row),
                                .column = entry_.block.first.column + static_cast<std::int32_t>(column)};
        auto kind = entry_kind_of(cell);
        if (cell.is_numeric()) {
            row_[column] <<= cell.number;
            if (kind == EntryKind::date && codec::shown_kind(operation_.data, row, column) == codec::Kind::datetime) {
                kind = EntryKind::datetime;
            }
        } else if (takes_formulas_ && cell.text.starts_with(u'=')) {
            row_[column] <<= tokens_of_formula(cell.text, position);
            kind = EntryKind::formula;
        } else {
            row_[column] <<= from_utf16(cell.text);
            has_text_like_formula_ |= takes_formulas_ ? cell.text.ends_with(u')') : cell.text.starts_with(u'=');
            if (cell.type == codec::CellType::error) {
                entry_.errors.emplace_back(position, cell.error);
            }
        }
        entry_.kinds.push_back(kind);
    }

    // A formula's tokens are relative to their cell, so the same ones fill a block as Calc's own fill does.
    void repeat_first() {
        const auto& block = entry_.block;
        std::fill_n(row_, block.columns, Any(row_[0]));
        std::fill_n(entry_.contents.getArray(), block.rows, Sequence<Any>(entry_.contents[0]));
        entry_.kinds.resize(static_cast<std::size_t>(block.rows) * block.columns, entry_.kinds.front());
        for (std::size_t index = 1; index < entry_.kinds.size() && !entry_.errors.empty(); ++index) {
            auto error = entry_.errors.front();
            error.first.row += static_cast<std::int32_t>(index / block.columns);
            error.first.column += static_cast<std::int32_t>(index % block.columns);
            entry_.errors.push_back(error);
        }
    }

    void enter_all() const {
        if (has_text_like_formula_) {
            operation_.step.add_note(
                takes_formulas_ ? "Strings that don't start with = were written as text."
                                : "Strings that start with = were written as text. For a formula, set .formula.");
        }
        enter(operation_, takes_formulas_ ? "formulas" : "values", entry_);
    }

private:
    Sequence<css::sheet::FormulaToken> tokens_of_formula(std::u16string_view formula, const Position& position) const {
        if (seems_to_need_array(formula)) {
            operation_.step.add_note("A formula seems to compute with whole ranges, as in SUM(A1:A9*B1:B9), where Calc "
                                     "takes just one cell of each. If so, set .formula_array.");
        }
        return operation_.step.parse(formula, position).tokens;
    }

    const Operation& operation_;
    bool takes_formulas_;
    BlockEntry entry_;
    Any* row_ = nullptr;
    bool has_text_like_formula_ = false;
};

Json write_cells(const Operation& operation) {
    const auto block = block_within_limit(operation);
    const auto shape = codec::shown_shape(operation.data);
    const bool fits = std::cmp_equal(shape.rows, block.rows) && std::cmp_equal(shape.columns, block.columns);
    if (std::holds_alternative<codec::Image>(operation.data) || (!fits && shape.cells() != 1)) {
        throw std::invalid_argument("Expected one value, or as many as the range has cells");
    }
    EntryBuilder builder(operation, block);
    codec::for_each_shown(operation.data,
                          [&](auto row, auto column, const auto& cell) { builder.add(row, column, cell); });
    if (!fits) {
        builder.repeat_first();
    }
    builder.enter_all();
    return {};
}

Json write_python_cell(const Operation& operation) {
    auto entry = blank_entry({.first = operation.block().first});
    const auto formula = u'=' + std::u16string(own::cell.api_name) + u'(' + as_string(view_of(operation.text("code"))) +
                         (operation.flag("is_object") ? u";1)" : u")");
    entry.contents.getArray()[0].getArray()[0] <<= operation.step.parse(formula, entry.block.first).tokens;
    entry.kinds.front() = EntryKind::formula;
    enter(operation, "Python cells", entry);
    return {};
}

// Calc's own record of an array formula would redo it in the wrong syntax.
Json write_array_formula(const Operation& operation) {
    const auto block = block_within_limit(operation);
    const auto tokens = operation.step.parse(view_of(operation.text("formula")), block.first).tokens;
    auto entry = blank_entry(block);
    std::ranges::fill(entry.kinds, EntryKind::formula);
    enter(operation, "array formulas", entry);
    operation.step.change_undoably(
        [=](const Document& document) {
            document.without_undo(
                [&] { as<css::sheet::XArrayFormulaTokens>(document.range(block))->setArrayTokens(tokens); });
        },
        [=](const Document& document) {
            document.without_undo(
                [&] { as<css::sheet::XSheetOperation>(document.range(block))->clearContents(flags::FORMULA); });
        });
    return {};
}

Json clear_range(const Operation& operation) {
    operation.step.catch_up();
    auto block = operation.block();
    sal_Int32 cleared = operation.flag("formats") ? flags::HARDATTR | flags::STYLES | flags::EDITATTR : 0;
    if (operation.flag("contents")) {
        if (cleared != 0) {
            operation.check_unprotected(block.first.sheet);
            cleared |= flags::ANNOTATION;
        }
        // Unlike writing, clearing may take in merged cells.
        block = with_its_array(operation.document(), block);
        if (const auto locked = first_protected(operation.document(), block)) {
            throw std::runtime_error(operation.document().name_of({.first = *locked}) + " is protected");
        }
        operation.step.begin_change_of(block);
        operation.step.left_behind().note_change(operation.document(), block);
        operation.step.journal().note(operation.document(), "cleared", block);
        operation.step.journal().note_overwriting(operation.document(), block);
        cleared |= all_contents;
    } else {
        operation.begin_change("formats cleared", block);
    }
    as<css::sheet::XSheetOperation>(operation.document().range(block))->clearContents(cleared);
    if (operation.flag("contents") && first_filled(operation.document(), {block})) {
        throw std::runtime_error("Calc refused to clear " + operation.document().name_of(block) +
                                 ", which holds only a part of an array or spill");
    }
    return {};
}

bool has_filtered_rows(const Document& document, const Block& block) {
    const auto visible = as<css::sheet::XCellRangesQuery>(document.range(block))->queryVisibleCells();
    if (visible->getCount() == 1 && block_of(visible->getRangeAddresses()[0]) == block) {
        return false;
    }
    const auto rows = as<css::table::XColumnRowRange>(document.range(block))->getRows();
    const auto used = document.used_block(block.first.sheet).rows - block.first.row;
    for (std::int32_t row = 0; row < std::min(block.rows, used); ++row) {
        if (property_of(as<XInterface>(rows->getByIndex(row)), "IsFiltered").get<bool>()) {
            return true;
        }
    }
    return false;
}

Json copy_cells(const Operation& operation) {
    operation.step.catch_up();
    const auto& document = operation.document();
    const auto source = operation.block_from(operation.request.at("source"));
    const Block target{.first = operation.block().first, .rows = source.rows, .columns = source.columns};
    if (passes_edge(document, target)) {
        throw std::runtime_error("The copy would pass the edge of the sheet");
    }
    for (const auto& formula : document.formulas_in(source)) {
        if (formula.block.meets(source) && !source.covers(formula.block)) {
            throw std::runtime_error("Calc can't copy only a part of the array or spill in " +
                                     document.name_of(formula.block) + ". Copy its .value");
        }
    }
    if (has_filtered_rows(document, source)) {
        throw std::runtime_error("Calc would leave out the rows of " + document.name_of(source) +
                                 " that a filter hides. Call sheet.show_all_data() first, or copy its .value");
    }
    if (const auto given = operation.block(); given != target && given != Block{.first = given.first}) {
        throw std::invalid_argument("The destination must be one cell, or have the source's size. To fill a range, "
                                    "assign to its .value or .formula");
    }
    check_writable(document, target);
    operation.step.begin_change_of(source);
    begin_overwriting(operation, "copied cells", target);
    as<css::sheet::XCellRangeMovement>(document.sheet(target.first.sheet))
        ->copyRange(address_of(target.first), address_of(source));
    operation.step.note_entered(target, true);
    return {};
}

} // namespace

Operations writing_operations() {
    return {{"write", write_cells},
            {"python_cell", write_python_cell},
            {"array_formula", write_array_formula},
            {"clear", clear_range},
            {"copy", copy_cells}};
}

} // namespace pyforcalc::script
