#include "ui/spills/folded_spills.hpp"

#include "formula/formula_text.hpp"
#include "office/listeners.hpp"
#include "office/quiet_edit.hpp"
#include "office/scoped.hpp"
#include "office/sheets/obstacles.hpp"
#include "office/sheets/undo.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/util/XModifiable.hpp>

#include <algorithm>

namespace pyforcalc::ui {
namespace {

// Without its mark, a folded spill keeps its size if the workbook settles meanwhile.
Formula resize(const calc::Document& document, const Formula& formula, const Block& block, bool has_mark) {
    const auto call = calc::FormulaText::parse(formula.text).calls.back();
    const auto after = document.replace(
        formula,
        {.block = block, .text = calc::restyled(formula.text, call, has_mark, call.is_split), .is_array = true});
    calc::join_last_undo_step(document, {calc::FormulaChange{.before = formula, .after = after}});
    return after;
}

std::vector<Position> first_cells_of(const std::vector<Formula>& spills) {
    std::vector<Position> cells(spills.size());
    std::ranges::transform(spills, cells.begin(), [](const Formula& spill) { return spill.block.first; });
    return cells;
}

} // namespace

FoldedSpills::FoldedSpills(const View& view, const OUString& title, std::vector<Formula> spills, Options options)
    : workbook_(view.workbook()), undo_(document().undo_manager()), title_(title), options_(options),
      spills_(std::move(spills)), listener_(calc::on_modified([edited = was_edited_] { *edited = true; })),
      was_modified_(as<css::util::XModifiable>(document().model())->isModified() != 0) {
    // Inside a macro's own Undo step there is no Redo to clear.
    error_of([&] { undo_->clearRedo(); });
    undo_->enterUndoContext(title_);
    is_open_ = true;
    try {
        fold();
        as<css::util::XModifiable>(document().model())->addModifyListener(listener_);
    } catch (...) {
        finish();
        throw;
    }
}

FoldedSpills::~FoldedSpills() {
    contain([&] { finish(); });
}

const calc::Document& FoldedSpills::document() const {
    return workbook_->document();
}

void FoldedSpills::fold() {
    // Calc may compute a formula as it is entered.
    workbook_->engine().keeping_results([&] {
        const calc::QuietEdit quiet(document());
        for (const auto& spill : spills_) {
            auto formula = options_.shows_addresses ? as_typed(spill) : spill;
            if (formula != spill) {
                formula = document().replace(spill, formula);
                calc::join_last_undo_step(document(), {calc::FormulaChange{.before = spill, .after = formula}});
            }
            folded_.push_back(is_spill(spill) ? resize(document(), formula, {.first = spill.block.first}, false)
                                              : formula);
        }
    });
    if (!options_.keeps_readers) {
        workbook_->engine().compute_entered(first_cells_of(spills_));
    }
}

bool FoldedSpills::is_still_folded() const {
    return std::ranges::all_of(
        folded_, [&](const Formula& formula) { return document().formula_at(formula.block.first) == formula; });
}

void FoldedSpills::unfold(const Block& block) const {
    const auto formula = document().formula_at(block.first);
    if (formula && formula->is_array && calc::FormulaText::parse(formula->text).is_one_call) {
        resize(document(), *formula, calc::find_obstacle(document(), formula->block, block) ? formula->block : block,
               true);
    }
}

void FoldedSpills::unfold_untouched() const {
    for (std::size_t index = 0; index < folded_.size(); ++index) {
        if (is_spill(spills_[index]) && document().formula_at(folded_[index].block.first) == folded_[index]) {
            unfold(spills_[index].block);
        }
    }
}

void FoldedSpills::finish() {
    if (!std::exchange(is_open_, false)) {
        return;
    }
    const auto modifiable = as<css::util::XModifiable>(document().model());
    modifiable->removeModifyListener(listener_);
    workbook_->engine().keeping_results([&] {
        {
            const calc::AtExit leave([&] { undo_->leaveUndoContext(); });
            if (*was_edited_) {
                unfold_untouched();
            }
        }
        if (!*was_edited_) {
            if (!folded_.empty() && undo_->isUndoPossible() != 0 && undo_->getCurrentUndoActionTitle() == title_) {
                undo_->undo();
                undo_->clearRedo();
            }
            unfold_untouched(); // Undo may be switched off
            modifiable->setModified(static_cast<sal_Bool>(was_modified_));
        }
        if (!options_.keeps_readers || !*was_edited_) {
            workbook_->engine().compute_entered(first_cells_of(spills_));
        }
    });
}

} // namespace pyforcalc::ui
