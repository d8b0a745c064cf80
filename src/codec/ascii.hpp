#pragma once

// Unlike <cctype>, these take UTF-16 and ignore the locale.

namespace pyforcalc::codec {

constexpr bool is_ascii_letter(char16_t unit) {
    return (unit >= u'a' && unit <= u'z') || (unit >= u'A' && unit <= u'Z');
}

constexpr bool is_ascii_digit(char16_t unit) {
    return unit >= u'0' && unit <= u'9';
}

} // namespace pyforcalc::codec
