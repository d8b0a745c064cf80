#include "inspect/unknown_names.hpp"

#include "office/strings.hpp"

#include <com/sun/star/container/XEnumeration.hpp>
#include <com/sun/star/container/XEnumerationAccess.hpp>
#include <com/sun/star/sheet/FormulaResult.hpp>
#include <com/sun/star/sheet/XCellAddressable.hpp>
#include <com/sun/star/sheet/XCellRangesQuery.hpp>

namespace pyforcalc::calc {
namespace {

// Whether a call outside quotes is to PY or PYTHON under any name but the one that Calc loads.
bool has_unloadable_python_call(const OUString& formula) {
    std::string name;
    char quote = 0;
    for (const char letter : to_utf8(formula.toAsciiUpperCase())) {
        if (quote != 0) {
            quote = letter == quote ? '\0' : quote;
        } else if ((letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') || letter == '.' ||
                   letter == '_') {
            name += letter;
        } else {
            const std::string last_part = name.substr(name.rfind('.') + 1);
            if (letter == '(' && (last_part == "PY" || last_part == "PYTHON" || name.starts_with("PY.")) &&
                !name.starts_with("ORG.PYFORCALC.ADDIN.")) {
                return true;
            }
            quote = letter == '"' || letter == '\'' ? letter : '\0';
            name.clear();
        }
    }
    return false;
}

} // namespace

std::vector<engine::CellFailure> find_unknown_python_names(const Document& document) {
    std::vector<engine::CellFailure> failures;
    for (std::int32_t sheet = 0; sheet < document.sheet_count(); ++sheet) {
        const auto errors = as<css::sheet::XCellRangesQuery>(document.sheet(sheet))
                                ->queryFormulaCells(css::sheet::FormulaResult::ERROR);
        for (const auto cells = errors->getCells()->createEnumeration(); cells->hasMoreElements() != 0;) {
            const auto cell = as<css::table::XCell>(cells->nextElement());
            if (has_unloadable_python_call(cell->getFormula())) {
                const auto address = as<css::sheet::XCellAddressable>(cell)->getCellAddress();
                failures.push_back({.address = document.name_of({.first = position_of(address)}),
                                    .message = "Calc doesn't know this function's name, and loading couldn't repair "
                                               "it: the function is another program's, a string in the formula is too "
                                               "long, or it is an array on a protected sheet",
                                    .traceback = {}});
            }
        }
    }
    return failures;
}

} // namespace pyforcalc::calc
