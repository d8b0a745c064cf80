#pragma once

// Takes our functions out of formulas that can do without them. Formulas have a file's references, and `;` between
// their arguments.

#include "formula/formula_text.hpp"

#include <functional>

namespace pyforcalc::excel::write {

// Each gives nothing where the call has to stay.
struct Replacements {
    using Text = std::optional<std::u16string>;

    // For PY.SPILL(cell).
    std::function<Text(std::u16string_view cell)> spill;
    // For PY.CALL("excel.field"; object; field).
    std::function<Text(std::u16string_view object, std::u16string_view field)> field{};
};

struct OrdinaryFormula {
    std::u16string text;
    // It computes with a spill cell by cell, which a plain formula does with an array but not with a range.
    bool needs_array = false;
    // It has other ranges, which may mean something else in an array formula.
    bool has_other_ranges = false;
};

// Nothing if a call of ours would be left.
std::optional<OrdinaryFormula> as_ordinary(std::u16string_view formula, const Replacements& replacements);

// Whether it calls a function that came with Excel's dynamic arrays, such as SORT.
bool calls_dynamic_function(std::u16string_view formula);

// The named expressions that can't do without Python, themselves or through others.
class PythonNames {
public:
    void add(std::u16string name) { names_.push_back(std::move(name)); }
    [[nodiscard]] const std::vector<std::u16string>& all() const { return names_; }
    [[nodiscard]] bool are_used_by(std::u16string_view formula) const;

private:
    std::vector<std::u16string> names_;
};

} // namespace pyforcalc::excel::write
