#include "edit/code_in_cells.hpp"

#include "formula/argument_text.hpp"
#include "formula/foreign_names.hpp"
#include "formula/formula_text.hpp"
#include "office/strings.hpp"

#include <com/sun/star/container/XIndexAccess.hpp>
#include <com/sun/star/sheet/ConditionEntryType.hpp>
#include <com/sun/star/sheet/XConditionEntry.hpp>
#include <com/sun/star/sheet/XConditionalFormats.hpp>
#include <com/sun/star/sheet/XNamedRange.hpp>
#include <com/sun/star/sheet/XSheetCellRanges.hpp>
#include <com/sun/star/sheet/XSheetCondition.hpp>
#include <com/sun/star/sheet/XUniqueCellFormatRangesSupplier.hpp>
#include <rtl/character.hxx>

#include <algorithm>

namespace pyforcalc::calc {
namespace {

bool computes_its_code(const rtl::OUString& formula) {
    const auto text = view_of(formula);
    const auto calls = FormulaText::parse(with_own_names(text, foreign_calls(text))).calls;
    return std::ranges::any_of(calls, [](const auto& call) { return !literal_of(call.code_argument); });
}

template <typename List, typename Test>
bool holds_for_any_item(const List& list, const Test& test) {
    const auto indexed = as<css::container::XIndexAccess>(list);
    for (sal_Int32 index = 0, count = indexed->getCount(); index < count; ++index) {
        if (test(indexed->getByIndex(index))) {
            return true;
        }
    }
    return false;
}

bool a_name_computes_code(const Reference<css::beans::XPropertySet>& owner) {
    return holds_for_any_item(owner->getPropertyValue("NamedRanges"), [](const Any& name) {
        return computes_its_code(as<css::sheet::XNamedRange>(name)->getContent());
    });
}

bool condition_computes_code(const Any& item) {
    const Reference<css::sheet::XConditionEntry> entry(item, css::uno::UNO_QUERY);
    if (!entry.is() || entry->getType() != css::sheet::ConditionEntryType::CONDITION) {
        return false;
    }
    const auto properties = as<css::beans::XPropertySet>(entry);
    return computes_its_code(properties->getPropertyValue("Formula1").get<rtl::OUString>()) ||
           computes_its_code(properties->getPropertyValue("Formula2").get<rtl::OUString>());
}

bool a_format_computes_code(const Reference<css::beans::XPropertySet>& sheet) {
    const auto formats =
        as<css::sheet::XConditionalFormats>(sheet->getPropertyValue("ConditionalFormats"))->getConditionalFormats();
    return std::ranges::any_of(items(formats),
                               [](const auto& format) { return holds_for_any_item(format, condition_computes_code); });
}

bool a_validity_rule_computes_code(const Reference<css::sheet::XSpreadsheet>& sheet) {
    const auto groups = as<css::sheet::XUniqueCellFormatRangesSupplier>(sheet)->getUniqueCellFormatRanges();
    return holds_for_any_item(groups, [&](const Any& group) {
        // Asking the whole group would merge the attributes of all its areas.
        const auto area = as<css::sheet::XSheetCellRanges>(group)->getRangeAddresses()[0];
        const auto cell = as<css::beans::XPropertySet>(sheet->getCellByPosition(area.StartColumn, area.StartRow));
        const auto rule = as<css::sheet::XSheetCondition>(cell->getPropertyValue("Validation"));
        return computes_its_code(rule->getFormula1()) || computes_its_code(rule->getFormula2());
    });
}

bool is_part_of_name(char16_t unit) {
    return rtl::isAsciiAlphanumeric(unit) || unit == u'_';
}

bool executes_text(std::u16string_view code) {
    return mentions_name(code, u"exec") || mentions_name(code, u"eval");
}

} // namespace

bool mentions_name(std::u16string_view code, std::u16string_view name) {
    for (auto at = code.find(name); at != std::u16string_view::npos; at = code.find(name, at + 1)) {
        const auto end = at + name.size();
        if ((at == 0 || (!is_part_of_name(code[at - 1]) && code[at - 1] != u'.')) &&
            (end == code.size() || !is_part_of_name(code[end]))) {
            return true;
        }
    }
    return false;
}

bool may_execute_cells(const Document& document, std::u16string_view script) {
    bool passes_cells = false;
    bool executes = executes_text(script);
    for (const auto& formula : document.python_formulas()) {
        for (const auto& call : FormulaText::parse(formula.text).calls) {
            const auto code = literal_of(call.code_argument).value_or(u"");
            // PY with code alone becomes a Python cell as soon as it reaches xl or a variable.
            const bool may_become_cell = call.is_py() && arguments_of(formula.text, call).size() == 1;
            if (call.function == &own::cell || may_become_cell) {
                passes_cells |= mentions_name(code, u"xl");
                executes |= executes_text(code);
            }
            passes_cells |= call.function == &own::call;
        }
    }
    return passes_cells && executes;
}

bool holds_python_cell(const Document& document, const Block& block) {
    return std::ranges::any_of(document.formulas_in(block), [](const Formula& formula) {
        return FormulaText::parse(formula.text).is_python_cell();
    });
}

bool takes_code_from_cells(const Document& document) {
    for (std::int32_t index = 0, count = document.sheet_count(); index < count; ++index) {
        const auto sheet = document.sheet(index);
        const auto properties = as<css::beans::XPropertySet>(sheet);
        if (a_name_computes_code(properties) || a_format_computes_code(properties) ||
            a_validity_rule_computes_code(sheet)) {
            return true;
        }
    }
    return a_name_computes_code(document.model()) ||
           std::ranges::any_of(document.python_formulas(),
                               [](const auto& formula) { return computes_its_code(from_utf16(formula.text)); });
}

} // namespace pyforcalc::calc
