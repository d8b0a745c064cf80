#include "ui/spills/selection.hpp"

#include <com/sun/star/frame/XDispatchProvider.hpp>
#include <com/sun/star/frame/XStorable.hpp>
#include <com/sun/star/sheet/XCellRangeAddressable.hpp>
#include <com/sun/star/util/URLTransformer.hpp>
#include <com/sun/star/util/XProtectable.hpp>
#include <com/sun/star/util/XSearchable.hpp>
#include <com/sun/star/view/XSelectionSupplier.hpp>
#include <cppuhelper/implbase1.hxx>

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

class StatusProbe : public cppu::WeakImplHelper1<css::frame::XStatusListener> {
public:
    void SAL_CALL statusChanged(const css::frame::FeatureStateEvent& state) override {
        is_enabled_ = state.IsEnabled != 0;
    }
    void SAL_CALL disposing(const css::lang::EventObject& /*event*/) override {}
    [[nodiscard]] bool is_enabled() const { return is_enabled_; }

private:
    bool is_enabled_ = false;
};

bool is_enabled(const View& view, const OUString& command) {
    css::util::URL url;
    url.Complete = command;
    css::util::URLTransformer::create(view.context)->parseStrict(url);
    const auto dispatch = as<css::frame::XDispatchProvider>(view.frame->getController())->queryDispatch(url, "", 0);
    if (!dispatch.is()) {
        return false;
    }
    auto* probe = new StatusProbe;
    const Reference<css::frame::XStatusListener> listener(probe);
    dispatch->addStatusListener(listener, url);
    dispatch->removeStatusListener(listener, url);
    return probe->is_enabled();
}

} // namespace

std::optional<Block> editable_selection(const View& view) {
    // Several blocks or sheets come as a list, which has no address.
    const Reference<css::sheet::XCellRangeAddressable> cells(
        as<css::view::XSelectionSupplier>(view.frame->getController())->getSelection(), css::uno::UNO_QUERY);
    if (!cells.is()) {
        return std::nullopt;
    }
    const auto block = calc::block_of(cells->getRangeAddress());
    const auto document = view.document();
    if (as<css::frame::XStorable>(document.model())->isReadonly() != 0 ||
        as<css::util::XProtectable>(document.sheet(block.first.sheet))->isProtected() != 0 || is_editing(view)) {
        return std::nullopt;
    }
    return block;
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

// Nothing asks this directly. The first command exists only in a cell's text, and such a dialog locks all commands.
bool is_editing(const View& view) {
    return is_enabled(view, ".uno:InsertZWSP") || !is_enabled(view, ".uno:SelectAll");
}

} // namespace pyforcalc::ui
