#include "formula/formula_text.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace pyforcalc::formula {
namespace {

constexpr std::u16string_view function_prefix = u"org.pyforcalc.addin.";
constexpr std::u16string_view split_start = u"IF(";
constexpr std::u16string_view split_end = u">=\"\";ORG.PYFORCALC.ADDIN.TEXTS();ORG.PYFORCALC.ADDIN.NUMBERS())";
constexpr std::u16string_view marked_end = u"   )";
constexpr std::u16string_view character_start = u"UNICHAR(";
constexpr std::u16string_view spaces = u" \t\r\n";

bool starts_with_any_case(std::u16string_view text, std::u16string_view lower_case) {
    return std::ranges::equal(text.substr(0, lower_case.size()), lower_case, [](char16_t found, char16_t wanted) {
        return found == wanted || (found >= u'A' && found <= u'Z' && found + (u'a' - u'A') == wanted);
    });
}

// The next position that is outside any string or quoted name.
std::size_t step(std::u16string_view formula, std::size_t position) {
    const auto letter = formula[position];
    const auto last = letter == u'"' || letter == u'\'' ? formula.find(letter, position + 1) : position;
    return std::min(last, formula.size() - 1) + 1;
}

bool is_ours(std::u16string_view name, std::u16string_view function) {
    return name.size() == function_prefix.size() + function.size() && starts_with_any_case(name, function_prefix) &&
           starts_with_any_case(name.substr(function_prefix.size()), function);
}

bool runs_code(std::u16string_view name) {
    return is_ours(name, u"py") || is_ours(name, u"python") || is_ours(name, u"object");
}

bool ignores_text_identity(std::u16string_view name) {
    constexpr std::array<std::u16string_view, 12> functions{u"SUM",    u"AVERAGE", u"COUNT", u"COUNTA",
                                                            u"MIN",    u"MAX",     u"ROWS",  u"COLUMNS",
                                                            u"MEDIAN", u"PRODUCT", u"STDEV", u"VAR"};
    return runs_code(name) || std::ranges::find(functions, name) != functions.end();
}

struct OpenBracket {
    std::u16string_view name; // empty if it only groups
    std::size_t begin;
    std::size_t inside;
    std::size_t first_argument_end = std::u16string_view::npos;
};

OpenBracket open_bracket(std::u16string_view formula, std::size_t position) {
    const auto before = formula.substr(0, formula.substr(0, position).find_last_not_of(spaces) + 1);
    const auto begin = before.find_last_of(u" \t\r\n=<>+-*/^&;:~!(){}|%") + 1;
    return {.name = before.substr(begin), .begin = begin, .inside = position + 1};
}

CallSite call_site(std::u16string_view formula, const OpenBracket& bracket, std::size_t end,
                   std::u16string_view enclosing) {
    const auto before = formula.substr(0, bracket.begin);
    const auto after = formula.substr(end);
    const bool is_whole_argument = (without_spaces(before).ends_with(u'(') || without_spaces(before).ends_with(u';')) &&
                                   (without_spaces(after).starts_with(u')') || without_spaces(after).starts_with(u';'));
    const auto code_end = std::min(bracket.first_argument_end, end - 1);
    return {.begin = bracket.begin,
            .end = end,
            .code_argument = std::u16string(without_spaces(formula.substr(bracket.inside, code_end - bracket.inside))),
            .gives_handle = is_ours(bracket.name, u"object"),
            .is_split = enclosing == u"IF" && before.ends_with(split_start) && after.starts_with(split_end),
            .text_is_moot = is_whole_argument && ignores_text_identity(enclosing),
            .has_spill_mark = formula.substr(0, end).ends_with(marked_end)};
}

bool stands_alone(std::u16string_view formula, const CallSite& call) {
    const auto before = without_spaces(formula.substr(0, call.begin - (call.is_split ? split_start.size() : 0)));
    const auto after = without_spaces(formula.substr(call.end + (call.is_split ? split_end.size() : 0)));
    // People who type a leading plus or spare brackets mean the same formula.
    return before.find_first_not_of(u"=+( \t\r\n") == std::u16string_view::npos &&
           after.find_first_not_of(u") \t\r\n") == std::u16string_view::npos;
}

// Takes UNICHAR(n) off the front.
bool take_character(std::u16string_view& formula, std::u16string& value) {
    if (!formula.starts_with(character_start)) {
        return false;
    }
    const auto rest = formula.substr(character_start.size());
    const auto digits = rest.substr(0, rest.find_first_not_of(u"0123456789"));
    if (digits.empty() || digits.size() > 5 || !rest.substr(digits.size()).starts_with(u')')) {
        return false;
    }
    const int unit = std::stoi(std::string(digits.begin(), digits.end()));
    value += static_cast<char16_t>(unit);
    formula = rest.substr(digits.size() + 1);
    return unit <= 0xFFFF;
}

bool fits_in_xml(char16_t unit) {
    return (unit >= u' ' && unit < 0xFFFE) || unit == u'\n' || unit == u'\t' || unit == u'\r';
}

// Whether another underscore would make _x0041_, which Calc escapes in an .xlsx formula but doesn't read back.
bool ends_in_xlsx_escape(std::u16string_view text) {
    const auto start = text.substr(0, text.find_last_not_of(u"0123456789abcdefABCDEF") + 1);
    return start.size() < text.size() && (start.ends_with(u"_x") || start.ends_with(u"_X"));
}

std::vector<std::u16string> literal_pieces(std::u16string_view text) {
    // Excel takes strings of 255 characters in a formula of 8,192. Past that, only Calc's limit of 1,024 counts.
    const std::size_t longest = text.size() <= 8192 ? 250 : 1000;
    std::vector<std::u16string> pieces;
    std::u16string open;
    const auto close = [&] {
        if (!open.empty()) {
            pieces.push_back(u'"' + std::exchange(open, {}) + u'"');
        }
    };
    for (const char16_t unit : text) {
        const bool ends_pair = unit >= 0xDC00 && unit <= 0xDFFF;
        if (!fits_in_xml(unit) || (open.size() >= longest && !ends_pair) ||
            (unit == u'_' && ends_in_xlsx_escape(open))) {
            close();
        }
        if (fits_in_xml(unit)) {
            open.append(unit == u'"' ? 2 : 1, unit);
        } else {
            const auto digits = std::to_string(unit);
            pieces.push_back(std::u16string(character_start) + std::u16string(digits.begin(), digits.end()) + u')');
        }
    }
    close();
    return pieces.empty() ? std::vector<std::u16string>{u"\"\""} : pieces;
}

} // namespace

