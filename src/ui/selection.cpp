#include "ui/selection.hpp"

#include "formula/python_cell.hpp"
#include "office/editing.hpp"

#include <com/sun/star/frame/XStorable.hpp>
#include <com/sun/star/sheet/XCellRangeAddressable.hpp>
#include <com/sun/star/sheet/XSheetCellRanges.hpp>
#include <com/sun/star/util/XProtectable.hpp>
#include <com/sun/star/util/XSearchable.hpp>
#include <com/sun/star/view/XSelectionSupplier.hpp>

#include <algorithm>

namespace pyforcalc::ui {
namespace {

// Calc's own search is far quicker than reading each formula.
bool may_hold_a_spill(const calc::Document& document, const Block& block) {
    const auto cells = as<css::util::XSearchable>(document.range(block));
    const auto search = cells->createSearchDescriptor();
    search->setSearchString("   )");
    search->setPropertyValue("SearchType", Any(sal_Int16{0})); // in formulas
    return cells->findFirst(search).is();
}

} // namespace

std::vector<Block> selected_blocks(const View& view) {
    const auto selection = as<css::view::XSelectionSupplier>(view.frame->getController())->getSelection();
    std::vector<Block> blocks;
    if (const Reference<css::sheet::XCellRangeAddressable> one(selection, css::uno::UNO_QUERY); one.is()) {
        blocks.push_back(calc::block_of(one->getRangeAddress()));
    } else if (const Reference<css::sheet::XSheetCellRanges> several(selection, css::uno::UNO_QUERY); several.is()) {
        const auto addresses = several->getRangeAddresses();
        std::ranges::transform(calc::items(addresses), std::back_inserter(blocks), calc::block_of);
    }
    return blocks;
}

bool is_protected(const calc::Document& document, std::int32_t sheet) {
    return as<css::util::XProtectable>(document.sheet(sheet))->isProtected() != 0;
}

bool is_read_only(const calc::Document& document) {
    return as<css::frame::XStorable>(document.model())->isReadonly() != 0;
}

std::optional<Block> editable_selection(const View& view) {
    const auto blocks = selected_blocks(view);
    const auto document = view.document();
    if (blocks.size() != 1 || is_read_only(document) || is_protected(document, blocks[0].first.sheet) ||
        is_editing(view)) {
        return std::nullopt;
    }
    return blocks[0];
}

std::vector<Formula> arrays_across(const calc::Document& document, const Block& block) {
    const auto sheet = document.whole_sheet(block.first.sheet);
    const auto last = block.last();
    std::vector<Block> edges;
    if (block.rows < sheet.rows) {
        edges.push_back({.first = block.first, .columns = block.columns});
        edges.push_back(edges.back());
        edges.back().first.row = last.row;
    }
    if (block.columns < sheet.columns) {
        edges.push_back({.first = block.first, .rows = block.rows});
        edges.push_back(edges.back());
        edges.back().first.column = last.column;
    }
    std::vector<Formula> arrays;
    if (std::ranges::none_of(edges, [&](const Block& edge) { return may_hold_a_spill(document, edge); })) {
        return arrays;
    }
    for (const auto& edge : edges) {
        for (auto& formula : document.formulas_in(edge)) {
            // Past the last column in use, Calc answers with cells of that one.
            const auto end = formula.block.last();
            const bool touches = end.column >= block.first.column && formula.block.first.column <= last.column;
            if (touches && !block.covers(formula.block) && std::ranges::find(arrays, formula) == arrays.end()) {
                arrays.push_back(std::move(formula));
            }
        }
    }
    return std::ranges::any_of(arrays, is_spill) ? arrays : std::vector<Formula>();
}

std::optional<Formula> spill_at(const calc::Document& document, const Position& position) {
    auto formula = document.formula_at(position);
    return formula && is_spill(*formula) ? formula : std::nullopt;
}

Formula as_typed(Formula formula) {
    const auto text = calc::FormulaText::parse(formula.text);
    const auto* site = text.python_cell();
    if (const auto cell = site != nullptr ? calc::PythonCell::of(formula.text, *site) : std::nullopt;
        cell && !cell->own_address.empty()) {
        formula.text = calc::PythonCell{.code = cell->written_code(), .is_object = cell->is_object}.in_place_of(
            formula.text, *site);
    }
    return formula;
}

bool is_editing(const View& view) {
    return calc::is_editing(view.frame->getController());
}

} // namespace pyforcalc::ui
