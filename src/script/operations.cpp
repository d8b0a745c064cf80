#include "script/operations.hpp"

#include "edit/address.hpp"
#include "office/short_text.hpp"
#include "ui/selection.hpp"

namespace pyforcalc::script {
std::int32_t whole_number(const Json& value, std::int32_t least, std::int32_t most) {
    if (!value.is_number_integer() || value.get<double>() < least || value.get<double>() > most) {
        throw std::invalid_argument("Expected a whole number from " + std::to_string(least) + " to " +
                                    std::to_string(most) + ", found " +
                                    (value.is_number() ? value.dump() : value.type_name()));
    }
    return value.get<std::int32_t>();
}

css::table::CellAddress address_of(const Position& position) {
    return {static_cast<sal_Int16>(position.sheet), position.column, position.row};
}

css::table::CellRangeAddress address_of(const Block& block) {
    const auto last = block.last();
    return {static_cast<sal_Int16>(last.sheet), block.first.column, block.first.row, last.column, last.row};
}

Any property_of(const Reference<XInterface>& object, const OUString& name) {
    return as<css::beans::XPropertySet>(object)->getPropertyValue(name);
}

void set_property(const Reference<XInterface>& object, const OUString& name, const Any& value) {
    as<css::beans::XPropertySet>(object)->setPropertyValue(name, value);
}

std::int32_t enum_number(const Any& value) {
    return value.getValueTypeClass() == css::uno::TypeClass_ENUM ? *static_cast<const sal_Int32*>(value.getValue())
                                                                 : value.get<sal_Int32>();
}

OUString Operation::text(const char* key) const {
    return has(key) ? from_utf8(request[key].get<std::string>()) : OUString();
}

std::int32_t Operation::number(const char* key, std::int32_t least, std::int32_t most) const {
    return whole_number(request.at(key), least, most);
}

std::int32_t Operation::sheet() const {
    return sheet_named(document(), request.at("sheet").get<std::string>());
}

Block Operation::block_from(const Json& place) const {
    constexpr std::int32_t past_any_sheet = 100'000'000;
    const auto whole = document().whole_sheet(sheet_named(document(), place.at("sheet").get<std::string>()));
    const auto& numbers = place.at("block");
    const Block found{.first = {.sheet = whole.first.sheet,
                                .row = whole_number(numbers.at(0), 0, past_any_sheet),
                                .column = whole_number(numbers.at(1), 0, past_any_sheet)},
                      .rows = whole_number(numbers.at(2), 1, past_any_sheet),
                      .columns = whole_number(numbers.at(3), 1, past_any_sheet)};
    if (!whole.covers(found)) {
        throw std::invalid_argument("The range passes the edge of the sheet");
    }
    return found;
}

Json Operation::place_of(const Block& block) const {
    return {{"sheet", sheet_name(document(), block.first.sheet)},
            {"block", {block.first.row, block.first.column, block.rows, block.columns}}};
}

void Operation::check_unprotected(std::int32_t sheet) const {
    if (ui::is_protected(document(), sheet)) {
        throw std::runtime_error("The sheet " + sheet_name(document(), sheet) + " is protected");
    }
}

void Operation::begin_change(const std::string& what, const Block& block) const {
    check_unprotected(block.first.sheet);
    step.begin_change();
    step.journal().note(document(), what, block);
}

Json perform(const Operation& operation) {
    static const auto known = [] {
        Operations all;
        for (const auto part :
             {sheet_operations, reading_operations, writing_operations, moving_operations, filter_operations,
              table_operations, format_operations, condition_operations, validity_operations, label_operations,
              picture_operations, chart_operations, pivot_operations}) {
            all.merge(part());
        }
        return all;
    }();
    const auto name = operation.request.at("do").get<std::string>();
    if (!known.contains(name)) {
        throw std::invalid_argument("Expected an operation, found " + shortened(name, 80));
    }
    return known.at(name)(operation);
}

} // namespace pyforcalc::script
