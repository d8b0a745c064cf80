#include "ui/editor/formula_draft.hpp"

#include "formula/formula_display.hpp"
#include "ui/editor/call_text.hpp"
#include "ui/editor/formula_writing.hpp"

namespace pyforcalc::ui::editor {

bool FormulaDraft::is_for(const calc::Formula& formula) {
    return !is_empty_call(formula.text) && !calc::FormulaText::parse(formula.text).calls.empty() &&
           CallText::all_in(formula.text).empty();
}

FormulaDraft::FormulaDraft(View view, const calc::Formula& formula)
    : view_(std::move(view)), cell_(view_.document(), {.first = formula.block.first}),
      text_(calc::as_written(formula.text)) {}

std::string FormulaDraft::title() const {
    const auto cell = cell_.now();
    return "Formula in " + (cell ? view_.document().name_of(*cell) : "a deleted cell");
}

Rehearsal FormulaDraft::rehearse(const std::u16string& /*text*/) {
    throw std::runtime_error("only code has a preview, and this is a formula");
}

bool FormulaDraft::save(const std::u16string& text, const Confirm& confirm) {
    if (text == text_) {
        return true;
    }
    const auto cell = cell_.now();
    const auto formula = calc::without_spaces(text);
    if (!cell || !formula.starts_with(u'=')) {
        throw std::runtime_error(cell ? "a formula starts with =" : "the cell was deleted");
    }
    const auto present = view_.document().formula_at(cell->first);
    if ((!present || calc::as_written(present->text) != text_) &&
        !confirm(view_.document().name_of(*cell) + " has changed since the editor opened. Replace it?")) {
        return false;
    }
    write_formula(view_, cell_.now().value().first, std::u16string(formula), true);
    return true;
}

} // namespace pyforcalc::ui::editor
