#include "ui/editor/call_text.hpp"

#include "formula/argument_text.hpp"

#include <algorithm>

namespace pyforcalc::ui::editor {
namespace {

CallText call_at(std::u16string_view formula, std::size_t begin) {
    const auto open = formula.find(u'(', begin);
    CallText call{.before = std::u16string(formula.substr(0, begin)),
                  .function = std::u16string(formula.substr(begin, open - begin))};
    auto rest = formula.substr(open + 1);
    const auto take_argument = [&] {
        const auto argument = rest.substr(0, formula::argument_length(rest));
        rest.remove_prefix(argument.size());
        return std::u16string(argument);
    };
    call.code = take_argument();
    while (rest.starts_with(u';')) {
        rest.remove_prefix(1);
        call.arguments.push_back(take_argument());
    }
    call.after = rest;
    return call;
}

} // namespace

std::vector<CallText> CallText::all_in(std::u16string_view formula) {
    auto sites = formula::FormulaText::parse(formula).calls;
    std::ranges::sort(sites, {}, &formula::CallSite::begin);
    std::vector<CallText> calls;
    calls.reserve(sites.size());
    for (const auto& site : sites) {
        if (auto cell = formula::PythonCell::of(formula, site); cell || site.takes_data()) {
            calls.emplace_back(call_at(formula, site.begin)).cell = std::move(cell);
        }
    }
    return calls;
}

std::u16string CallText::formula() const {
    auto text = before + function + u'(' + code;
    for (const auto& argument : arguments) {
        text.append(u";").append(argument);
    }
    return text + after;
}

bool is_empty_call(std::u16string_view formula) {
    const auto tokens = formula::tokens_without_spaces(formula);
    if (tokens.size() != 4 || tokens[1].kind != formula::TokenKind::function) {
        return false;
    }
    const auto* function = formula::own_function(tokens[1].text);
    return function == &formula::own::py || function == &formula::own::python || function == &formula::own::cell;
}

} // namespace pyforcalc::ui::editor
