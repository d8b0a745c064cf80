#include "inspect/unloadable.hpp"

#include "codec/utf.hpp"
#include "edit/script_functions.hpp"
#include "engine/error_codes.hpp"
#include "excel/read/py_call.hpp"
#include "formula/foreign_names.hpp"
#include "formula/formula_text.hpp"
#include "office/strings.hpp"
#include "workbook/workbook.hpp"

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
    constexpr std::int32_t string_too_long = 513;
    constexpr std::int32_t missing_macro = 531;
    if (excel::calls_excel_python(formula)) {
        return "it is a Python in Excel formula that couldn't be converted";
    }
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
    if (engine::is_syntax_error(error)) {
        return "Calc can't parse this formula, or one that it reads (Err:" + std::to_string(error) + ")";
    }
    if (error == missing_macro) {
        return "Calc finds no macro for a function here. In an .xls file, loading can't repair a Python formula if one "
               "of its strings was cut at 255 characters, or if it is an array on a protected sheet";
    }
    return has_unclosed_string(formula) ? "a string in the formula has no closing quote" : "";
}

// Calc writes a name that it doesn't know in small letters. A script that fails can't say which functions it has.
bool names_script_function(const Token& token, const ScriptFunctions& functions, std::u16string_view script) {
    const auto is_it = [&](std::u16string_view name) { return is_same_name(name, token.text); };
    if (token.kind != TokenKind::function ||
        std::ranges::any_of(token.text, [](char16_t unit) { return unit >= u'A' && unit <= u'Z'; })) {
        return false;
    }
    return functions.fault.empty() ? std::ranges::any_of(functions.names, is_it)
                                   : from_utf16(script).toAsciiLowerCase().indexOf(from_utf16(token.text)) >= 0;
}

} // namespace

void add_uncalled_functions(Workbook& workbook, std::vector<engine::CellFailure>& failures) {
    const auto functions = ScriptFunctions::of(workbook.session());
    if (functions.names.empty() && functions.fault.empty()) {
        return;
    }
    const auto script = workbook.session().initialization_script();
    const auto cause = functions.fault.empty() ? "it is in an array formula on a protected sheet" : functions.fault;
    std::set<std::string> listed;
    for (const auto& failure : failures) {
        listed.insert(failure.address);
    }
    for (const auto& block : workbook.sheets().used_blocks()) {
        for (const auto& formula : workbook.sheets().formulas_in(block)) {
            const auto tokens = tokens_of(formula.text);
            const auto name = std::ranges::find_if(
                tokens, [&](const Token& token) { return names_script_function(token, functions, script); });
            if (name == tokens.end()) {
                continue;
            }
            const auto address = workbook.document().name_of({.first = formula.block.first});
            if (listed.insert(address).second) {
                failures.push_back(
                    {.address = address,
                     .message = "the function " + codec::utf8_of(name->text) + " can't be called: " + cause,
                     .traceback = {}});
            }
        }
    }
}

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
    add_in_place_of_others(find_unloadable_python(document, engine::Failures::shown), failures);
}

void add_in_place_of_others(const std::vector<engine::CellFailure>& added, std::vector<engine::CellFailure>& failures) {
    std::set<std::string_view> addresses;
    for (const auto& failure : added) {
        addresses.insert(failure.address);
    }
    std::erase_if(failures, [&](const engine::CellFailure& failure) { return addresses.contains(failure.address); });
    failures.insert(failures.end(), added.begin(), added.end());
}

} // namespace pyforcalc::calc
