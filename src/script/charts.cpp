#include "script/operations.hpp"

#include "edit/address.hpp"
#include "office/drawings.hpp"
#include "script/shapes.hpp"

#include <com/sun/star/chart/ChartDataCaption.hpp>
#include <com/sun/star/chart/ChartSymbolType.hpp>
#include <com/sun/star/chart/DataLabelPlacement.hpp>
#include <com/sun/star/chart/X3DDisplay.hpp>
#include <com/sun/star/chart/XAxisXSupplier.hpp>
#include <com/sun/star/chart/XAxisYSupplier.hpp>
#include <com/sun/star/chart/XChartDocument.hpp>
#include <com/sun/star/chart2/XChartDocument.hpp>
#include <com/sun/star/chart2/XChartTypeContainer.hpp>
#include <com/sun/star/chart2/XCoordinateSystemContainer.hpp>
#include <com/sun/star/chart2/XDataSeriesContainer.hpp>
#include <com/sun/star/chart2/XRegressionCurveContainer.hpp>
#include <com/sun/star/container/XNamed.hpp>
#include <com/sun/star/document/XEmbeddedObjectSupplier.hpp>
#include <com/sun/star/drawing/FillStyle.hpp>
#include <com/sun/star/drawing/LineStyle.hpp>
#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/table/XTableChart.hpp>

#include <algorithm>
#include <array>

namespace pyforcalc::script {
namespace {

constexpr std::array diagram_kinds{"Bar", "Line", "Area", "Pie", "Donut", "XY", "Net"};
// What tells one type of chart from another of the same kind.
constexpr std::array diagram_switches{"Vertical", "Stacked", "Percent", "Lines"};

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
    set_property(diagram, "DataCaption", Any(operation.number("labels", 0, css::chart::ChartDataCaption::PERCENT)));
    if (kind == "Pie") {
        set_property(diagram->getDataRowProperties(0), "LabelPlacement", Any(css::chart::DataLabelPlacement::OUTSIDE));
    }
    for (const auto& [key, property] : {std::pair("y_min", "Min"), {"y_max", "Max"}}) {
        if (operation.has(key)) {
            set_property(as<css::chart::XAxisYSupplier>(diagram)->getYAxis(), from_utf8(property),
                         Any(operation.request[key].get<double>()));
        }
    }
}

void add_trend_lines(const Reference<XComponentContext>& context, const Reference<css::chart::XChartDocument>& chart) {
    using namespace css::chart2;
    const auto systems =
        as<XCoordinateSystemContainer>(as<XChartDocument>(chart)->getFirstDiagram())->getCoordinateSystems();
    const auto types = systems.hasElements() ? as<XChartTypeContainer>(systems[0])->getChartTypes()
                                             : Sequence<Reference<XChartType>>();
    for (const auto& type : items(types)) {
        const auto all_series = as<XDataSeriesContainer>(type)->getDataSeries();
        for (const auto& series : items(all_series)) {
            as<XRegressionCurveContainer>(series)->addRegressionCurve(
                create<XRegressionCurve>(context, "com.sun.star.chart2.LinearRegressionCurve"));
        }
    }
}

OUString title_of(const Reference<css::chart::XChartDocument>& chart) {
    return property_of(chart, "HasMainTitle") == Any(true) ? property_of(chart->getTitle(), "String").get<OUString>()
                                                           : OUString();
}

void set_title(const Reference<css::chart::XChartDocument>& chart, const OUString& title) {
    set_property(chart, "HasMainTitle", Any(!title.isEmpty()));
    if (!title.isEmpty()) {
        set_property(chart->getTitle(), "String", Any(title));
    }
}

void set_titles(const Operation& operation, const Reference<css::chart::XChartDocument>& chart) {
    const auto diagram = chart->getDiagram();
    set_property(chart, "HasLegend", Any(operation.flag("legend")));
    // A chart that comes from the API is grey, unlike one from Calc's own wizard.
    set_property(as<css::chart::X3DDisplay>(diagram)->getWall(), "FillStyle", Any(css::drawing::FillStyle_NONE));
    if (operation.flag("legend")) {
        set_property(chart->getLegend(), "FillStyle", Any(css::drawing::FillStyle_NONE));
        set_property(chart->getLegend(), "LineStyle", Any(css::drawing::LineStyle_NONE));
    }
    set_title(chart, operation.text("title"));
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
    const auto charts = table_charts(document, sheet);
    charts->addNewByName(id, place, {sources.data(), static_cast<sal_Int32>(sources.size())},
                         static_cast<sal_Bool>(operation.flag("header")),
                         static_cast<sal_Bool>(operation.flag("categories")));
    const auto chart = chart_in(charts->getByName(id));
    chart->lockControllers();
    set_diagram(operation, chart, kind);
    set_titles(operation, chart);
    if (operation.flag("trendline")) {
        add_trend_lines(operation.step.view().context, chart);
    }
    chart->unlockControllers();
    document.without_undo(
        [&] { as<css::container::XNamed>(shape_of_chart(document, sheet, id))->setName(operation.text("name")); });
    return to_utf8(id);
}

Json retitle_chart(const Operation& operation) {
    const auto sheet = operation.sheet();
    const auto id = operation.text("id");
    const auto before = title_of(chart_in(table_charts(operation.document(), sheet)->getByName(id)));
    const auto titling = [=](const OUString& title) {
        return
            [=](const Document& document) { set_title(chart_in(table_charts(document, sheet)->getByName(id)), title); };
    };
    operation.check_unprotected(sheet);
    operation.step.begin_change();
    operation.step.journal().note("chart's title on " + sheet_name(operation.document(), sheet),
                                  to_utf8(operation.text("title")));
    operation.step.change_undoably(titling(operation.text("title")), titling(before));
    return {};
}

Json delete_chart(const Operation& operation) {
    const auto sheet = operation.sheet();
    const auto shape = shape_of_chart(operation.document(), sheet, operation.text("id"));
    if (!shape.is() || table_charts(operation.document(), sheet)->hasByName(operation.text("id")) == 0) {
        throw std::invalid_argument("The sheet has no such chart");
    }
    operation.check_unprotected(sheet);
    operation.step.begin_change();
    operation.step.journal().note("chart deleted on " + sheet_name(operation.document(), sheet),
                                  describe_shape(shape).at("name"));
    table_charts(operation.document(), sheet)->removeByName(operation.text("id"));
    return {};
}

Json read_charts(const Operation& operation) {
    auto found = Json::array();
    const auto sheet = operation.sheet();
    const auto charts = table_charts(operation.document(), sheet);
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
        entry["title"] = to_utf8(title_of(chart));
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
    return {{"add_chart", add_chart},
            {"retitle_chart", retitle_chart},
            {"delete_chart", delete_chart},
            {"charts", read_charts}};
}

} // namespace pyforcalc::script
