#include "calc/formula_display.hpp"

#include "calc/formula_text.hpp"
#include "calc/strings.hpp"

namespace pyforcalc::calc {
namespace {

// `"a"&"b"` gives `"ab"`. Anything but joined literals gives nothing.
std::optional<std::u16string> as_one_literal(std::u16string_view argument) {
    std::u16string joined = u"\"";
    while (argument.starts_with(u'"')) {
        const auto end = argument.find(u'"', 1);
        if (end == std::u16string_view::npos) {
            break;
        }
        joined += argument.substr(1, end - 1);
        argument.remove_prefix(end + 1);
        if (argument.empty()) {
            return joined + u'"';
        }
        if (argument.starts_with(u'"')) {
            joined += u"\"\"";
        } else if (argument.starts_with(u'&')) {
            argument.remove_prefix(1);
        }
    }
    return std::nullopt;
}

// Takes away one thing that was added, if there is any.
bool take_back_addition(std::u16string& formula) {
    // Code that fits in a literal was joined by its author.
    constexpr std::size_t nearly_longest_literal = 1'000;
    for (const auto& call : FormulaText::parse(formula).calls) {
        if (call.is_split) {
            formula = restyled(formula, call, call.has_spill_mark, false);
            return true;
        }
        const auto& code = call.code_argument;
        if (const auto literal = as_one_literal(code);
            literal && literal->size() > nearly_longest_literal && *literal != code) {
            formula.replace(formula.find(code, call.begin), code.size(), *literal);
            return true;
        }
    }
    return false;
}

std::u16string with_short_names(std::u16string_view formula) {
    constexpr std::u16string_view prefix = u"ORG.PYFORCALC.ADDIN.";
    std::u16string text;
    for (char16_t quote = 0; !formula.empty();) {
        if (quote == 0 && from_utf16(formula.substr(0, prefix.size())).equalsIgnoreAsciiCase(from_utf16(prefix))) {
            formula.remove_prefix(prefix.size());
            const auto name = from_utf16(formula.substr(0, formula.find_first_of(u"( \"'"))).toAsciiUpperCase();
            formula.remove_prefix(view_of(name).size());
            text.append(name.startsWith("PY") ? u"" : u"PY.").append(view_of(name));
            continue;
        }
        const auto letter = formula.front();
        if (quote == 0 ? letter == u'"' || letter == u'\'' : letter == quote) {
            quote = quote == 0 ? letter : u'\0';
        }
        text += letter;
        formula.remove_prefix(1);
    }
    return text;
}

} // namespace

std::u16string as_written(std::u16string_view formula) {
    std::u16string text(formula);
    if (!calls_python(text)) {
        return text;
    }
    while (take_back_addition(text)) {
    }
    if (const auto parsed = FormulaText::parse(text); parsed.is_one_call) {
        text = restyled(text, parsed.calls.back(), false, false);
    }
    return with_short_names(text);
}

bool is_spill(const Formula& formula) {
    const auto text = FormulaText::parse(view_of(formula.text));
    return formula.is_array && text.is_one_call && text.calls.back().has_spill_mark;
}

} // namespace pyforcalc::calc