std::u16string_view without_spaces(std::u16string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
    return text.substr(0, text.find_last_not_of(spaces) + 1);
}

bool calls_python(std::u16string_view formula) {
    for (std::size_t position = 0; position < formula.size(); position = step(formula, position)) {
        if (starts_with_any_case(formula.substr(position), function_prefix)) {
            return true;
        }
    }
    return false;
}

FormulaText FormulaText::parse(std::u16string_view formula) {
    FormulaText text;
    std::vector<OpenBracket> open;
    for (std::size_t position = 0; position < formula.size(); position = step(formula, position)) {
        if (formula[position] == u'(' || formula[position] == u'{') {
            open.push_back(open_bracket(formula, position));
        } else if (formula[position] == u';' && !open.empty()) {
            open.back().first_argument_end = std::min(open.back().first_argument_end, position);
        } else if ((formula[position] == u')' || formula[position] == u'}') && !open.empty()) {
            const auto bracket = open.back();
            open.pop_back();
            text.makes_handles |= is_ours(bracket.name, u"range") || is_ours(bracket.name, u"object");
            if (runs_code(bracket.name)) {
                text.calls.push_back(call_site(formula, bracket, position + 1, open.empty() ? u"" : open.back().name));
            }
        }
    }
    text.is_one_call =
        !text.calls.empty() && !text.calls.back().gives_handle && stands_alone(formula, text.calls.back());
    return text;
}

std::optional<std::u16string> literal_of(std::u16string_view argument) {
    std::u16string value;
    for (std::size_t depth = 0;; argument.remove_prefix(1)) {
        for (argument = without_spaces(argument); argument.starts_with(u'(');
             argument = without_spaces(argument.substr(1))) {
            ++depth;
        }
        if (!take_string(argument, value) && !take_character(argument, value)) {
            return std::nullopt;
        }
        for (argument = without_spaces(argument); depth > 0 && argument.starts_with(u')'); --depth) {
            argument = without_spaces(argument.substr(1));
        }
        if (!argument.starts_with(u'&')) {
            return argument.empty() && depth == 0 ? std::optional(value) : std::nullopt;
        }
    }
}

std::u16string literal_for(std::u16string_view text) {
    // Calc keeps the result of each &, so one long chain would take quadratic time and memory.
    constexpr std::size_t group_size = 32;
    const auto pieces = literal_pieces(text);
    const bool is_grouped = pieces.size() > group_size;
    std::u16string joined;
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        if (index > 0) {
            joined += is_grouped && index % group_size == 0 ? u")&(" : u"&";
        }
        joined += pieces[index];
    }
    return is_grouped ? u'(' + joined + u')' : joined;
}

std::u16string as_string(std::u16string_view text) {
    std::u16string quoted = u"\"";
    for (const char16_t unit : text) {
        quoted.append(unit == u'"' ? 2 : 1, unit);
    }
    return quoted + u'"';
}

bool take_string(std::u16string_view& formula, std::u16string& value) {
    for (std::size_t position = 1; formula.starts_with(u'"') && position < formula.size(); ++position) {
        if (formula.substr(position).starts_with(u"\"\"")) {
            ++position;
        } else if (formula[position] == u'"') {
            formula.remove_prefix(position + 1);
            return true;
        }
        value += formula[position];
    }
    return false;
}

std::u16string with_call_split(std::u16string_view formula, const CallSite& call) {
    std::u16string text(formula);
    return text.insert(call.end, split_end).insert(call.begin, split_start);
}

std::u16string restyled(std::u16string_view formula, const CallSite& call, bool spill_mark, bool split) {
    std::u16string text(formula);
    if (call.is_split != split) {
        text.replace(call.end, call.is_split ? split_end.size() : 0, split ? split_end : u"");
    }
    if (call.has_spill_mark != spill_mark) {
        const auto last_argument_end = text.find_last_not_of(u' ', call.end - 2) + 1;
        text.replace(last_argument_end, call.end - last_argument_end, spill_mark ? marked_end : u")");
    }
    if (call.is_split != split) {
        const auto old_start = call.is_split ? split_start.size() : 0;
        text.replace(call.begin - old_start, old_start, split ? split_start : u"");
    }
    return text;
}

} // namespace pyforcalc::formula
