#include "script/operations.hpp"

#include "office/cell_ranges.hpp"
#include "office/sheets/obstacles.hpp"
#include "script/summaries.hpp"

#include <com/sun/star/container/XNamed.hpp>
#include <com/sun/star/sheet/DataPilotFieldOrientation.hpp>
#include <com/sun/star/sheet/GeneralFunction2.hpp>
#include <com/sun/star/sheet/XDataPilotDataLayoutFieldSupplier.hpp>
#include <com/sun/star/sheet/XDataPilotDescriptor.hpp>
#include <com/sun/star/sheet/XDataPilotTable.hpp>

#include <algorithm>

namespace pyforcalc::script {
namespace {

using Descriptor = Reference<css::sheet::XDataPilotDescriptor>;

Reference<css::sheet::XDataPilotTables> pivots_of(const Operation& operation) {
    return pivots_on(operation.document(), operation.sheet());
}

Reference<css::sheet::XDataPilotTable> named_pivot(const Operation& operation) {
    if (pivots_of(operation)->hasByName(operation.text("name")) == 0) {
        throw std::invalid_argument("The sheet has no pivot table " + to_utf8(operation.text("name")));
    }
    return as<css::sheet::XDataPilotTable>(pivots_of(operation)->getByName(operation.text("name")));
}

Json field_names(const Reference<css::container::XIndexAccess>& fields) {
    auto names = Json::array();
    for (sal_Int32 index = 0, count = fields->getCount(); index < count; ++index) {
        names.push_back(to_utf8(as<css::container::XNamed>(fields->getByIndex(index))->getName()));
    }
    return names;
}

// By its column in the source, since Calc makes up names for blank and repeated labels.
Reference<XInterface> field_at(const Descriptor& descriptor, const Json& column, const Block& source) {
    return as<XInterface>(descriptor->getDataPilotFields()->getByIndex(whole_number(column, 0, source.columns - 1)));
}

Descriptor describe_pivot(const Operation& operation, const Block& source) {
    using namespace css::sheet;
    const auto descriptor = pivots_of(operation)->createDataPilotDescriptor();
    descriptor->setSourceRange(address_of(source));
    set_property(descriptor, "ShowFilterButton", Any(false));
    set_property(descriptor, "IgnoreEmptyRows", Any(true));
    for (const auto& [key, orientation] : {std::pair("rows", DataPilotFieldOrientation_ROW),
                                           {"columns", DataPilotFieldOrientation_COLUMN},
                                           {"filters", DataPilotFieldOrientation_PAGE}}) {
        for (const auto& column : operation.request.at(key)) {
            set_property(field_at(descriptor, column, source), "Orientation", Any(orientation));
        }
    }
    const auto& values = operation.request.at("values");
    for (const auto& value : values) {
        const auto field = field_at(descriptor, value.at(0), source);
        set_property(field, "Orientation", Any(DataPilotFieldOrientation_DATA));
        const auto function = whole_number(value.at(1), GeneralFunction2::SUM, GeneralFunction2::MEDIAN);
        set_property(field, "Function2", Any(static_cast<sal_Int16>(function)));
    }
    if (values.size() > 1) {
        set_property(as<XDataPilotDataLayoutFieldSupplier>(descriptor)->getDataLayoutField(), "Orientation",
                     Any(DataPilotFieldOrientation_COLUMN));
    }
    return descriptor;
}

// Tables on the same range share one copy of its cells, which may be old, and Calc can't undo renewing it. With an
// empty row more, the range is another.
Block unshared_source(const Document& document, Block source) {
    const auto others = pivot_sources(document);
    while (std::ranges::find(others, source, &PivotSource::source) != others.end()) {
        const auto wider = Block{.first = source.first, .rows = source.rows + 1, .columns = source.columns};
        if (passes_edge(document, wider) || first_filled(document, wider.beyond(source))) {
            throw std::runtime_error("Another pivot table reads " + document.name_of(source) +
                                     ", so the row below it must be empty");
        }
        source = wider;
    }
    return source;
}

Json add_pivot(const Operation& operation) {
    const auto& document = operation.document();
    const auto corner = operation.block().first;
    operation.check_unprotected(corner.sheet);
    operation.step.catch_up();
    const auto source = unshared_source(document, operation.block_from(operation.request.at("source")));
    const auto descriptor = describe_pivot(operation, source);
    // Only Calc knows how large the table gets, and it writes over whatever is there.
    const auto filled = filled_areas(document.sheet(corner.sheet));
    operation.step.begin_change_of({.first = corner});
    if (error_of(
            [&] { pivots_of(operation)->insertNewByName(operation.text("name"), address_of(corner), descriptor); })) {
        throw std::runtime_error("Calc refused the pivot table " + to_utf8(operation.text("name")) +
                                 ". Its name may be taken, or its cells be merged or part of an array");
    }
    const auto output = block_of(named_pivot(operation)->getOutputRange());
    for (const auto& area : filled) {
        if (const auto hit = area.overlap(output)) {
            throw std::runtime_error("The pivot table needs " + document.name_of(output) + ", and would overwrite " +
                                     document.name_of(*hit));
        }
    }
    operation.step.left_behind().note_new_pivot_table(operation.text("name"));
    operation.step.journal().note("pivot table", document.name_of(output));
    return {};
}

Json delete_pivot(const Operation& operation) {
    operation.begin_change("pivot table deleted", block_of(named_pivot(operation)->getOutputRange()));
    pivots_of(operation)->removeByName(operation.text("name"));
    return {};
}

Json read_pivots(const Operation& operation) {
    auto found = Json::array();
    const auto tables = pivots_of(operation);
    const auto names = tables->getElementNames();
    for (const auto& name : items(names)) {
        const auto table = as<css::sheet::XDataPilotDescriptor>(tables->getByName(name));
        found.push_back(
            {{"name", to_utf8(name)},
             {"source", operation.place_of(block_of(table->getSourceRange()))},
             {"range", operation.place_of(block_of(as<css::sheet::XDataPilotTable>(table)->getOutputRange()))},
             {"rows", field_names(table->getRowFields())},
             {"columns", field_names(table->getColumnFields())},
             {"filters", field_names(table->getPageFields())},
             {"values", field_names(table->getDataFields())}});
    }
    return found;
}

} // namespace

Operations pivot_operations() {
    return {{"add_pivot", add_pivot}, {"delete_pivot", delete_pivot}, {"pivots", read_pivots}};
}

} // namespace pyforcalc::script
