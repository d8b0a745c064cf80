#include "office/sheets/undo.hpp"

#include "formula/formula_text.hpp"
#include "office/scoped.hpp"
#include "office/sheets/obstacles.hpp"

#include <com/sun/star/document/UndoContextNotClosedException.hpp>
#include <com/sun/star/document/XUndoAction.hpp>
#include <com/sun/star/table/XColumnRowRange.hpp>
#include <cppuhelper/implbase1.hxx>

#include <ranges>

namespace pyforcalc::calc {
namespace {

void carry_out(const Document& document, const FormulaChange& change) {
    document.replace(change.before, change.after);
}

void carry_out(const Document& document, const FormatChange& change) {
    document.set_number_format(change.blocks, change.after);
}

void carry_out(const Document& document, const WidthChange& change) {
    const auto columns = as<css::table::XColumnRowRange>(document.cell(change.column))->getColumns();
    document.without_undo([&] { as<css::beans::XPropertySet>(columns)->setPropertyValue("Width", Any(change.after)); });
}

Change reversed(Change change) {
    std::visit([](auto& one) { std::swap(one.before, one.after); }, change);
    return change;
}

// Without what its result's size and contents have added.
std::u16string bare_text(const Formula& formula) {
    const auto text = FormulaText::parse(formula.text);
    return text.is_one_call ? restyled(formula.text, text.calls.back(), false, false) : formula.text;
}

// Resizes that left no Undo step may have come in between, so the formula may have any size by now. A user's cell is
// never overwritten.
std::optional<Change> as_it_applies(const Document& document, const Change& change) {
    const auto* formulas = std::get_if<FormulaChange>(&change);
    if (formulas == nullptr) {
        return change;
    }
    const auto& [before, after] = *formulas;
    const auto present = document.formula_at(before.block.first);
    if (!present || present->block.first != before.block.first || bare_text(*present) != bare_text(before) ||
        (!after.block.beyond(present->block).empty() && find_obstacle(document, present->block, after.block))) {
        return std::nullopt;
    }
    return FormulaChange{.before = *present, .after = after};
}

class SettleUndoAction : public cppu::WeakImplHelper1<css::document::XUndoAction> {
public:
    SettleUndoAction(Document document, std::vector<Change> changes, std::function<void()> on_formats_undone)
        : document_(std::move(document)), changes_(std::move(changes)),
          on_formats_undone_(std::move(on_formats_undone)) {}

    OUString SAL_CALL getTitle() override { return "Python result"; }

    void SAL_CALL undo() override {
        for (const auto& change : std::views::reverse(changes_)) {
            contain([&] { attempt(reversed(change)); });
        }
    }

    void SAL_CALL redo() override {
        for (const auto& change : changes_) {
            contain([&] { attempt(change); });
        }
    }

private:
    void attempt(const Change& change) {
        if (const auto possible = as_it_applies(document_, change)) {
            make_change(document_, *possible);
        }
        if (std::holds_alternative<FormatChange>(change)) {
            on_formats_undone_();
        }
    }

    Document document_;
    std::vector<Change> changes_;
    std::function<void()> on_formats_undone_;
};

// Nothing asks this directly. With no Redo to lose, the attempt is harmless.
bool is_inside_undo_context(const Reference<css::document::XUndoManager>& undo) {
    try {
        undo->clearRedo();
        return false;
    } catch (const css::document::UndoContextNotClosedException&) {
        return true;
    }
}

} // namespace

void make_change(const Document& document, const Change& change) {
    std::visit([&](const auto& one) { carry_out(document, one); }, change);
}

bool join_last_undo_step(const Document& document, std::vector<Change> changes,
                         std::function<void()> on_formats_undone) {
    if (changes.empty()) {
        return true;
    }
    const auto undo = document.undo_manager();
    if (undo->isLocked() != 0 || undo->getAllRedoActionTitles().hasElements()) {
        return false;
    }
    const Reference<css::document::XUndoAction> action(
        new SettleUndoAction(document, std::move(changes), std::move(on_formats_undone)));
    if (undo->isUndoPossible() != 0) {
        undo->enterHiddenUndoContext();
        const AtExit leave([&] { undo->leaveUndoContext(); });
        undo->addUndoAction(action);
        return true;
    }
    const bool can_join = is_inside_undo_context(undo);
    if (can_join) {
        undo->addUndoAction(action);
    }
    return can_join;
}

} // namespace pyforcalc::calc
