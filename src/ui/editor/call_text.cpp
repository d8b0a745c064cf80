#include "ui/editor/call_text.hpp"

#include "formula/argument_text.hpp"

#include <algorithm>

namespace pyforcalc::ui::editor {
namespace {

CallText call_at(std::u16string_view formula, std::size_t begin) {
    CallText call{.before = std::u16string(formula.substr(0, formula.find(u'(', begin) + 1))};
    auto rest = formula.substr(call.before.size());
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
        calls.push_back(call_at(formula, site.begin));
    }
    return calls;
}

std::u16string CallText::formula() const {
    auto text = before + code;
    for (const auto& argument : arguments) {
        text.append(u";").append(argument);
    }
    return text + after;
}

} // namespace pyforcalc::ui::editor
