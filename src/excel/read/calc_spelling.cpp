#include "excel/read/calc_spelling.hpp"

#include "formula/argument_text.hpp"

#include <algorithm>
#include <utility>

namespace pyforcalc::excel {
namespace {

using formula::Token;
using formula::TokenKind;

constexpr std::u16string_view named_field_prefix = u"_xlfn._DF_";

bool is_call_of(const Token& token, std::u16string_view name) {
    constexpr std::u16string_view prefix = u"_xlfn.";
    const auto start = formula::starts_with_name(token.text, prefix) ? prefix.size() : 0;
    return token.kind == TokenKind::function && formula::is_same_name(token.text.substr(start), name);
}

bool is_named_field(const Token& token) {
    return token.kind == TokenKind::function && formula::starts_with_name(token.text, named_field_prefix);
}

std::optional<std::u16string> in_double_brackets(const Token& token) {
    for (const std::u16string_view part : {u"[#All]", u"[#Data]", u"[#Headers]", u"[#Totals]", u"[#This Row]"}) {
        if (token.kind == TokenKind::table_part && formula::is_same_name(token.text, part)) {
            return u'[' + std::u16string(part) + u']';
        }
    }
    return std::nullopt;
}

// The arguments of a call that has yet to be closed, as far as they are written.
struct OpenCall {
    bool is_field = false;
    std::u16string field_name{};
    std::vector<std::u16string> arguments{u""};
};

std::u16string closed_call(OpenCall call, const formula::KnownNames& known) {
    auto& arguments = call.arguments;
    if (call.is_field) {
        // A third argument of _FV only says how Excel displays the formula.
        arguments.resize(2);
        const auto owner = formula::without_spaces(arguments[0]);
        arguments = {u"\"excel.field\"", formula::as_place(owner, known).value_or(std::u16string(owner)),
                     call.field_name.empty() ? arguments[1] : formula::as_string(call.field_name)};
    }
    std::u16string text;
    for (const auto& argument : arguments) {
        text += (text.empty() ? u'(' : u';') + argument;
    }
    return text + u')';
}

std::u16string field_name_of(const Token& token, const std::set<std::u16string>& field_names) {
    const auto name = token.text.substr(named_field_prefix.size());
    const auto known = std::ranges::find_if(field_names, [&](auto& each) { return formula::is_same_name(each, name); });
    return known != field_names.end() ? *known : std::u16string(name);
}

} // namespace

bool needs_respelling(std::u16string_view text) {
    return std::ranges::any_of(formula::tokens_of(text), [](const Token& token) {
        return is_call_of(token, u"ANCHORARRAY") || is_call_of(token, u"_FV") || is_named_field(token) ||
               in_double_brackets(token);
    });
}

std::vector<std::u16string> field_names_in(std::u16string_view text) {
    std::vector<std::u16string> names;
    for (const auto& token : formula::tokens_of(text)) {
        if (is_named_field(token)) {
            names.emplace_back(token.text.substr(named_field_prefix.size()));
        }
    }
    return names;
}

std::u16string respelled_for_calc(std::u16string_view text, const std::set<std::u16string>& field_names,
                                  const formula::KnownNames& known) {
    // The first stands for the formula itself.
    std::vector<OpenCall> open(1);
    OpenCall next;
    bool is_in_array = false;
    for (const auto& token : formula::tokens_of(text)) {
        auto& written = open.back().arguments.back();
        is_in_array = token.kind == TokenKind::array_open || (is_in_array && token.kind != TokenKind::array_close);
        if (is_call_of(token, u"ANCHORARRAY")) {
            written += formula::own::spill.api_name;
        } else if (is_call_of(token, u"_FV") || is_named_field(token)) {
            written += formula::own::call.api_name;
            next = {.is_field = true, .field_name = is_named_field(token) ? field_name_of(token, field_names) : u""};
        } else if (token.kind == TokenKind::open) {
            open.push_back(std::exchange(next, {}));
        } else if (token.kind == TokenKind::separator && open.size() > 1 && !is_in_array) {
            open.back().arguments.emplace_back();
        } else if (token.kind == TokenKind::close && open.size() > 1) {
            const auto call = closed_call(std::move(open.back()), known);
            open.pop_back();
            open.back().arguments.back() += call;
        } else {
            written += in_double_brackets(token).value_or(std::u16string(token.text));
        }
    }
    return open.size() == 1 ? open.front().arguments.front() : std::u16string(text);
}

} // namespace pyforcalc::excel
