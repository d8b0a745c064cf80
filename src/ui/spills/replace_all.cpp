#include "ui/spills/replace_all.hpp"

#include "ui/spills/folded_spills.hpp"

#include <com/sun/star/document/XUndoAction.hpp>
#include <com/sun/star/util/SearchAlgorithms.hpp>
#include <com/sun/star/util/SearchAlgorithms2.hpp>
#include <com/sun/star/util/XSearchable.hpp>
#include <cppuhelper/implbase1.hxx>

#include <algorithm>

namespace pyforcalc::ui {
namespace {

template <typename Value>
Value search_option(const CommandArguments& arguments, const char* name) {
    Value value{};
    for (const auto& argument : calc::items(arguments)) {
        if (argument.Name == "SearchItem." + OUString::createFromAscii(name)) {
            argument.Value >>= value;
        }
    }
    return value;
}

// It ignores the options that narrow a search. Calc applies those, and leaves the other folded spills as they are.
bool may_match(const Reference<css::table::XCell>& cell, const CommandArguments& arguments) {
    namespace algorithms = css::util::SearchAlgorithms2;
    const auto algorithm = search_option<sal_Int32>(arguments, "AlgorithmType2");
    const auto older_algorithm = search_option<sal_Int32>(arguments, "AlgorithmType"); // all that some macros give
    if (algorithm == algorithms::APPROXIMATE) {
        return true;
    }
    const auto formula = as<css::util::XSearchable>(cell);
    const auto search = formula->createSearchDescriptor();
    search->setSearchString(search_option<OUString>(arguments, "SearchString"));
    search->setPropertyValue("SearchType", Any(sal_Int16{0})); // in formulas
    if (algorithm == algorithms::WILDCARD) {
        search->setPropertyValue("SearchWildcard", Any(true));
    } else if (algorithm == algorithms::REGEXP || older_algorithm == css::util::SearchAlgorithms_REGEXP) {
        search->setPropertyValue("SearchRegularExpression", Any(true));
    }
    return formula->findFirst(search).is();
}

// Calc's own Undo of Replace All brings an array back, but its Redo passes over it.
class RedoInArrays : public cppu::WeakImplHelper1<css::document::XUndoAction> {
public:
    RedoInArrays(calc::Document document, std::vector<Formula> replaced)
        : document_(std::move(document)), replaced_(std::move(replaced)) {}

    OUString SAL_CALL getTitle() override { return {}; }
    void SAL_CALL undo() override {}
    void SAL_CALL redo() override {
        for (const auto& formula : replaced_) {
            contain([&] { document_.enter(formula); });
        }
    }

private:
    calc::Document document_;
    std::vector<Formula> replaced_;
};

void replace_in(const View& view, const std::vector<Formula>& spills, const std::function<void()>& command) {
    const auto document = view.document();
    FoldedSpills folded(view, "Replace", spills, {.shows_addresses = true});
    std::vector<std::optional<Formula>> before;
    before.reserve(spills.size());
    for (const auto& spill : spills) {
        before.push_back(document.formula_at(spill.block.first));
    }
    command();

    std::vector<Formula> replaced;
    std::vector<Block> blocks;
    for (std::size_t index = 0; index < spills.size(); ++index) {
        if (const auto after = document.formula_at(spills[index].block.first);
            after && after != before[index] && is_spill(spills[index])) {
            replaced.push_back(*after);
            blocks.push_back(spills[index].block);
        }
    }
    if (!replaced.empty()) {
        document.undo_manager()->addUndoAction(new RedoInArrays(document, std::move(replaced)));
    }
    for (const auto& block : blocks) {
        folded.unfold(block);
    }
    folded.finish();
}

} // namespace

SpillEdit plan_replace_all(const View& view, const CommandArguments& arguments) {
    constexpr sal_Int32 replace_all = 3;
    constexpr sal_Int32 in_formulas = 0;
    const auto document = view.document();
    if (search_option<sal_Int32>(arguments, "Command") != replace_all ||
        search_option<sal_Int32>(arguments, "CellType") != in_formulas || search_option<bool>(arguments, "Pattern") ||
        is_read_only(document)) {
        return {};
    }
    const auto selected = selected_blocks(view);
    const auto is_searched = [&](std::int32_t sheet) {
        return search_option<bool>(arguments, "AllTables") ||
               std::ranges::any_of(selected, [&](const Block& block) { return block.first.sheet == sheet; });
    };
    const auto wanted = search_option<OUString>(arguments, "SearchString").toAsciiLowerCase();
    auto spills = document.python_formulas();
    std::erase_if(spills, [&](const Formula& formula) {
        const auto& cell = formula.block.first;
        const auto typed = as_typed(formula);
        const bool has_marks = typed != formula;
        return (!is_spill(formula) && !has_marks) || !is_searched(cell.sheet) || is_protected(document, cell.sheet) ||
               !(may_match(document.cell(cell), arguments) ||
                 (has_marks && from_utf16(typed.text).toAsciiLowerCase().indexOf(wanted) >= 0));
    });
    if (spills.empty()) {
        return {};
    }
    return [=](const auto& command) { replace_in(view, spills, command); };
}

} // namespace pyforcalc::ui
