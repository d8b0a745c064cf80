#include "script/operations.hpp"

#include <com/sun/star/sheet/XDatabaseRange.hpp>
#include <com/sun/star/sheet/XDatabaseRanges.hpp>

namespace pyforcalc::script {
namespace {

Reference<css::sheet::XDatabaseRanges> named_tables(const Document& document) {
    return as<css::sheet::XDatabaseRanges>(property_of(document.model(), "DatabaseRanges"));
}

Json read_tables(const Operation& operation) {
    auto found = Json::object();
    const auto tables = named_tables(operation.document());
    const auto names = tables->getElementNames();
    for (const auto& name : items(names)) {
        const auto area = block_of(as<css::sheet::XDatabaseRange>(tables->getByName(name))->getDataArea());
        if (area.first.sheet == operation.sheet()) {
            found[to_utf8(name)] = operation.place_of(area);
        }
    }
    return found;
}

Json resize_table(const Operation& operation) {
    const auto block = operation.block();
    const auto table =
        as<css::sheet::XDatabaseRange>(named_tables(operation.document())->getByName(operation.text("name")));
    if (const auto area = block_of(table->getDataArea()); area.first != block.first || area.columns != block.columns) {
        throw std::invalid_argument("Only a table's number of rows can change. It is " +
                                    operation.document().name_of(area));
    }
    operation.check_unprotected(block.first.sheet);
    operation.step.catch_up();
    operation.step.begin_change_of({.first = block.first});
    operation.step.journal().note("table resized", operation.document().name_of(block));
    table->setDataArea(address_of(block));
    return {};
}

} // namespace

Operations table_operations() {
    return {{"tables", read_tables}, {"resize_table", resize_table}};
}

} // namespace pyforcalc::script
