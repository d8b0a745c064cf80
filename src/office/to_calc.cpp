#include "office/to_calc.hpp"

#include "codec/egress.hpp"
#include "engine/error_codes.hpp"
#include "office/strings.hpp"

namespace pyforcalc::calc {
namespace {

// Calc reads an error from the low bits of a NaN.
double error_number(std::int32_t calc_code) {
    return std::bit_cast<double>(codec::plain_nan_bits | static_cast<std::uint64_t>(calc_code));
}

double calc_number(const codec::Cell& cell) {
    return cell.type == codec::CellType::error ? error_number(engine::calc_code_of(cell.error)) : cell.number;
}

// A blank is empty text: a void in a matrix would count as 0. A logical is 1 or 0: Calc reads a UNO boolean
// as 0 alone, and as an arbitrary number in a matrix.
void assign_cell(Any& target, const codec::Cell& cell) {
    if (codec::is_shown_as_text(cell)) {
        target <<= from_utf16(cell.text);
    } else {
        target <<= calc_number(cell);
    }
}

template <typename Element, typename Assign>
Any matrix_of(const codec::Result& result, Assign assign) {
    const auto shape = codec::shown_shape(result);
    Sequence<Sequence<Element>> rows(static_cast<sal_Int32>(shape.rows));
    auto* const row_array = rows.getArray();
    Element* cells = nullptr;
    codec::for_each_shown(result, [&](std::uint32_t row, std::uint32_t column, const codec::Cell& cell) {
        if (column == 0) {
            row_array[row] = Sequence<Element>(static_cast<sal_Int32>(shape.columns));
            cells = row_array[row].getArray();
        }
        assign(cells[column], cell);
    });
    return Any(rows);
}

// A list or table of one cell is still an array, because ROWS, INDEX and the like refuse anything else.
bool is_single_value(const codec::Result& result) {
    const auto* grid = std::get_if<codec::Grid>(&result);
    return grid != nullptr ? !grid->shape().is_vector && grid->shape().cells() <= 1
                           : !std::holds_alternative<codec::DataFrame>(result);
}

} // namespace

Any numbers_to_calc(const codec::Result& result) {
    return matrix_of<double>(result, [](double& target, const codec::Cell& cell) { target = calc_number(cell); });
}

Any texts_to_calc(const codec::Result& result) {
    return matrix_of<OUString>(result,
                               [](OUString& target, const codec::Cell& cell) { target = from_utf16(cell.text); });
}

Any to_calc(const codec::Result& result) {
    if (is_single_value(result)) {
        Any value;
        assign_cell(value, codec::first_shown(result));
        return value;
    }
    const auto contents = codec::shown_contents(result);
    if (!contents.has_numbers) {
        return texts_to_calc(result);
    }
    return contents.has_text ? matrix_of<Any>(result, assign_cell) : numbers_to_calc(result);
}

Any to_calc(codec::CellError error) noexcept {
    return error_to_calc(engine::calc_code_of(error));
}

Any error_to_calc(std::int32_t calc_code) noexcept {
    return Any(error_number(calc_code));
}

} // namespace pyforcalc::calc
