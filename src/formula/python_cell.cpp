#include "formula/python_cell.hpp"

#include "codec/utf.hpp"
#include "formula/argument_text.hpp"

#include <algorithm>
#include <span>

namespace pyforcalc::formula {
namespace {

constexpr std::u16string_view mark_start = u"%ref";

std::optional<bool> flag_in(std::u16string_view argument) {
    if (const auto number = number_of(argument)) {
        return *number != 0;
    }
    if (starts_with_name(argument, u"TRUE")) {
        return true;
    }
    return argument.empty() || starts_with_name(argument, u"FALSE") ? std::optional(false) : std::nullopt;
}

// Without the $ before a sheet, or the last row of a range that is open at its end.
std::u16string as_people_write(std::u16string_view address, bool is_excel_style) {
    constexpr std::u16string_view last_row = u"$1048576";
    std::u16string text;
    const auto plain = with_plain_ref_errors(without_spaces(address));
    for (auto [kind, part, begin] : tokens_of(plain)) {
        if (kind == TokenKind::sheet) {
            part.remove_prefix(part.starts_with(u'$') ? 1 : 0);
            text.append(part.substr(0, part.size() - 1)) += is_excel_style ? u'!' : u'.';
        } else {
            const bool is_open = kind == TokenKind::range && part.ends_with(last_row);
            text += part.substr(0, part.size() - (is_open ? last_row.size() : 0));
        }
    }
    return text;
}

} // namespace

std::optional<Mark> Mark::take(std::u16string_view& text) {
    if (!text.starts_with(mark_start)) {
        return std::nullopt;
    }
    Mark mark;
    auto rest = text.substr(mark_start.size());
    for (; !rest.empty() && rest[0] >= u'0' && rest[0] <= u'9' && mark.number < 1000; rest.remove_prefix(1)) {
        mark.number = mark.number * 10 + (rest[0] - u'0');
    }
    mark.is_excel_style = rest.starts_with(u'!');
    rest.remove_prefix(mark.is_excel_style ? 1 : 0);
    if (mark.number == 0 || !rest.starts_with(u'%')) {
        return std::nullopt;
    }
    text = rest.substr(1);
    return mark;
}

std::u16string Mark::text() const {
    return std::u16string(mark_start) + codec::utf16_of(std::to_string(number)) + (is_excel_style ? u"!%" : u"%");
}

std::u16string place_argument(std::u16string_view address, std::u16string_view detail) {
    auto text = std::u16string(own::at.api_name).append(u"(").append(address);
    return text + (detail.empty() ? u")" : u';' + literal_for(detail) + u')');
}

std::u16string_view address_in(std::u16string_view argument) {
    for (Lexer lexer(argument); const auto token = lexer.next();) {
        if (token->kind == TokenKind::function && own_function(token->text) == &own::at) {
            const auto inside = argument.substr(argument.find(u'(', token->end()) + 1);
            return inside.substr(0, argument_length(inside));
        }
    }
    return {};
}

std::u16string detail_in(std::u16string_view argument) {
    const auto address = address_in(argument);
    auto rest =
        argument.substr(address.empty() ? argument.size() : static_cast<std::size_t>(address.end() - argument.begin()));
    if (!rest.starts_with(u';')) {
        return {};
    }
    rest.remove_prefix(1);
    return literal_of(rest.substr(0, argument_length(rest))).value_or(u"");
}

std::u16string place_or_value(std::u16string_view name, std::u16string_view detail) {
    const std::u16string text(name);
    return u"IF(ISREF(" + text + u");" + place_argument(name, detail) + u';' + text + u')';
}

bool is_place(std::u16string_view argument) {
    const auto address = address_in(argument);
    const auto detail = detail_in(argument);
    return !address.empty() &&
           (argument == place_argument(address, detail) || argument == place_or_value(address, detail));
}

std::optional<PythonCell> PythonCell::of(std::u16string_view formula, const CallSite& call) {
    auto code = call.function == &own::cell ? literal_of(call.code_argument) : std::nullopt;
    if (!code) {
        return std::nullopt;
    }
    const auto arguments = arguments_of(formula, call);
    const auto is_object = flag_in(arguments.size() > 1 ? arguments[1] : u"");
    const bool is_stored = arguments.size() > 3 && literal_of(arguments[2]) == python_cell_version;
    if (!is_object || (arguments.size() > 2 && !is_stored)) {
        return std::nullopt;
    }
    PythonCell cell{.code = std::move(*code), .is_object = *is_object};
    if (!is_stored) {
        return cell;
    }
    cell.own_address = address_in(arguments[3]);
    for (const auto argument : std::span(arguments).subspan(4)) {
        if (auto detail = detail_in(argument); is_link_detail(detail)) {
            cell.links.push_back({.address = std::u16string(address_in(argument)), .names = std::move(detail)});
        } else {
            cell.references.emplace_back(argument);
        }
    }
    return cell;
}

std::u16string PythonCell::in_place_of(std::u16string_view formula, const CallSite& call) const {
    auto text = std::u16string(own::cell.api_name) + u'(' + literal_for(code);
    if (own_address.empty()) {
        text += is_object ? u";1" : u"";
    } else {
        text += (is_object ? u";1;" : u";0;") + as_string(python_cell_version) + u';' + place_argument(own_address);
        for (const auto& reference : references) {
            text += u';' + reference;
        }
        for (const auto& link : links) {
            text += u';' + place_argument(link.address, link.names);
        }
    }
    text += call.has_spill_mark ? u"   )" : u")";
    return std::u16string(formula).replace(call.begin, call.end - call.begin, text);
}

std::u16string PythonCell::with_addresses(std::u16string_view text) const {
    std::u16string shown;
    while (!text.empty()) {
        auto rest = text;
        const auto mark = Mark::take(rest);
        if (!mark || mark->number > references.size() + links.size()) {
            shown += text.front();
            text.remove_prefix(1);
            continue;
        }
        text = rest;
        const bool is_link = mark->number > references.size();
        auto address = as_people_write(is_link ? links[mark->number - references.size() - 1].address
                                               : address_in(references[mark->number - 1]),
                                       mark->is_excel_style);
        if (is_link) {
            std::erase(address, u'$');
        }
        const char16_t quote = shown.ends_with(u'\'') || shown.ends_with(u'"') ? shown.back() : u'\0';
        for (const char16_t unit : address) {
            shown.append(unit == quote ? 1 : 0, u'\\') += unit;
        }
    }
    return shown;
}

} // namespace pyforcalc::formula
