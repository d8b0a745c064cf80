#pragma once

#include <string>
#include <string_view>

namespace pyforcalc::formula {

// The API's syntax, from a test's shorter one in which @ stands for the prefix of our functions.
inline std::u16string api(std::u16string_view formula) {
    std::u16string text;
    for (const char16_t unit : formula) {
        text += unit == u'@' ? u"ORG.PYFORCALC.ADDIN." : std::u16string(1, unit);
    }
    return text;
}

// For a failure's message.
inline std::string ascii(std::u16string_view text) {
    return {text.begin(), text.end()};
}

} // namespace pyforcalc::formula
