#include "calc/formula_text.hpp"

#include <algorithm>

namespace pyforcalc::calc {
namespace {

constexpr std::u16string_view function_prefix = u"org.pyforcalc.addin.";

bool starts_with_any_case(std::u16string_view text, std::u16string_view lower_case) {
    return std::ranges::equal(text.substr(0, lower_case.size()), lower_case, [](char16_t found, char16_t wanted) {
        return found == wanted || (found >= u'A' && found <= u'Z' && found + (u'a' - u'A') == wanted);
    });
}

// The next position that is outside any string or quoted name.
std::size_t step(std::u16string_view formula, std::size_t position) {
    const auto letter = formula[position];
    const auto last = letter == u'"' || letter == u'\'' ? formula.find(letter, position + 1) : position;
    return std::min(last, formula.size() - 1) + 1;
}

} // namespace

bool calls_python(std::u16string_view formula) {
    for (std::size_t position = 0; position < formula.size(); position = step(formula, position)) {
        if (starts_with_any_case(formula.substr(position), function_prefix)) {
            return true;
        }
    }
    return false;
}

} // namespace pyforcalc::calc
