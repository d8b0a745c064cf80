#include "formula/foreign_names.hpp"

#include <algorithm>
#include <array>

namespace pyforcalc::formula {
namespace {

struct Spelling {
    std::u16string_view foreign;
    std::u16string_view own;
    bool is_librepy = false;
};

constexpr std::array spellings{
    Spelling{u"PY", u"ORG.PYFORCALC.ADDIN.PY"},
    Spelling{u"PYTHON", u"ORG.PYFORCALC.ADDIN.PYTHON"},
    Spelling{u"PY.RANGE", u"ORG.PYFORCALC.ADDIN.RANGE"},
    Spelling{u"PY.OBJECT", u"ORG.PYFORCALC.ADDIN.OBJECT"},
    Spelling{u"PY.ERROR", u"ORG.PYFORCALC.ADDIN.ERROR"},
    Spelling{u"PY.TEXTS", u"ORG.PYFORCALC.ADDIN.TEXTS"},
    Spelling{u"PY.NUMBERS", u"ORG.PYFORCALC.ADDIN.NUMBERS"},
    Spelling{u"ORG.EXTENSION.WRITERAGENT.PYTHONFUNCTION.PY", u"ORG.PYFORCALC.ADDIN.PY", true},
    Spelling{u"ORG.EXTENSION.WRITERAGENT.PYTHONFUNCTION.PYTHON", u"ORG.PYFORCALC.ADDIN.PYTHON", true},
};

constexpr std::u16string_view formula_spaces = u" \t\r\n";

char16_t upper_case(char16_t letter) {
    return letter >= u'a' && letter <= u'z' ? static_cast<char16_t>(letter - u'a' + u'A') : letter;
}

bool is_name_letter(char16_t letter) {
    return (upper_case(letter) >= u'A' && upper_case(letter) <= u'Z') || (letter >= u'0' && letter <= u'9') ||
           letter == u'.' || letter == u'_' || letter > 127;
}

// A piece is a string, a quoted name, a name or any other letter. A doubled quote makes two strings, which does no
// harm.
std::size_t end_of_piece(std::u16string_view formula, std::size_t start) {
    const auto letter = formula[start];
    if (letter == u'"' || letter == u'\'') {
        return std::min(formula.find(letter, start + 1), formula.size() - 1) + 1;
    }
    auto end = start + 1;
    while (is_name_letter(letter) && end < formula.size() && is_name_letter(formula[end])) {
        ++end;
    }
    return end;
}

} // namespace

std::vector<ForeignCall> foreign_calls(std::u16string_view formula) {
    std::vector<ForeignCall> calls;
    for (std::size_t start = 0, end = 0; start < formula.size(); start = end) {
        end = end_of_piece(formula, start);
        const auto next = formula.find_first_not_of(formula_spaces, end);
        if (next == std::u16string_view::npos || formula[next] != u'(') {
            continue;
        }
        const auto name = formula.substr(start, end - start);
        for (const auto& spelling : spellings) {
            if (std::ranges::equal(name, spelling.foreign, {}, upper_case)) {
                calls.push_back({start, name, spelling.own, spelling.is_librepy});
            }
        }
    }
    return calls;
}

std::u16string with_own_names(std::u16string_view formula, const std::vector<ForeignCall>& calls) {
    std::u16string repaired;
    std::size_t copied = 0;
    for (const auto& call : calls) {
        repaired.append(formula.substr(copied, call.start - copied)).append(call.own_name);
        copied = call.start + call.name.size();
    }
    return repaired.append(formula.substr(copied));
}

bool is_whole_formula(std::u16string_view formula, const ForeignCall& call) {
    if (formula.find_first_not_of(formula_spaces, 1) != call.start) {
        return false;
    }
    int depth = 0;
    for (auto position = call.start; position < formula.size(); position = end_of_piece(formula, position)) {
        if (formula[position] == u'(') {
            ++depth;
        } else if (formula[position] == u')' && --depth == 0) {
            return position == formula.find_last_not_of(formula_spaces);
        }
    }
    return false;
}

} // namespace pyforcalc::formula
