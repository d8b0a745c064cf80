#include "engine/py_cell.hpp"

#include "engine/error_codes.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace pyforcalc::engine {
namespace {

// Calc writes a name in a formula just as it was defined.
struct PythonNames {
    std::set<std::u16string> run_code;
    std::set<std::u16string> make_handles;
};

bool uses_any(const FormulaText& text, const std::set<std::u16string>& names) {
    return std::ranges::any_of(text.names, [&](const auto& name) { return names.contains(name); });
}

PythonNames python_names(const Sheets& sheets) {
    std::vector<std::pair<std::u16string, FormulaText>> defined;
    for (const auto& [name, content, sheet] : sheets.names()) {
        defined.emplace_back(name, FormulaText::parse(content));
    }
    PythonNames names;
    for (bool has_grown = true; std::exchange(has_grown, false);) {
        for (const auto& [name, text] : defined) {
            if (!text.calls.empty() || uses_any(text, names.run_code)) {
                has_grown |= names.run_code.insert(name).second;
            }
            if (text.makes_handles || uses_any(text, names.make_handles)) {
                has_grown |= names.make_handles.insert(name).second;
            }
        }
    }
    return names;
}

} // namespace

PyFormula PyFormula::of(Formula formula) {
    auto text = FormulaText::parse(formula.text);
    PyFormula parsed{.formula = std::move(formula), .text = std::move(text), .codes = {}};
    for (const auto& call : parsed.text.calls) {
        const auto literal = literal_of(call.code_argument);
        parsed.codes.push_back(literal ? std::optional(id_of_code(*literal)) : std::nullopt);
    }
    return parsed;
}

bool PyFormula::may_call(CodeId code) const {
    return name_runs_code || std::ranges::any_of(codes, [&](const auto& own) { return own.value_or(code) == code; });
}

std::vector<PyFormula> python_formulas(const Sheets& sheets, const std::vector<Block>& blocks) {
    const auto names = python_names(sheets);
    const bool has_names = !names.run_code.empty() || !names.make_handles.empty();
    std::vector<PyFormula> found;
    for (const auto& block : blocks) {
        for (auto& formula : sheets.formulas_in(block)) {
            if (!has_names && !calls_python(formula.text)) {
                continue;
            }
            auto parsed = PyFormula::of(std::move(formula));
            parsed.name_runs_code = uses_any(parsed.text, names.run_code);
            parsed.name_makes_handle = uses_any(parsed.text, names.make_handles);
            if (parsed.text.calls_us || parsed.name_runs_code || parsed.name_makes_handle) {
                found.push_back(std::move(parsed));
            }
        }
    }
    // An array can reach into several blocks.
    if (!std::ranges::is_sorted(found, {}, &PyFormula::position)) {
        std::ranges::sort(found, {}, &PyFormula::position);
    }
    found.erase(std::ranges::unique(found, {}, &PyFormula::position).begin(), found.end());
    return found;
}

std::optional<std::u16string> written_code(const Sheets& sheets, const PyFormula& formula, const CallSite& call) {
    auto literal = literal_of(call.code_argument);
    return literal ? literal : sheets.code_in(formula.position().sheet, call.code_argument);
}

Face face_of(const Shown& shown) {
    if (shown.error != 0) {
        return face_of(codec::Cell::of_error(error_of_calc_code(shown.error)));
    }
    return face_of(shown.text ? codec::Cell::of_text(*shown.text) : codec::Cell::of_number(shown.number));
}

} // namespace pyforcalc::engine
