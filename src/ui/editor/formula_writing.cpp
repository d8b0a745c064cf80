#include "ui/editor/formula_writing.hpp"

#include "edit/python_entry.hpp"
#include "formula/formula_display.hpp"
#include "formula/formula_text.hpp"
#include "office/configuration.hpp"
#include "ui/undo_step.hpp"
#include "workbook/workbook.hpp"

namespace pyforcalc::ui::editor {
namespace {

std::u16string with_spill_mark(const std::u16string& formula) {
    const auto text = calc::FormulaText::parse(formula);
    return text.is_one_call ? calc::restyled(formula, text.calls.back(), true, false) : formula;
}

Change entering(calc::Formula formula) {
    return [formula = std::move(formula)](calc::Workbook& workbook) { workbook.document().enter(formula); };
}

} // namespace

bool is_fixed_array(const calc::Formula& formula) {
    return formula.is_array && !calc::is_spill(formula);
}

void write_formula(const View& view, const calc::Position& position, const std::u16string& formula, bool is_edit) {
    const auto workbook = view.workbook();
    const auto& document = workbook->document();
    const auto title = from_utf8(cell_undo_title);
    const auto present = is_edit ? document.formula_at(position) : std::nullopt;
    const bool needs_mark =
        present && calc::FormulaText::parse(present->text).has_spill_mark() && !calc::are_spills_enabled(view.context);
    const auto entry =
        calc::formula_entry(document, position, needs_mark ? with_spill_mark(formula) : formula, calc::Reach::anywhere);
    if (present && is_fixed_array(*present)) {
        const calc::Formula edited{.block = present->block, .text = formula, .is_array = true};
        change_undoably(*workbook, title, entering(edited), entering(*present));
        workbook->settle_unless_slow();
    } else {
        calc::enter_as_one_step(view.context, *workbook, entry, title, [] { return false; });
    }
}

} // namespace pyforcalc::ui::editor
