#include "office/settle/python_cell.hpp"

#include "office/cell_ranges.hpp"
#include "office/error_codes.hpp"
#include "office/from_calc.hpp"
#include "office/strings.hpp"

#include <com/sun/star/sheet/XCellRangeData.hpp>

#include <algorithm>

namespace pyforcalc::calc {
namespace {

// Only "A1" and "$A$1:$A$9". Names and other sheets have rules of their own, and a wrong guess is worse than none.
bool is_plain_reference(std::u16string_view text) {
    return text.find_first_not_of(u"ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789$:") == std::u16string_view::npos &&
           text.find_first_of(u"0123456789") != std::u16string_view::npos &&
           (text.front() < u'0' || text.front() > u'9');
}

std::optional<kernel::CodeId> code_in_cells(const Document& document, std::int32_t sheet, std::u16string_view name) {
    std::optional<kernel::CodeId> code;
    // Code that can't be read here is simply unknown.
    error_of([&] {
        const auto cells = document.sheet(sheet)->getCellRangeByName(from_utf16(name));
        // A name such as CODE1 passes for an address until Calc spells out the cells.
        std::u16string address(view_of(absolute_name_of(cells)));
        std::u16string written(name);
        std::erase(address, u'$');
        std::erase(written, u'$');
        if (!address.ends_with(u'.' + written)) {
            return;
        }
        const auto rows = as<css::sheet::XCellRangeData>(cells)->getDataArray();
        const bool is_range = name.find(u':') != std::u16string_view::npos;
        code = kernel::id_of_code(code_from(is_range ? Any(rows) : rows[0][0]));
    });
    return code;
}

} // namespace

PythonCell PythonCell::of(const Document& document, Formula formula, bool reads_code_cells) {
    auto text = FormulaText::parse(formula.text);
    PythonCell cell{.formula = std::move(formula), .text = std::move(text), .codes = {}};
    for (const auto& call : cell.text.calls) {
        if (const auto literal = literal_of(call.code_argument)) {
            cell.codes.emplace_back(kernel::id_of_code(*literal));
        } else if (reads_code_cells && is_plain_reference(call.code_argument)) {
            cell.codes.push_back(code_in_cells(document, cell.position().sheet, call.code_argument));
        } else {
            cell.codes.emplace_back();
        }
    }
    return cell;
}

bool PythonCell::is_volatile_by_itself() const {
    if (!text.is_one_call || !literal_of(text.calls.back().code_argument)) {
        return false;
    }
    const auto& call = text.calls.back();
    auto arguments = std::u16string_view(formula.text).substr(call.begin, call.end - call.begin);
    arguments.remove_prefix(arguments.find(call.code_argument) + call.code_argument.size());
    constexpr std::u16string_view arithmetic = u" 0123456789.;()+-*/";
    constexpr std::u16string_view rand_between = u"COM.SUN.STAR.SHEET.ADDIN.ANALYSIS.GETRANDBETWEEN";
    bool is_volatile = false;
    while (arguments.find_first_not_of(arithmetic) != std::u16string_view::npos) {
        arguments.remove_prefix(arguments.find_first_not_of(arithmetic));
        const auto name = arguments.substr(0, arguments.find(u'('));
        if (name == arguments || (name != u"NOW" && name != u"RAND" && name != rand_between)) {
            return false;
        }
        arguments.remove_prefix(name.size());
        is_volatile = true;
    }
    return is_volatile;
}

Face face_at(const Document& document, const Position& position) {
    if (const auto error = document.error_at(position); error != 0) {
        return face_of(codec::Cell::of_error(error_of_calc_code(error)));
    }
    const auto value = document.value_at(position);
    if (OUString text; value >>= text) {
        return face_of(codec::Cell::of_text(view_of(text)));
    }
    double number = 0;
    value >>= number;
    return face_of(codec::Cell::of_number(number));
}

} // namespace pyforcalc::calc
