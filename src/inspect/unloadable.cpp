#include "inspect/unloadable.hpp"

#include "formula/foreign_names.hpp"
#include "formula/formula_text.hpp"
#include "office/strings.hpp"

#include <com/sun/star/container/XEnumeration.hpp>
#include <com/sun/star/container/XEnumerationAccess.hpp>
#include <com/sun/star/sheet/FormulaResult.hpp>
#include <com/sun/star/sheet/XCellAddressable.hpp>
#include <com/sun/star/sheet/XCellRangesQuery.hpp>

#include <algorithm>
#include <set>

namespace pyforcalc::calc {
namespace {

bool has_unclosed_string(std::u16string_view formula) {
    return std::ranges::any_of(tokens_of(formula),
                               [](const Token& token) { return token.kind == TokenKind::string && !is_closed(token); });
}

// Empty if nothing in the formula's text keeps its Python from running. `error` is what the cell shows.
std::string why_unloadable(std::u16string_view formula, std::int32_t error) {
    constexpr std::int32_t invalid_character = 501;
    constexpr std::int32_t first_syntax_error =
        507; // brackets, operators and operands; then a formula that is too long
    constexpr std::int32_t string_too_long = 513;
    constexpr std::int32_t missing_macro = 531;
    if (calls_other_python(formula)) {
        return error == 0 ? "it calls Python through a function that isn't Python for Calc's, or that Calc doesn't know"
                          : "Calc doesn't know this function's name, and loading couldn't repair it: the function is "
                            "another program's, a string in the formula is too long, or it is an array on a protected "
                            "sheet";
    }
    if (error == 0 || !calls_python(formula)) {
        return {};
    }
    if (error == string_too_long) {
        return "a string is longer than Calc allows (Err:513). Join shorter strings with &, or put the code in cells";
    }
    if (error == invalid_character || (error >= first_syntax_error && error < string_too_long)) {
        return "Calc can't parse this formula, or one that it reads (Err:" + std::to_string(error) + ")";
    }
    if (error == missing_macro) {
        return "Calc finds no macro for a function here. In an .xls file, loading can't repair a Python formula if one "
               "of its strings was cut at 255 characters, or if it is an array on a protected sheet";
    }
    return has_unclosed_string(formula) ? "a string in the formula has no closing quote" : "";
}

} // namespace

std::vector<engine::CellFailure> find_unloadable_python(const Document& document, engine::Failures which) {
    namespace result = css::sheet::FormulaResult;
    const sal_Int32 results = result::ERROR | (which == engine::Failures::all ? result::VALUE | result::STRING : 0);
    std::vector<engine::CellFailure> failures;
    for (std::int32_t sheet = 0; sheet < document.sheet_count(); ++sheet) {
        const auto found = as<css::sheet::XCellRangesQuery>(document.sheet(sheet))->queryFormulaCells(results);
        for (const auto cells = found->getCells()->createEnumeration(); cells->hasMoreElements() != 0;) {
            const auto cell = as<css::table::XCell>(cells->nextElement());
            auto message = why_unloadable(view_of(cell->getFormula()), cell->getError());
            if (message.empty()) {
                continue;
            }
            // Each cell of an array gives its formula, but only the first stands for it.
            const auto position = position_of(as<css::sheet::XCellAddressable>(cell)->getCellAddress());
            if (const auto formula = document.formula_at(position); !formula || formula->block.first == position) {
                failures.push_back(
                    {.address = document.name_of({.first = position}), .message = std::move(message), .traceback = {}});
            }
        }
    }
    return failures;
}

void add_unloadable_python(const Document& document, std::vector<engine::CellFailure>& failures) {
    const auto unloadable = find_unloadable_python(document, engine::Failures::shown);
    std::set<std::string_view> addresses;
    for (const auto& failure : unloadable) {
        addresses.insert(failure.address);
    }
    std::erase_if(failures, [&](const engine::CellFailure& failure) { return addresses.contains(failure.address); });
    failures.insert(failures.end(), unloadable.begin(), unloadable.end());
}

} // namespace pyforcalc::calc
