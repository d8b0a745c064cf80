#include "office/from_calc.hpp"

#include "codec/grid_builder.hpp"
#include "codec/messages.hpp"
#include "kernel/settings.hpp"
#include "office/strings.hpp"

#include <com/sun/star/util/Date.hpp>

#include <charconv>
#include <chrono>

namespace pyforcalc::calc {
namespace {

const AnyRows* rows_in(const Any& argument) {
    const bool is_range = argument.getValueTypeClass() == css::uno::TypeClass_SEQUENCE &&
                          argument.getValueType() == cppu::UnoType<AnyRows>::get();
    return is_range ? static_cast<const AnyRows*>(argument.getValue()) : nullptr;
}

codec::Shape shape_of(const AnyRows& rows) {
    const auto columns = rows.hasElements() ? rows[0].getLength() : 0;
    return {.rows = static_cast<std::uint32_t>(rows.getLength()), .columns = static_cast<std::uint32_t>(columns)};
}

void add_value(codec::GridBuilder& builder, const Any& value) {
    const auto type = value.getValueTypeClass();
    if (type == css::uno::TypeClass_DOUBLE) [[likely]] {
        builder.add_number(*static_cast<const double*>(value.getValue()));
    } else if (type == css::uno::TypeClass_STRING) {
        const auto text = view_of(*static_cast<const OUString*>(value.getValue()));
        builder.add(text.empty() ? codec::Cell{} : codec::Cell::of_text(text));
    } else if (double number = 0; value >>= number) {
        builder.add_number(number);
    } else if (type == css::uno::TypeClass_VOID) {
        builder.add_blank();
    } else {
        throw kernel::Refusal("An argument holds a " + to_utf8(value.getValueTypeName()) + ", which no cell can");
    }
}

// Each row and each string is an allocation of its own, and waiting for them would take longer than reading them.
void prefetch_ahead(std::span<const Sequence<Any>> rows) {
    constexpr std::size_t lead = 8;
    if (rows.size() <= 2 * lead) {
        return;
    }
    const auto* far = rows[2 * lead].getConstArray();
    __builtin_prefetch(far);
    __builtin_prefetch(far + items(rows[0]).size() / 2);
    __builtin_prefetch(far + items(rows[0]).size());
    for (const auto& value : items(rows[lead])) {
        __builtin_prefetch(value.pReserved); // a string's address; for other values, harmless
    }
}

// Calc turns a line of code such as `42` into a number.
void append_line(std::u16string& code, const Any& line) {
    if (OUString text; line >>= text) {
        code += view_of(text);
    } else if (double number = 0; line >>= number) {
        std::array<char, 32> digits{};
        code.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
    }
}

} // namespace

Arguments arguments_from(const std::array<const Any*, numbered_parameters>& numbered, const Sequence<Any>& more) {
    const auto at = [&](std::size_t index) -> const Any& {
        return index < numbered.size() ? *numbered.at(index) : items(more)[index - numbered.size()];
    };
    auto count = numbered.size() + items(more).size();
    while (count > 0 && !at(count - 1).hasValue()) {
        --count;
    }
    Arguments arguments;
    arguments.reserve(count);
    for (std::size_t index = 0; index < count; ++index) {
        arguments.emplace_back(at(index));
    }
    return arguments;
}

void check_range_places(const Arguments& arguments) {
    constexpr std::size_t places = numbered_parameters + 1;
    for (auto index = places; index < arguments.size(); ++index) {
        if (rows_in(arguments[index]) != nullptr) {
            throw kernel::Refusal("Data argument " + std::to_string(index + 1) +
                                  " is a range, which Calc passes rightly only in the first " + std::to_string(places) +
                                  ". Pass it through PY.RANGE.");
        }
    }
}

std::u16string code_from(const Any& code) {
    std::u16string text;
    if (const auto* rows = rows_in(code)) {
        if (const auto columns = shape_of(*rows).columns; columns != 1) {
            throw kernel::Refusal("The code is a range of " + std::to_string(columns) +
                                  " columns; use one cell, or one column with a line in each cell");
        }
        for (const auto& row : items(*rows)) {
            append_line(text, row[0]);
            text += u'\n';
        }
        text.erase(text.find_last_not_of(u'\n') + 1);
    } else if (code != Any(0.0)) { // how Calc hands over a blank cell
        append_line(text, code);
    }
    return text;
}

std::u16string_view lone_text_in(const Any& argument) {
    const auto* rows = rows_in(argument);
    const Any& value = rows != nullptr && shape_of(*rows).cells() == 1 ? (*rows)[0][0] : argument;
    return value.getValueTypeClass() == css::uno::TypeClass_STRING
               ? view_of(*static_cast<const OUString*>(value.getValue()))
               : std::u16string_view();
}

std::uint64_t count_cells(const Any& argument) {
    const auto* rows = rows_in(argument);
    return rows != nullptr ? shape_of(*rows).cells() : 1;
}

codec::Grid grid_from(const Any& argument) {
    const auto* rows = rows_in(argument);
    const auto shape = rows != nullptr ? shape_of(*rows) : codec::Shape{.rows = 1, .columns = 1};
    codec::GridBuilder builder(shape);
    if (rows == nullptr) {
        add_value(builder, argument);
        return std::move(builder).finish();
    }
    const auto all = items(*rows);
    for (std::size_t index = 0; index < all.size(); ++index) {
        prefetch_ahead(all.subspan(index));
        const auto& row = all[index];
        if (items(row).size() != shape.columns) {
            throw kernel::Refusal("An argument has rows of different lengths");
        }
        for (const auto& value : items(row)) {
            add_value(builder, value);
        }
    }
    return std::move(builder).finish();
}

std::int32_t null_date_of(const Reference<css::beans::XPropertySet>& document) {
    css::util::Date date;
    if (!document.is() || !(document->getPropertyValue("NullDate") >>= date)) {
        return codec::usual_null_date;
    }
    using namespace std::chrono;
    return static_cast<std::int32_t>(
        sys_days(year(date.Year) / month(date.Month) / day(date.Day)).time_since_epoch().count());
}

} // namespace pyforcalc::calc
