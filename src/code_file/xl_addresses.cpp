#include "code_file/xl_addresses.hpp"

#include "codec/ascii.hpp"
#include "codec/utf.hpp"

#include <algorithm>
#include <functional>
#include <map>

namespace pyforcalc::code_file {
namespace {

constexpr auto nowhere = std::u16string_view::npos;

std::u16string in_capitals(std::u16string_view text) {
    std::u16string capitals(text);
    std::ranges::transform(capitals, capitals.begin(), [](char16_t unit) {
        return unit >= u'a' && unit <= u'z' ? static_cast<char16_t>(unit - u'a' + u'A') : unit;
    });
    return capitals;
}

std::u16string with_xl_strings(std::u16string_view code,
                               const std::function<std::u16string(std::u16string_view)>& replacement) {
    std::u16string text;
    std::size_t done = 0;
    for (const auto written : xl_strings_in(code)) {
        const auto start = static_cast<std::size_t>(written.data() - code.data());
        text.append(code.substr(done, start - done)) += replacement(written);
        done = start + written.size();
    }
    return text.append(code.substr(done));
}

// One end of an address, such as Data!$B2 or D1#. A name stays as it is, and so does a row after $.
std::u16string end_filled_down(std::u16string_view end, std::int32_t rows, bool may_be_row) {
    constexpr std::size_t longest_row = 7;
    const auto take = [&](std::size_t from, bool (*test)(char16_t)) {
        return static_cast<std::size_t>(std::ranges::find_if_not(end.substr(from), test) - end.begin());
    };
    const auto start = end.find_last_of(u"!.") + 1;
    const auto letters = start + (end.substr(start).starts_with(u'$') ? 1 : 0);
    const auto digits = take(letters, codec::is_ascii_letter);
    const auto rest = take(digits, codec::is_ascii_digit);
    const auto column = in_capitals(end.substr(letters, digits - letters));
    const bool has_column =
        column.empty() ? may_be_row && letters == start : column.size() < 3 || (column.size() == 3 && column <= u"XFD");
    if (!has_column || rest == digits || rest - digits > longest_row || end[digits] == u'0' ||
        (rest < end.size() && end.substr(rest) != u"#")) {
        return std::u16string(end);
    }
    const auto row = std::stoi(codec::utf8_of(end.substr(digits, rest - digits))) + rows;
    return std::u16string(end.substr(0, digits)).append(codec::utf16_of(std::to_string(row))).append(end.substr(rest));
}

// No sheet's name holds a colon or a square bracket.
std::u16string address_filled_down(std::u16string_view address, std::int32_t rows) {
    if (address.find(u'[') != nowhere) {
        return std::u16string(address);
    }
    const auto colon = address.find(u':');
    return end_filled_down(address.substr(0, colon), rows, colon != nowhere) +
           (colon == nowhere ? u"" : u':' + end_filled_down(address.substr(colon + 1), rows, true));
}

} // namespace

std::vector<std::u16string_view> xl_strings_in(std::u16string_view code) {
    constexpr std::u16string_view call = u"xl(";
    std::vector<std::u16string_view> strings;
    for (auto at = code.find(call); at != nowhere; at = code.find(call, at + 1)) {
        const char16_t before = at > 0 ? code[at - 1] : u' ';
        const auto open = code.find_first_not_of(u" \t\n", at + call.size());
        if (codec::is_ascii_letter(before) || codec::is_ascii_digit(before) || before == u'_' || open == nowhere ||
            (code[open] != u'"' && code[open] != u'\'')) {
            continue;
        }
        auto close = open + 1;
        while (close < code.size() && code[close] != code[open]) {
            close += code[close] == u'\\' ? 2 : 1;
        }
        if (close < code.size()) {
            strings.push_back(code.substr(open + 1, close - open - 1));
            at = close;
        }
    }
    return strings;
}

Content filled_down(Content content, std::int32_t rows) {
    if (rows != 0 && is_python_cell(content.kind)) {
        content.code = with_xl_strings(content.code,
                                       [&](std::u16string_view address) { return address_filled_down(address, rows); });
    }
    return content;
}

std::optional<MovedCode> with_addresses_moved(std::u16string_view edited, std::u16string_view before,
                                              std::u16string_view after) {
    const auto nothing = [](std::u16string_view) { return std::u16string(); };
    const auto old_addresses = xl_strings_in(before);
    const auto new_addresses = xl_strings_in(after);
    if (old_addresses.size() != new_addresses.size() ||
        with_xl_strings(before, nothing) != with_xl_strings(after, nothing)) {
        return std::nullopt;
    }
    std::map<std::u16string_view, std::u16string_view> moves;
    bool has_any_moved = false;
    for (std::size_t index = 0; index < old_addresses.size(); ++index) {
        if (moves.emplace(old_addresses[index], new_addresses[index]).first->second != new_addresses[index]) {
            return std::nullopt;
        }
        // Calc respells a1 as A1.
        has_any_moved |= in_capitals(old_addresses[index]) != in_capitals(new_addresses[index]);
    }
    MovedCode moved;
    moved.code = with_xl_strings(edited, [&](std::u16string_view address) {
        const auto move = moves.find(address);
        if (move == moves.end() && has_any_moved) {
            moved.doubtful_address = address;
        }
        return std::u16string(move != moves.end() ? move->second : address);
    });
    return moved;
}

} // namespace pyforcalc::code_file
