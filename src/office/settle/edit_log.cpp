#include "office/settle/edit_log.hpp"

#include "office/scoped.hpp"
#include "office/settle/obstacles.hpp"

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
    document.set_number_format(change.block, change.after);
}

void carry_out(const Document& document, const WidthChange& change) {
    const auto columns = as<css::table::XColumnRowRange>(document.cell(change.column))->getColumns();
    document.without_undo([&] { as<css::beans::XPropertySet>(columns)->setPropertyValue("Width", Any(change.after)); });
}

Change reversed(Change change) {
    std::visit([](auto& one) { std::swap(one.before, one.after); }, change);
    return change;
}

// Edits that left no Undo step may have come in between, and a user's cell is never overwritten.
bool still_applies(const Document& document, const Change& change) {
    const auto* formulas = std::get_if<FormulaChange>(&change);
    if (formulas == nullptr) {
        return true;
    }
    const auto& [before, after] = *formulas;
    return document.formula_at(before.block.first) == before &&
           (after.block.beyond(before.block).empty() || !find_obstacle(document, before.block, after.block));
}

class SettleUndoAction : public cppu::WeakImplHelper1<css::document::XUndoAction> {
public:
    SettleUndoAction(Document document, std::vector<Change> changes)
        : document_(std::move(document)), changes_(std::move(changes)) {}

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
        if (still_applies(document_, change)) {
            make_change(document_, change);
        }
    }

    Document document_;
    std::vector<Change> changes_;
};

// Nothing asks this directly. With no Redo to lose, the attempt is harmless.
bool is_inside_undo_context(const Reference<css::document::XUndoManager>& undo) {
    try {
        if (!undo->getAllRedoActionTitles().hasElements()) {
            undo->clearRedo();
        }
        return false;
    } catch (const css::document::UndoContextNotClosedException&) {
        return true;
    }
}

} // namespace

void make_change(const Document& document, const Change& change) {
    std::visit([&](const auto& one) { carry_out(document, one); }, change);
}

void join_last_undo_step(const Document& document, std::vector<Change> changes) {
    const auto undo = document.undo_manager();
    if (changes.empty() || undo->isLocked() != 0) {
        return;
    }
    const Reference<css::document::XUndoAction> action(new SettleUndoAction(document, std::move(changes)));
    if (undo->isUndoPossible() != 0) {
        undo->enterHiddenUndoContext();
        const AtExit leave([&] { undo->leaveUndoContext(); });
        undo->addUndoAction(action);
    } else if (is_inside_undo_context(undo)) {
        undo->addUndoAction(action);
    }
}

} // namespace pyforcalc::calc
