#include "excel/write/ordinary_formula.hpp"

#include "formula/argument_text.hpp"
#include "formula/python_cell.hpp"

#include <algorithm>
#include <array>

namespace pyforcalc::excel::write {
namespace {

using formula::TokenKind;

// In Excel's syntax a sheet's name looks like any other.
bool is_defined_name(const formula::Token& token, std::u16string_view text) {
    return token.kind == TokenKind::name && !text.substr(token.end()).starts_with(u'!');
}

std::u16string without_splits(std::u16string text) {
    while (true) {
        const auto calls = formula::FormulaText::parse(text).calls;
        const auto split = std::ranges::find(calls, true, &formula::CallSite::is_split);
        if (split == calls.end()) {
            return text;
        }
        text = formula::restyled(text, *split, split->has_spill_mark, false);
    }
}

// Whether the call is all of an argument that takes a whole range.
bool is_taken_whole(std::u16string_view text, const formula::CallSite& call) {
    std::vector<std::pair<std::u16string_view, std::size_t>> open_calls; // each with the argument that it is at
    formula::Token before;
    for (const auto& token : formula::tokens_without_spaces(text.substr(0, call.begin))) {
        if (token.kind == TokenKind::open || token.kind == TokenKind::array_open) {
            open_calls.emplace_back(before.kind == TokenKind::function ? before.text : u"", 0);
        } else if (!open_calls.empty() && token.kind == TokenKind::separator) {
            ++open_calls.back().second;
        } else if (!open_calls.empty() && (token.kind == TokenKind::close || token.kind == TokenKind::array_close)) {
            open_calls.pop_back();
        }
        before = token;
    }
    const auto after = formula::without_spaces(text.substr(call.end));
    return !open_calls.empty() && (before.kind == TokenKind::open || before.kind == TokenKind::separator) &&
           (after.starts_with(u';') || after.starts_with(u')')) &&
           formula::traits_of(open_calls.back().first).takes_whole_range(open_calls.back().second);
}

bool has_ranges(std::u16string_view text) {
    return std::ranges::any_of(formula::tokens_of(text), [&](const formula::Token& token) {
        return token.kind == TokenKind::range || is_defined_name(token, text) ||
               (token.kind == TokenKind::table_part && token.text.find(u':') != std::u16string_view::npos);
    });
}

Replacements::Text replacement_for(std::u16string_view text, const formula::CallSite& call,
                                   const Replacements& replacements) {
    const auto arguments = formula::arguments_of(text, call);
    if (call.function == &formula::own::spill && arguments.size() == 1) {
        return replacements.spill(arguments[0]);
    }
    const auto plain = [](std::u16string_view argument) {
        return formula::is_place(argument) ? formula::address_in(argument) : argument;
    };
    const bool is_field = call.function == &formula::own::call && arguments.size() == 3 &&
                          formula::literal_of(arguments[0]) == u"excel.field";
    return is_field && replacements.field ? replacements.field(plain(arguments[1]), plain(arguments[2])) : std::nullopt;
}

} // namespace

std::optional<OrdinaryFormula> as_ordinary(std::u16string_view formula, const Replacements& replacements) {
    OrdinaryFormula ordinary{.text = without_splits(std::u16string(formula))};
    auto& text = ordinary.text;
    ordinary.has_other_ranges = has_ranges(text);
    for (auto calls = formula::FormulaText::parse(text).calls; !calls.empty();
         calls = formula::FormulaText::parse(text).calls) {
        const auto& call = calls.front();
        const auto replacement = replacement_for(text, call, replacements);
        if (!replacement) {
            return std::nullopt;
        }
        ordinary.needs_array |= call.function == &formula::own::spill && !is_taken_whole(text, call);
        text.replace(call.begin, call.end - call.begin, *replacement);
    }
    return formula::calls_python(text) ? std::nullopt : std::optional(ordinary);
}

bool calls_dynamic_function(std::u16string_view formula) {
    static constexpr std::array functions{
        u"ANCHORARRAY", u"BYCOL",     u"BYROW",     u"CHOOSECOLS",   u"CHOOSEROWS", u"DROP",      u"EXPAND",
        u"FILTER",      u"GROUPBY",   u"HSTACK",    u"LAMBDA",       u"LET",        u"MAKEARRAY", u"MAP",
        u"PIVOTBY",     u"RANDARRAY", u"REDUCE",    u"REGEXEXTRACT", u"SCAN",       u"SEQUENCE",  u"SORT",
        u"SORTBY",      u"TAKE",      u"TEXTSPLIT", u"TOCOL",        u"TOROW",      u"TRIMRANGE", u"UNIQUE",
        u"VSTACK",      u"WRAPCOLS",  u"WRAPROWS",  u"XLOOKUP",      u"XMATCH"};
    return std::ranges::any_of(formula::tokens_of(formula), [](const formula::Token& token) {
        const auto name = token.text.substr(token.text.rfind(u'.') + 1);
        return token.kind == TokenKind::function && formula::starts_with_name(token.text, u"_xlfn.") &&
               std::ranges::any_of(functions, [&](const char16_t* each) { return formula::is_same_name(name, each); });
    });
}

bool PythonNames::are_used_by(std::u16string_view formula) const {
    return !names_.empty() && std::ranges::any_of(formula::tokens_of(formula), [&](const formula::Token& token) {
        return is_defined_name(token, formula) &&
               std::ranges::any_of(names_, [&](const auto& name) { return formula::is_same_name(name, token.text); });
    });
}

} // namespace pyforcalc::excel::write
