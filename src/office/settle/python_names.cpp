#include "office/settle/python_names.hpp"

#include "formula/formula_text.hpp"
#include "office/strings.hpp"

#include <com/sun/star/container/XIndexAccess.hpp>
#include <com/sun/star/sheet/XNamedRange.hpp>
#include <rtl/character.hxx>

#include <algorithm>
#include <set>

namespace pyforcalc::calc {
namespace {

// Calc writes a name in a formula just as it was defined.
using Names = std::set<std::u16string, std::less<>>;

bool mentions_any(std::u16string_view formula, const Names& names) {
    const auto is_in_name = [](char16_t letter) {
        return letter == u'_' || letter == u'\\' || !rtl::isAscii(letter) || rtl::isAsciiAlphanumeric(letter);
    };
    for (std::u16string skipped; !formula.empty();) {
        if (formula.starts_with(u'"') && take_string(formula, skipped)) {
            continue;
        }
        const auto length = static_cast<std::size_t>(std::ranges::find_if_not(formula, is_in_name) - formula.begin());
        if (names.contains(formula.substr(0, length)) && !formula.substr(length).starts_with(u'(')) {
            return true;
        }
        formula.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return false;
}

Names names_reaching_python(const Document& document) {
    std::vector<std::pair<OUString, OUString>> defined;
    for (std::int32_t sheet = -1, sheets = document.sheet_count(); sheet < sheets; ++sheet) {
        const auto owner = sheet < 0 ? document.model() : as<css::beans::XPropertySet>(document.sheet(sheet));
        const auto list = as<css::container::XIndexAccess>(owner->getPropertyValue("NamedRanges"));
        for (sal_Int32 index = 0, count = list->getCount(); index < count; ++index) {
            const auto name = as<css::sheet::XNamedRange>(list->getByIndex(index));
            defined.emplace_back(name->getName(), name->getContent());
        }
    }
    Names names;
    for (bool has_grown = true; std::exchange(has_grown, false);) {
        for (const auto& [name, content] : defined) {
            if (!FormulaText::parse(view_of(content)).calls.empty() || mentions_any(view_of(content), names)) {
                has_grown |= names.emplace(view_of(name)).second;
            }
        }
    }
    return names;
}

} // namespace

std::vector<PythonCell> cells_reaching_python(const Document& document) {
    const auto names = names_reaching_python(document);
    std::vector<PythonCell> cells;
    const auto add = [&](std::vector<Formula> formulas) {
        for (auto& formula : formulas) {
            const bool uses_name = !names.empty() && mentions_any(formula.text, names);
            if (uses_name || calls_python(formula.text)) {
                cells.push_back(PythonCell::of(document, std::move(formula), false));
                cells.back().uses_python_name = uses_name;
            }
        }
    };
    if (names.empty()) {
        add(document.python_formulas());
    }
    for (std::int32_t sheet = 0; !names.empty() && sheet < document.sheet_count(); ++sheet) {
        add(document.formulas_in(document.used_block(sheet)));
    }
    return cells;
}

} // namespace pyforcalc::calc
