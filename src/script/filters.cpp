#include "script/operations.hpp"

#include "edit/address.hpp"
#include "files/unattended.hpp"

#include <com/sun/star/container/XIndexAccess.hpp>
#include <com/sun/star/container/XNamed.hpp>
#include <com/sun/star/sheet/FilterFieldType.hpp>
#include <com/sun/star/sheet/FilterOperator2.hpp>
#include <com/sun/star/sheet/XDatabaseRange.hpp>
#include <com/sun/star/sheet/XDatabaseRanges.hpp>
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

// Calc can't undo the buttons of a sheet's own filter, and crashes if we do that for it during an Undo. So where
// somebody might press Undo, the cells get a database range with a name.
void add_buttons(const Operation& operation, const Block& block) {
    const auto& document = operation.document();
    auto table = table_over(document, block);
    const auto named = as<css::sheet::XDatabaseRanges>(property_of(document.model(), "DatabaseRanges"));
    if (!table.is() || named->hasByName(as<css::container::XNamed>(table)->getName()) == 0) {
        const auto others = tables_on(document, block.first.sheet);
        if (is_unattended(document.model()) && std::ranges::none_of(others, has_buttons)) {
            unnamed_tables(document)->setByTable(address_of(block));
            table = table_over(document, block);
            if (!operation.step.journal().is_own_sheet(sheet_name(document, block.first.sheet))) {
                operation.step.after_rolling_back([table] { set_property(table, "AutoFilter", Any(false)); });
            }
        } else {
            OUString name;
            for (sal_Int32 number = 1; name.isEmpty() || named->hasByName(name) != 0; ++number) {
                name = "Filter_" + OUString::number(number);
            }
            named->addNewByName(name, address_of(block));
            table = as<css::sheet::XDatabaseRange>(named->getByName(name));
        }
    }
    set_property(table, "ContainsHeader", Any(true));
    set_property(table, "AutoFilter", Any(true));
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

using Fields = std::vector<css::sheet::TableFilterField3>;

// Calc's call to filter takes one value of each condition, and its call to refresh loses comments in Undo. So each
// combination of values becomes an alternative of its own.
Fields as_alternatives(const Fields& fields) {
    constexpr std::size_t most_combinations = 500;
    std::size_t combinations = 1;
    for (const auto& field : fields) {
        if ((combinations *= field.Values.getLength()) > most_combinations) {
            throw std::invalid_argument("A filter's lists can make at most 500 combinations of values");
        }
    }
    Fields alternatives;
    for (std::size_t combination = 0; combination < combinations; ++combination) {
        auto rest = static_cast<sal_Int32>(combination);
        for (const auto& field : fields) {
            auto& single = alternatives.emplace_back(field);
            single.Values = {&field.Values[rest % field.Values.getLength()], 1};
            rest /= field.Values.getLength();
            if (combination > 0 && &field == &fields.front()) {
                single.Connection = css::sheet::FilterConnection_OR;
            }
        }
    }
    return alternatives;
}

void set_fields(const Reference<css::sheet::XSheetFilterDescriptor>& descriptor, const Fields& fields) {
    as<css::sheet::XSheetFilterDescriptor3>(descriptor)
        ->setFilterFields3({fields.data(), static_cast<sal_Int32>(fields.size())});
}

Json filter_rows(const Operation& operation) {
    constexpr std::size_t most_conditions = 8;
    const auto& document = operation.document();
    const auto block = operation.block();
    Fields fields;
    for (const auto& condition : operation.request.at("conditions")) {
        fields.push_back(filter_field(condition, block));
    }
    if (fields.size() > most_conditions) {
        throw std::invalid_argument("A filter takes at most 8 conditions");
    }
    for (const auto& other : tables_on(document, block.first.sheet)) {
        if (const auto area = block_of(other->getDataArea());
            has_buttons(other) && area != block && area.meets(block)) {
            throw std::runtime_error("The sheet has a filter on " + document.name_of(area) +
                                     ". Filter just that range");
        }
    }
    const auto alternatives = as_alternatives(fields);
    operation.step.catch_up();
    operation.begin_change("filter", block);
    if (const auto table = table_over(document, block); !table.is() || !has_buttons(table)) {
        add_buttons(operation, block);
    }
    const auto cells = as<css::sheet::XSheetFilterable>(document.range(block));
    const auto descriptor = cells->createFilterDescriptor(1);
    set_property(descriptor, "ContainsHeader", Any(true));
    set_fields(descriptor, alternatives);
    cells->filter(descriptor);
    if (alternatives.size() > fields.size()) {
        set_fields(table_over(document, block)->getFilterDescriptor(), fields); // as the buttons and files have it
    }
    return {};
}

} // namespace

Operations filter_operations() {
    return {{"filters", read_filters}, {"filter", filter_rows}};
}

} // namespace pyforcalc::script
