#include "formula/formula_display.hpp"

#include "formula/formula_text.hpp"
#include "formula/function_calls.hpp"
#include "formula/python_cell.hpp"

namespace pyforcalc::formula {
namespace {

// Code that fits in one string was joined by its author, unless it is in the very pieces that we would write.
std::optional<std::u16string> as_one_string(std::u16string_view argument, bool is_written_by_us) {
    constexpr std::size_t nearly_longest_string = 1'000;
    const auto code = literal_of(argument);
    if (!code) {
        return std::nullopt;
    }
    const auto whole = as_string(*code);
    const bool was_divided =
        is_written_by_us || whole.size() > nearly_longest_string || argument == u'(' + literal_for(*code) + u')';
    return was_divided && whole != argument ? std::optional(whole) : std::nullopt;
}

// Takes away one thing that was added, if there is any.
bool take_back_addition(std::u16string& formula) {
    for (const auto& call : FormulaText::parse(formula).calls) {
        if (call.is_split) {
            formula = restyled(formula, call, call.has_spill_mark, false);
            return true;
        }
        if (const auto cell = PythonCell::of(formula, call); cell && !cell->own_address.empty()) {
            formula = PythonCell{.code = cell->written_code(), .is_object = cell->is_object}.in_place_of(formula, call);
            return true;
        }
        const auto& code = call.code_argument;
        if (const auto literal = as_one_string(code, call.function == &own::cell)) {
            formula.replace(formula.find(code, call.begin), code.size(), *literal);
            return true;
        }
    }
    return false;
}

std::u16string with_short_names(std::u16string_view formula) {
    std::u16string text;
    for (const auto& token : tokens_of(formula)) {
        text += token.kind == TokenKind::function ? short_name_of(token.text) : token.text;
    }
    return text;
}

} // namespace

std::u16string as_written(std::u16string_view formula) {
    auto text = without_places_passed(formula);
    while (take_back_addition(text)) {
    }
    if (const auto parsed = FormulaText::parse(text); parsed.is_one_call) {
        text = restyled(text, parsed.calls.back(), false, false);
    }
    return with_short_names(text);
}

bool is_spill(const Formula& formula) {
    return formula.is_array && FormulaText::parse(formula.text).has_spill_mark();
}

} // namespace pyforcalc::formula
