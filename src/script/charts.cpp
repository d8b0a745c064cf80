#include "script/operations.hpp"

#include "edit/address.hpp"
#include "script/shapes.hpp"

#include <com/sun/star/chart/ChartDataCaption.hpp>
#include <com/sun/star/chart/ChartSymbolType.hpp>
#include <com/sun/star/chart/XAxisXSupplier.hpp>
#include <com/sun/star/chart/XAxisYSupplier.hpp>
#include <com/sun/star/chart/XChartDocument.hpp>
#include <com/sun/star/container/XNamed.hpp>
#include <com/sun/star/document/XEmbeddedObjectSupplier.hpp>
#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/table/XTableChart.hpp>
#include <com/sun/star/table/XTableChartsSupplier.hpp>

#include <algorithm>
#include <array>

namespace pyforcalc::script {
namespace {

constexpr std::array diagram_kinds{"Bar", "Line", "Area", "Pie", "Donut", "XY", "Net"};
// What tells one type of chart from another of the same kind.
constexpr std::array diagram_switches{"Vertical", "Stacked", "Percent", "Lines"};

Reference<css::table::XTableCharts> charts_on(const Document& document, std::int32_t sheet) {
    return as<css::table::XTableChartsSupplier>(document.sheet(sheet))->getCharts();
}

Reference<css::chart::XChartDocument> chart_in(const Any& table_chart) {
    return as<css::chart::XChartDocument>(as<css::document::XEmbeddedObjectSupplier>(table_chart)->getEmbeddedObject());
}

Reference<css::drawing::XShape> shape_of_chart(const Document& document, std::int32_t sheet, const OUString& id) {
    for (const auto& shape : shapes_on(document, sheet, "com.sun.star.drawing.OLE2Shape")) {
        if (property_of(shape, "PersistName") == Any(id)) {
            return shape;
        }
    }
    return {};
}

// A deleted chart's stays taken while Undo may bring it back, and nothing lists those.
OUString new_chart_id() {
    static std::int64_t last = std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
    return "Chart" + OUString::number(++last);
}

void set_diagram(const Operation& operation, const Reference<css::chart::XChartDocument>& chart, const OUString& kind) {
    if (kind != "Bar") {
        const auto service = "com.sun.star.chart." + kind + "Diagram";
        chart->setDiagram(
            as<css::chart::XDiagram>(as<css::lang::XMultiServiceFactory>(chart)->createInstance(service)));
    }
    const auto diagram = chart->getDiagram();
    for (const auto* name : diagram_switches) {
        if (operation.has(name)) {
            set_property(diagram, from_utf8(name), Any(operation.flag(name)));
        }
    }
    if (operation.has("markers")) {
        namespace symbol = css::chart::ChartSymbolType;
        set_property(diagram, "SymbolType", Any(operation.flag("markers") ? symbol::AUTO : symbol::NONE));
    }
    if (operation.flag("labels")) {
        set_property(diagram, "DataCaption", Any(css::chart::ChartDataCaption::VALUE));
    }
}

void set_titles(const Operation& operation, const Reference<css::chart::XChartDocument>& chart) {
    const auto diagram = chart->getDiagram();
    set_property(chart, "HasLegend", Any(operation.flag("legend")));
    if (operation.has("title")) {
        set_property(chart, "HasMainTitle", Any(true));
        set_property(chart->getTitle(), "String", Any(operation.text("title")));
    }
    if (operation.has("x_title")) {
        set_property(diagram, "HasXAxisTitle", Any(true));
        set_property(as<css::chart::XAxisXSupplier>(diagram)->getXAxisTitle(), "String",
                     Any(operation.text("x_title")));
    }
    if (operation.has("y_title")) {
        set_property(diagram, "HasYAxisTitle", Any(true));
        set_property(as<css::chart::XAxisYSupplier>(diagram)->getYAxisTitle(), "String",
                     Any(operation.text("y_title")));
    }
}

// Undo removes the chart whole, so what is set in it needs no record.
Json add_chart(const Operation& operation) {
    const auto& document = operation.document();
    const auto sheet = operation.sheet();
    const auto place = rectangle_of(operation);
    const auto kind = operation.text("kind");
    std::vector<css::table::CellRangeAddress> sources;
    for (const auto& source : operation.request.at("sources")) {
        sources.push_back(address_of(operation.block_from(source)));
    }
    if (sources.empty() ||
        std::ranges::none_of(diagram_kinds, [&](const char* known) { return kind.equalsAscii(known); })) {
        throw std::invalid_argument("Expected a chart's kind and its cells");
    }
    operation.check_unprotected(sheet);
    operation.step.catch_up();
    operation.step.begin_change();
    operation.step.journal().note("chart added on " + sheet_name(document, sheet), to_utf8(operation.text("name")));
    const auto id = new_chart_id();
    const auto charts = charts_on(document, sheet);
    charts->addNewByName(id, place, {sources.data(), static_cast<sal_Int32>(sources.size())},
                         static_cast<sal_Bool>(operation.flag("header")),
                         static_cast<sal_Bool>(operation.flag("categories")));
    const auto chart = chart_in(charts->getByName(id));
    chart->lockControllers();
    set_diagram(operation, chart, kind);
    set_titles(operation, chart);
    chart->unlockControllers();
    document.without_undo(
        [&] { as<css::container::XNamed>(shape_of_chart(document, sheet, id))->setName(operation.text("name")); });
    return to_utf8(id);
}

Json delete_chart(const Operation& operation) {
    const auto sheet = operation.sheet();
    const auto shape = shape_of_chart(operation.document(), sheet, operation.text("id"));
    if (!shape.is() || charts_on(operation.document(), sheet)->hasByName(operation.text("id")) == 0) {
        throw std::invalid_argument("The sheet has no such chart");
    }
    operation.check_unprotected(sheet);
    operation.step.begin_change();
    operation.step.journal().note("chart deleted on " + sheet_name(operation.document(), sheet),
                                  describe_shape(shape).at("name"));
    charts_on(operation.document(), sheet)->removeByName(operation.text("id"));
    return {};
}

Json read_charts(const Operation& operation) {
    auto found = Json::array();
    const auto sheet = operation.sheet();
    const auto charts = charts_on(operation.document(), sheet);
    const auto ids = charts->getElementNames();
    for (const auto& id : items(ids)) {
        const auto shape = shape_of_chart(operation.document(), sheet, id);
        if (!shape.is()) {
            continue; // it is in a group
        }
        auto entry = describe_shape(shape);
        const auto chart = chart_in(charts->getByName(id));
        const auto diagram = chart->getDiagram();
        entry["id"] = to_utf8(id);
        entry["kind"] = to_utf8(diagram->getDiagramType());
        for (const auto* name : diagram_switches) {
            entry[name] = property_of(diagram, from_utf8(name)) == Any(true);
        }
        entry["markers"] = property_of(diagram, "SymbolType") != Any(css::chart::ChartSymbolType::NONE);
        entry["legend"] = property_of(chart, "HasLegend") == Any(true);
        if (property_of(chart, "HasMainTitle") == Any(true)) {
            entry["title"] = to_utf8(property_of(chart->getTitle(), "String").get<OUString>());
        }
        entry["sources"] = Json::array();
        const auto sources = as<css::table::XTableChart>(charts->getByName(id))->getRanges();
        for (const auto& source : items(sources)) {
            entry["sources"].push_back(operation.place_of(block_of(source)));
        }
        found.push_back(std::move(entry));
    }
    return found;
}

} // namespace

Operations chart_operations() {
    return {{"add_chart", add_chart}, {"delete_chart", delete_chart}, {"charts", read_charts}};
}

} // namespace pyforcalc::script
