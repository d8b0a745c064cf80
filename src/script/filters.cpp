#include "script/operations.hpp"

#include "office/cell_ranges.hpp"

#include <com/sun/star/container/XIndexAccess.hpp>
#include <com/sun/star/sheet/FilterFieldType.hpp>
#include <com/sun/star/sheet/FilterOperator2.hpp>
#include <com/sun/star/sheet/XDatabaseRange.hpp>
#include <com/sun/star/sheet/XSheetFilterDescriptor3.hpp>
#include <com/sun/star/sheet/XSheetFilterable.hpp>
#include <com/sun/star/sheet/XUnnamedDatabaseRanges.hpp>

namespace pyforcalc::script {
namespace {

Reference<css::sheet::XUnnamedDatabaseRanges> unnamed_tables(const Document& document) {
    return as<css::sheet::XUnnamedDatabaseRanges>(property_of(document.model(), "UnnamedDatabaseRanges"));
}

// The sheet's own, which has no name, comes last.
std::vector<Reference<css::sheet::XDatabaseRange>> tables_on(const Document& document, std::int32_t sheet) {
    std::vector<Reference<css::sheet::XDatabaseRange>> tables;
    const auto named = as<css::container::XIndexAccess>(property_of(document.model(), "DatabaseRanges"));
    for (sal_Int32 index = 0, count = named->getCount(); index < count; ++index) {
        if (const auto table = as<css::sheet::XDatabaseRange>(named->getByIndex(index));
            table->getDataArea().Sheet == sheet) {
            tables.push_back(table);
        }
    }
    if (unnamed_tables(document)->hasByTable(sheet) != 0) {
        tables.push_back(as<css::sheet::XDatabaseRange>(unnamed_tables(document)->getByTable(sheet)));
    }
    return tables;
}

bool has_buttons(const Reference<css::sheet::XDatabaseRange>& table) {
    return property_of(table, "AutoFilter").get<bool>();
}

Reference<css::sheet::XDatabaseRange> table_over(const Document& document, const Block& block) {
    for (const auto& table : tables_on(document, block.first.sheet)) {
        if (block_of(table->getDataArea()) == block) {
            return table;
        }
    }
    return {};
}

std::function<void(const Document&)> setting_buttons(const Block& block, bool shows) {
    return [=](const Document& document) {
        if (!table_over(document, block).is()) {
            document.without_undo([&] { unnamed_tables(document)->setByTable(address_of(block)); });
        }
        const auto table = table_over(document, block);
        document.without_undo([&] { set_property(table, "ContainsHeader", Any(true)); });
        document.without_undo([&] { set_property(table, "AutoFilter", Any(shows)); });
    };
}

Json read_filters(const Operation& operation) {
    auto places = Json::array();
    for (const auto& table : tables_on(operation.document(), operation.sheet())) {
        if (has_buttons(table)) {
            places.push_back(operation.place_of(block_of(table->getDataArea())));
        }
    }
    return places;
}

css::sheet::TableFilterField3 filter_field(const Json& condition, const Block& block) {
    namespace sheet = css::sheet;
    sheet::TableFilterField3 field;
    field.Connection = sheet::FilterConnection_AND;
    field.Field = whole_number(condition.at("column"), 0, block.columns - 1);
    field.Operator = whole_number(condition.at("operator"), sheet::FilterOperator2::EMPTY,
                                  sheet::FilterOperator2::DOES_NOT_END_WITH);
    std::vector<sheet::FilterFieldValue> values;
    for (const auto& given : condition.at("values")) {
        auto& value = values.emplace_back();
        value.IsNumeric = static_cast<sal_Bool>(given.is_number());
        value.FilterType = given.is_number() ? sheet::FilterFieldType::NUMERIC : sheet::FilterFieldType::STRING;
        value.NumericValue = given.is_number() ? given.get<double>() : 0;
        value.StringValue = given.is_number() ? OUString() : from_utf8(given.get<std::string>());
    }
    if (values.empty()) {
        throw std::invalid_argument("A filter's condition needs a value");
    }
    field.Values = {values.data(), static_cast<sal_Int32>(values.size())};
    return field;
}

Json filter_rows(const Operation& operation) {
    constexpr std::size_t most_conditions = 8;
    const auto& document = operation.document();
    const auto block = operation.block();
    std::vector<css::sheet::TableFilterField3> fields;
    for (const auto& condition : operation.request.at("conditions")) {
        fields.push_back(filter_field(condition, block));
    }
    if (fields.size() > most_conditions) {
        throw std::invalid_argument("A filter takes at most 8 conditions");
    }
    const auto table = table_over(document, block);
    if (!table.is() && unnamed_tables(document)->hasByTable(block.first.sheet) != 0) {
        if (const auto other = tables_on(document, block.first.sheet).back(); has_buttons(other)) {
            throw std::runtime_error("The sheet has a filter on " + document.name_of(block_of(other->getDataArea())) +
                                     ". Call sheet.remove_filter() first");
        }
    }
    operation.step.catch_up();
    const bool shows_buttons = operation.flag("buttons");
    operation.begin_change(shows_buttons ? "filter" : "filter removed", block);
    const auto set_buttons = [&] {
        operation.step.change_undoably(setting_buttons(block, shows_buttons),
                                       setting_buttons(block, table.is() && has_buttons(table)));
    };
    if (shows_buttons) {
        set_buttons();
    }
    const auto cells = as<css::sheet::XSheetFilterable>(document.range(block));
    const auto descriptor = cells->createFilterDescriptor(1);
    set_property(descriptor, "ContainsHeader", Any(true));
    as<css::sheet::XSheetFilterDescriptor3>(descriptor)
        ->setFilterFields3({fields.data(), static_cast<sal_Int32>(fields.size())});
    cells->filter(descriptor);
    if (!shows_buttons) {
        set_buttons();
    }
    return {};
}

} // namespace

Operations filter_operations() {
    return {{"filters", read_filters}, {"filter", filter_rows}};
}

} // namespace pyforcalc::script
