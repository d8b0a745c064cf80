#include "office/formula_display.hpp"

#include "formula/formula_text.hpp"
#include "office/strings.hpp"

#include <algorithm>
#include <array>

namespace pyforcalc::calc {
namespace {

// Code that fits in one string was joined by its author, unless it is in the very pieces that we would write.
std::optional<std::u16string> as_one_string(std::u16string_view argument) {
    constexpr std::size_t nearly_longest_string = 1'000;
    const auto code = literal_of(argument);
    if (!code) {
        return std::nullopt;
    }
    const auto whole = as_string(*code);
    const bool was_divided = whole.size() > nearly_longest_string || argument == u'(' + literal_for(*code) + u')';
    return was_divided && whole != argument ? std::optional(whole) : std::nullopt;
}

// Takes away one thing that was added, if there is any.
bool take_back_addition(std::u16string& formula) {
    for (const auto& call : FormulaText::parse(formula).calls) {
        if (call.is_split) {
            formula = restyled(formula, call, call.has_spill_mark, false);
            return true;
        }
        const auto& code = call.code_argument;
        if (const auto literal = as_one_string(code)) {
            formula.replace(formula.find(code, call.begin), code.size(), *literal);
            return true;
        }
    }
    return false;
}

// The name that people know a function by, if the API spells it otherwise.
std::optional<std::u16string> short_name_of(const OUString& name) {
    // The short names of these belong to other functions.
    constexpr std::array<std::u16string_view, 12> taken{u"CONVERT", u"CUMIPMT",     u"CUMPRINC", u"DURATION",
                                                        u"EFFECT",  u"GCD",         u"ISEVEN",   u"ISODD",
                                                        u"LCM",     u"NETWORKDAYS", u"NOMINAL",  u"WEEKNUM"};
    OUString rest;
    if (name.startsWith("ORG.PYFORCALC.ADDIN.", &rest)) {
        return (rest.startsWith("PY") ? u"" : u"PY.") + std::u16string(view_of(rest));
    }
    if (name.startsWith("COM.SUN.STAR.SHEET.ADDIN.ANALYSIS.GET", &rest) &&
        std::ranges::find(taken, view_of(rest)) == taken.end()) {
        return std::u16string(view_of(rest));
    }
    return std::nullopt;
}

std::u16string with_short_names(std::u16string_view formula) {
    constexpr std::u16string_view name_letters = u"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._";
    std::u16string text;
    for (char16_t quote = 0; !formula.empty();) {
        if (const auto name = quote == 0 ? formula.substr(0, formula.find_first_not_of(name_letters)) : u"";
            !name.empty()) {
            text += short_name_of(from_utf16(name).toAsciiUpperCase()).value_or(std::u16string(name));
            formula.remove_prefix(name.size());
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

} // namespace pyforcalc::calc
