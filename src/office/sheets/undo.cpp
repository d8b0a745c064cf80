#include "office/sheets/undo.hpp"

#include "formula/formula_text.hpp"
#include "office/scoped.hpp"
#include "office/sheets/new_rows.hpp"
#include "office/sheets/obstacles.hpp"

#include <com/sun/star/document/UndoContextNotClosedException.hpp>
#include <com/sun/star/document/XUndoAction.hpp>
#include <com/sun/star/table/XColumnRowRange.hpp>
#include <cppuhelper/implbase1.hxx>

#include <ranges>

namespace pyforcalc::calc {
namespace {

void carry_out(const Document& document, const FormulaChange& change) {
    change_formula(document, change);
}

void carry_out(const Document& document, const FormatChange& change) {
    document.set_number_format(change.blocks, change.after);
}

void carry_out(const Document& document, const WidthChange& change) {
    const auto columns = as<css::table::XColumnRowRange>(document.cell(change.column))->getColumns();
    document.without_undo([&] { as<css::beans::XPropertySet>(columns)->setPropertyValue("Width", Any(change.after)); });
}

void carry_out(const Document& document, const LookChange& change) {
    change_look(document, change);
}

void carry_out(const Document& document, const ChartChange& change) {
    change_chart(document, change);
}

void carry_out(const Document& document, const LastTableChange& change) {
    change.tables->note(document, change.after);
}

void turn_round(auto& change) {
    std::swap(change.before, change.after);
}

void turn_round(ChartChange& change) {
    for (auto& range : change.ranges) {
        turn_round(range);
    }
}

Change reversed(Change change) {
    std::visit([](auto& one) { turn_round(one); }, change);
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
    const auto& [before, after, conditional_rows] = *formulas;
    const auto present = document.formula_at(before.block.first);
    if (!present || present->block.first != before.block.first || bare_text(*present) != bare_text(before) ||
        (!after.block.beyond(present->block).empty() && find_obstacle(document, present->block, after.block))) {
        return std::nullopt;
    }
    return FormulaChange{.before = *present, .after = after, .conditional_rows = conditional_rows};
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
        if (std::holds_alternative<FormatChange>(change) || std::holds_alternative<LookChange>(change)) {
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

Formula change_formula(const Document& document, const FormulaChange& change) {
    const auto& [before, after, conditional_rows] = change;
    const bool grows = !conditional_rows.empty() && after.block.covers(conditional_rows.front());
    if (grows) {
        contain([&] { extend_conditions(document, change.before.block, change.conditional_rows); });
    }
    auto entered = document.replace(before, after);
    for (const auto& rows : grows ? std::span<const Block>() : std::span(conditional_rows)) {
        contain([&] { remove_conditions(document, rows); });
    }
    return entered;
}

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
