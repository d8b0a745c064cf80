#pragma once

#include "office/uno.hpp"

#include <rtl/string.hxx>

#include <charconv>
#include <string>
#include <string_view>

namespace pyforcalc::calc {

inline std::string to_utf8(const OUString& text) {
    const auto bytes = rtl::OUStringToOString(text, RTL_TEXTENCODING_UTF8);
    return {bytes.getStr(), static_cast<std::size_t>(bytes.getLength())};
}

// Invalid sequences are replaced.
inline OUString from_utf8(std::string_view text) {
    return text.empty() ? OUString()
                        : OUString(text.data(), static_cast<sal_Int32>(text.size()), RTL_TEXTENCODING_UTF8);
}

// The public SDK's code unit is a 16-bit integer, not char16_t.
inline std::u16string_view view_of(const OUString& text) {
    return {reinterpret_cast<const char16_t*>(text.getStr()), static_cast<std::size_t>(text.getLength())};
}

inline std::u16string to_utf16(const OUString& text) {
    return std::u16string(view_of(text));
}

inline OUString from_utf16(std::u16string_view text) {
    return text.empty()
               ? OUString()
               : OUString(reinterpret_cast<const sal_Unicode*>(text.data()), static_cast<sal_Int32>(text.size()));
}

// Nothing unless the whole text is a number, as C writes it.
template <typename Number>
std::optional<Number> number_in(std::string_view text) {
    Number number{};
    const auto* end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data(), end, number);
    return parsed.ec == std::errc{} && parsed.ptr == end ? std::optional(number) : std::nullopt;
}

} // namespace pyforcalc::calc
