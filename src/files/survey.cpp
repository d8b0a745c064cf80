#include "files/survey.hpp"

#include "excel/read/py_call.hpp"
#include "files/file_scan.hpp"
#include "formula/foreign_names.hpp"
#include "formula/formula_text.hpp"
#include "office/cell_ranges.hpp"
#include "office/strings.hpp"
#include "office/trust/source.hpp"
#include "office/unknown_functions.hpp"

#include <com/sun/star/container/XIndexAccess.hpp>

#include <algorithm>

namespace pyforcalc::calc {
namespace {

// An .xls file holds our functions as macros, which Calc then doesn't find.
bool is_xls(const Document& document) {
    OUString filter;
    load_argument(document.model(), "FilterName") >>= filter;
    return filter.startsWith("MS Excel 9") || filter.startsWith("MS Excel 5");
}

// Saving as .xls cuts a longer string to this length, and half of the code must not run.
bool may_be_cut_by_xls(std::u16string_view formula) {
    constexpr std::size_t longest_string = 255;
    return std::ranges::any_of(tokens_of(formula), [](Token token) {
        std::u16string value;
        return take_string(token.text, value) && value.size() == longest_string;
    });
}

// Calc drops the spaces that mark a spill when it reads an .xls file, so a spill looks like an array of fixed size.
// Spills are far more common, and one that was taken for fixed would cut its result without a sign.
Formula with_spill_mark_restored(Formula formula) {
    if (const auto text = FormulaText::parse(formula.text); formula.is_array && text.is_one_call) {
        formula.text = restyled(formula.text, text.calls.back(), true, text.calls.back().is_split);
    }
    return formula;
}

class Surveyor {
public:
    explicit Surveyor(const Document& document) : document_(document) {}

    Survey look(const Reference<XComponentContext>& context) && {
        const auto areas = all_formula_areas();
        if (is_many_cells(areas) && !file_may_hold_python(context, document_)) {
            return {};
        }
        for (const auto& area : areas) {
            look_at_cells(area);
        }
        look_at_names(document_.model());
        for (std::int32_t sheet = 0, count = document_.sheet_count(); sheet < count; ++sheet) {
            look_at_names(as<css::beans::XPropertySet>(document_.sheet(sheet)));
        }
        if (is_xls_) {
            std::erase_if(own_formulas_, [](const Formula& formula) { return may_be_cut_by_xls(formula.text); });
            std::ranges::transform(own_formulas_, std::back_inserter(survey_.formulas), with_spill_mark_restored);
        } else if (!own_formulas_.empty() && is_xlsx_saved_without_us(context, document_)) {
            std::ranges::copy_if(own_formulas_, std::back_inserter(survey_.formulas),
                                 [&](const Formula& formula) { return !has_cut_string(formula); });
        }
        return std::move(survey_);
    }

private:
    [[nodiscard]] std::vector<Block> all_formula_areas() const {
        std::vector<Block> areas;
        for (std::int32_t sheet = 0, count = document_.sheet_count(); sheet < count; ++sheet) {
            std::ranges::copy(formula_areas(document_.sheet(sheet)), std::back_inserter(areas));
        }
        return areas;
    }

    static bool is_many_cells(const std::vector<Block>& areas) {
        std::int64_t cells = 0;
        for (const auto& area : areas) {
            cells += std::int64_t{area.rows} * area.columns;
        }
        return cells > 1000;
    }

    void look_at_cells(const Block& area) {
        for (auto column = area.first.column; column < area.first.column + area.columns; ++column) {
            for (auto row = area.first.row; row < area.first.row + area.rows; ++row) {
                const Position position{.sheet = area.first.sheet, .row = row, .column = column};
                if (const auto formula = document_.formula_at(position)) {
                    if (formula->block.first == position) {
                        look_at_formula(*formula);
                    }
                    row = std::max(row, formula->block.last().row);
                }
            }
        }
    }

    void look_at_formula(const Formula& formula) {
        const std::u16string_view text = formula.text;
        if (excel::calls_excel_python(text)) {
            survey_.excel_cells.push_back(formula.block.first);
        }
        const auto calls = unknown_calls(text, [&] { return document_.cell(formula.block.first); });
        if (calls.empty() && calls_python(text)) {
            own_formulas_.push_back(formula);
        }
        if (calls.empty() || has_cut_string(formula)) {
            return;
        }
        auto& repaired = survey_.formulas.emplace_back(formula);
        repaired.text = with_own_names(text, calls);
        if (calls.front().is_librepy && !formula.is_array && is_whole_formula(text, calls.front())) {
            survey_.librepy_origins.push_back(repaired);
        }
    }

    // Calc cuts a string that is too long for it, and entering the formula again would run half of the code.
    [[nodiscard]] bool has_cut_string(const Formula& formula) const {
        constexpr std::int32_t string_overflow = 513;
        return formula.text.size() > 1000 && document_.error_at(formula.block.first) == string_overflow;
    }

    void look_at_names(const Reference<css::beans::XPropertySet>& owner) {
        const auto names = as<css::container::XIndexAccess>(owner->getPropertyValue("NamedRanges"));
        for (sal_Int32 index = 0, count = names->getCount(); index < count; ++index) {
            const auto name = as<css::sheet::XNamedRange>(names->getByIndex(index));
            const auto content = name->getContent();
            if (const auto calls = unknown_calls(view_of(content), [&] { return name; }); !calls.empty()) {
                survey_.names.push_back({name, from_utf16(with_own_names(view_of(content), calls))});
            } else if (is_xls_ && calls_python(view_of(content)) && !may_be_cut_by_xls(view_of(content))) {
                survey_.names.push_back({name, content});
            }
        }
    }

    // A name that Calc knows belongs to a macro or to another extension, and stays theirs.
    template <typename GetHolder>
    std::vector<ForeignCall> unknown_calls(std::u16string_view text, GetHolder holder) {
        auto calls = foreign_calls(text);
        std::erase_if(calls, [&](const ForeignCall& call) { return !unknown_.include(call.name, holder()); });
        survey_.has_librepy = survey_.has_librepy || std::ranges::any_of(calls, &ForeignCall::is_librepy);
        survey_.has_python = survey_.has_python || !calls.empty() || calls_python(text);
        return calls;
    }

    const Document& document_;
    bool is_xls_ = is_xls(document_);
    Survey survey_;
    std::vector<Formula> own_formulas_;
    UnknownFunctions unknown_{document_};
};

} // namespace

Survey Survey::of(const Reference<XComponentContext>& context, const Document& document) {
    return Surveyor(document).look(context);
}

} // namespace pyforcalc::calc
