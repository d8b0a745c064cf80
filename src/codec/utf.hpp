#pragma once

#include <boost/locale/encoding_utf.hpp>

#include <string>
#include <string_view>

namespace pyforcalc::codec {

// Both leave out what is not valid.
inline std::string utf8_of(std::u16string_view text) {
    return boost::locale::conv::utf_to_utf<char>(text.data(), text.data() + text.size());
}

inline std::u16string utf16_of(std::string_view text) {
    return boost::locale::conv::utf_to_utf<char16_t>(text.data(), text.data() + text.size());
}

} // namespace pyforcalc::codec
