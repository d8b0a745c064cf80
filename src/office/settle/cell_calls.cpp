#include "office/settle/cell_calls.hpp"

#include "office/settle/attribution.hpp"
#include "office/settle/call_arguments.hpp"
#include "office/strings.hpp"

#include <com/sun/star/sheet/XCellRangeData.hpp>

#include <charconv>

namespace pyforcalc::calc {
namespace {

// Any other function around it might be one that skips an argument, as IF does.
bool always_makes_one_call(const PythonCell& cell) {
    if (cell.formula.is_array || cell.uses_python_name || cell.text.calls.size() != 1 ||
        cell.text.calls[0].gives_handle) {
        return false;
    }
    const auto before = std::u16string_view(cell.formula.text).substr(0, cell.text.calls[0].begin);
    return cell.text.is_one_call || before == u"=IFERROR(" || before.find(u'(') == std::u16string_view::npos;
}

std::optional<Any> constant_in(std::u16string_view argument) {
    if (const auto text = literal_of(argument)) {
        return Any(from_utf16(*text));
    }
    const auto digits = to_utf8(from_utf16(argument));
    double number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    // "inf" and "nan" may be names.
    const bool is_number = error == std::errc() && end == digits.data() + digits.size() && std::isfinite(number);
    return is_number ? std::optional(Any(number)) : std::nullopt;
}

// As Calc would pass them. Void stands for an error, with which it makes no call.
Any plain_argument(const Document& document, const CellReference& cells) {
    const auto& first = cells.block.first;
    if (!cells.is_range) {
        return document.cell(first)->getType() == css::table::CellContentType_EMPTY ? Any(0.0)
                                                                                    : document.value_at(first);
    }
    if (first_error_in(document, cells.block)) {
        return {};
    }
    return Any(as<css::sheet::XCellRangeData>(document.range(cells.block))->getDataArray());
}

// The code first. Nothing unless each is a constant, an address, or PY.RANGE of one.
std::optional<std::vector<Any>> written_arguments(const Document& document, Session& session, const PythonCell& cell) {
    std::vector<Any> values;
    for (const auto argument : arguments_of(cell.formula.text, cell.text.calls[0])) {
        if (const auto constant = constant_in(argument)) {
            values.push_back(*constant);
        } else if (const auto typed = typed_reference_in(document, cell.position().sheet, argument)) {
            values.emplace_back(session.hold_range(document.range(typed->block)));
        } else if (const auto plain = reference_in(document, cell.position().sheet, argument)) {
            values.push_back(plain_argument(document, *plain));
        } else {
            return std::nullopt;
        }
    }
    return values;
}

std::optional<std::vector<kernel::AnsweredCall>>
calls_from_sheet(const Document& document, Evaluator& evaluator, const PythonCell& cell,
                 const std::function<void(const codec::Call&)>& observe) {
    if (!always_makes_one_call(cell) || document.rounds_values()) {
        return std::nullopt;
    }
    std::ignore = document.error_at(cell.position());
    const auto values = written_arguments(document, evaluator.session(), cell);
    if (!values || values->empty()) {
        return std::nullopt;
    }
    if (!std::ranges::all_of(*values, &Any::hasValue)) {
        return std::vector<kernel::AnsweredCall>();
    }
    const auto call = evaluator.session().call_from(values->front(), {values->begin() + 1, values->end()}, false);
    const auto key = kernel::key_of(call);
    const auto outcome = evaluator.latest_outcome(key);
    if (!outcome) {
        return std::nullopt;
    }
    if (observe) {
        observe(call);
    }
    return std::vector{kernel::AnsweredCall{.code = kernel::id_of_code(call.code), .key = key, .outcome = outcome}};
}

} // namespace

std::vector<kernel::AnsweredCall> calls_of(const Document& document, Evaluator& evaluator, const PythonCell& cell,
                                           const std::function<void(const codec::Call&)>& observe) {
    std::optional<std::vector<kernel::AnsweredCall>> calls;
    // A probe finds out why a call was refused.
    error_of([&] { calls = calls_from_sheet(document, evaluator, cell, observe); });
    return calls ? std::move(*calls) : probe(document, evaluator, cell, {}, observe);
}

} // namespace pyforcalc::calc
