#include "office/short_text.hpp"

#include "office/strings.hpp"

#include <rtl/character.hxx>

#include <algorithm>

namespace pyforcalc::calc {
namespace {

bool splits_pair(std::u16string_view text, std::size_t index) {
    return index > 0 && index < text.size() && rtl::isHighSurrogate(text[index - 1]) &&
           rtl::isLowSurrogate(text[index]);
}

} // namespace

std::size_t boundary_near(std::u16string_view text, std::size_t index) {
    return splits_pair(text, index) ? index + 1 : std::min(index, text.size());
}

std::string valid_utf8(std::u16string_view text) {
    std::u16string mended(text);
    for (std::size_t index = 0; index < text.size(); ++index) {
        const bool is_half = rtl::isHighSurrogate(text[index]) || rtl::isLowSurrogate(text[index]);
        if (is_half && !splits_pair(text, index) && !splits_pair(text, index + 1)) {
            mended[index] = u'\uFFFD';
        }
    }
    return to_utf8(from_utf16(mended));
}

std::string shortened(std::string_view text, std::size_t longest) {
    const auto decoded = from_utf8(text);
    const auto units = view_of(decoded);
    if (units.size() <= longest) {
        return valid_utf8(units);
    }
    const auto head_end = boundary_near(units, longest / 2);
    const auto tail_start = boundary_near(units, units.size() - longest / 2);
    return valid_utf8(units.substr(0, head_end)) + " [" + std::to_string(tail_start - head_end) +
           " characters left out] " + valid_utf8(units.substr(tail_start));
}

} // namespace pyforcalc::calc
