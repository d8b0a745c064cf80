#include "chat/tools/sheet_objects.hpp"

#include "chat/tools/reply_text.hpp"
#include "office/drawings.hpp"
#include "office/strings.hpp"

#include <com/sun/star/chart/XChartDocument.hpp>
#include <com/sun/star/container/XNamed.hpp>
#include <com/sun/star/drawing/XShape.hpp>
#include <com/sun/star/lang/XServiceInfo.hpp>
#include <com/sun/star/sheet/XDataPilotDescriptor.hpp>
#include <com/sun/star/sheet/XDataPilotTable.hpp>
#include <com/sun/star/sheet/XDataPilotTablesSupplier.hpp>
#include <com/sun/star/table/XTableChart.hpp>
#include <com/sun/star/util/XModifiable.hpp>

#include <algorithm>
#include <array>
#include <ranges>

namespace pyforcalc::chat {
namespace {

using SheetShape = calc::Reference<calc::css::drawing::XShape>;

template <typename Value, typename Object>
Value object_property(const Object& object, const rtl::OUString& name) {
    Value value{};
    calc::as<calc::css::beans::XPropertySet>(object)->getPropertyValue(name) >>= value;
    return value;
}

std::string brief_label(const rtl::OUString& text) {
    return shortened(calc::to_utf8(text), brief_text);
}

// Comments that are shown have shapes too, on a layer of their own.
std::vector<SheetShape> shapes_on_sheet(const calc::Document& document, std::int32_t sheet) {
    constexpr sal_Int16 comments_layer = 2;
    const auto page = calc::draw_page(document, sheet);
    std::vector<SheetShape> shapes;
    for (sal_Int32 index = 0; index < page->getCount(); ++index) {
        const SheetShape shape(page->getByIndex(index), calc::css::uno::UNO_QUERY);
        if (shape.is() && object_property<sal_Int16>(shape, "LayerID") != comments_layer) {
            shapes.push_back(shape);
        }
    }
    return shapes;
}

bool is_picture_shape(const SheetShape& shape) {
    return calc::as<calc::css::lang::XServiceInfo>(shape)->supportsService("com.sun.star.drawing.GraphicObjectShape") !=
           0;
}

bool is_chart_shape(const SheetShape& shape) {
    return calc::as<calc::css::lang::XServiceInfo>(shape)->supportsService("com.sun.star.drawing.OLE2Shape") != 0 &&
           object_property<rtl::OUString>(shape, "CLSID").equalsIgnoreAsciiCase("12dcae26-281f-416f-a234-c3086127382e");
}

// Calc mirrors a right-to-left sheet to negative X.
calc::css::awt::Rectangle unmirrored(const calc::css::awt::Point& corner, const calc::css::awt::Size& size) {
    const bool is_mirrored = corner.X + size.Width / 2 < 0;
    return {is_mirrored ? -corner.X - size.Width : corner.X, corner.Y, size.Width, size.Height};
}

calc::Position cell_at_point(const calc::Document& document, std::int32_t sheet, std::int32_t x, std::int32_t y) {
    const auto whole = document.whole_sheet(sheet);
    const auto lines_before = [](std::int32_t count, const auto& starts_before) {
        const auto lines = std::views::iota(1, count);
        return static_cast<std::int32_t>(std::ranges::partition_point(lines, starts_before) - lines.begin());
    };
    const auto bounds = [&](std::int32_t row, std::int32_t column) {
        return bounds_of_cells(document, {.first = {.sheet = sheet, .row = row, .column = column}});
    };
    return {.sheet = sheet,
            .row = lines_before(whole.rows, [&](std::int32_t row) { return bounds(row, 0).Y <= y; }),
            .column = lines_before(whole.columns, [&](std::int32_t column) { return bounds(0, column).X <= x; })};
}

calc::Block cells_under_shape(const calc::Document& document, std::int32_t sheet, const SheetShape& shape) {
    // A shape that was fitted to cells may pass their edges by a rounding error.
    constexpr std::int32_t slack = 5;
    const auto [x, y, width, height] = unmirrored(shape->getPosition(), shape->getSize());
    const auto first = cell_at_point(document, sheet, x + slack, y + slack);
    const auto last =
        cell_at_point(document, sheet, x + std::max(width - slack, slack), y + std::max(height - slack, slack));
    return {.first = first, .rows = last.row - first.row + 1, .columns = last.column - first.column + 1};
}

// "com.sun.star.chart.BarDiagram" is "column", or "bar" if it lies on its side.
std::string chart_type_name(const calc::Reference<calc::css::chart::XDiagram>& diagram) {
    const auto service = diagram->getDiagramType();
    const auto name =
        calc::to_utf8(service.copy(service.lastIndexOf('.') + 1).replaceAll("Diagram", "").toAsciiLowerCase());
    if (name == "bar" && !object_property<bool>(diagram, "Vertical")) {
        return "column";
    }
    return name == "xy" ? "scatter" : name;
}

Json pivot_field_names(const calc::Reference<calc::css::container::XIndexAccess>& fields, bool with_function) {
    // In the order of css::sheet::GeneralFunction2.
    constexpr std::array<std::string_view, 14> functions{"",       "sum", "sum",     "count", "average",
                                                         "max",    "min", "product", "count", "stdev",
                                                         "stdevp", "var", "varp",    "median"};
    auto names = Json::array();
    for (sal_Int32 index = 0; index < fields->getCount(); ++index) {
        const auto field = calc::as<calc::css::container::XNamed>(fields->getByIndex(index));
        auto name = brief_label(field->getName());
        if (const std::size_t function = with_function ? object_property<sal_Int16>(field, "Function2") : 0;
            function > 0 && function < functions.size()) {
            name.insert(0, std::string(functions.at(function)) + " of ");
        }
        names.push_back(name);
    }
    return names;
}

} // namespace

calc::css::awt::Rectangle bounds_of_cells(const calc::Document& document, const calc::Block& block) {
    const auto range = document.range(block);
    return unmirrored(object_property<calc::css::awt::Point>(range, "Position"),
                      object_property<calc::css::awt::Size>(range, "Size"));
}

std::vector<calc::Block> cells_under_shapes(const calc::Document& document, std::int32_t sheet) {
    std::vector<calc::Block> blocks;
    for (const auto& shape : shapes_on_sheet(document, sheet)) {
        blocks.push_back(cells_under_shape(document, sheet, shape));
    }
    return blocks;
}

calc::AtExit keep_unmodified(const calc::Document& document) {
    const auto model = calc::as<calc::css::util::XModifiable>(document.model());
    return calc::AtExit([model, was_modified = model->isModified() != 0] {
        if (!was_modified && model->isModified() != 0) {
            model->setModified(0);
        }
    });
}

ObjectCounts ObjectCounts::of(const calc::Document& document, std::int32_t sheet) {
    const auto shapes = shapes_on_sheet(document, sheet);
    const auto pivots =
        calc::as<calc::css::sheet::XDataPilotTablesSupplier>(document.sheet(sheet))->getDataPilotTables();
    return {.charts = static_cast<std::size_t>(std::ranges::count_if(shapes, is_chart_shape)),
            .pictures = static_cast<std::size_t>(std::ranges::count_if(shapes, is_picture_shape)),
            .pivot_tables = static_cast<std::size_t>(pivots->getElementNames().getLength())};
}

Json charts_on(const calc::Document& document, std::int32_t sheet) {
    const auto tables = calc::table_charts(document, sheet);
    auto charts = Json::array();
    for (const auto& shape : shapes_on_sheet(document, sheet)) {
        if (!is_chart_shape(shape)) {
            continue;
        }
        const calc::Reference<calc::css::chart::XChartDocument> chart(
            calc::as<calc::css::beans::XPropertySet>(shape)->getPropertyValue("Model"), calc::css::uno::UNO_QUERY);
        if (!chart.is()) {
            continue;
        }
        const auto stored_name = object_property<rtl::OUString>(shape, "PersistName");
        const auto name = object_property<rtl::OUString>(shape, "Name");
        Json entry{{"name", brief_label(name.isEmpty() ? stored_name : name)},
                   {"over", document.name_of(cells_under_shape(document, sheet, shape))}};
        if (const auto diagram = chart->getDiagram(); diagram.is()) {
            entry["type"] = chart_type_name(diagram);
        }
        if (object_property<bool>(chart, "HasMainTitle")) {
            entry["title"] = brief_label(object_property<rtl::OUString>(chart->getTitle(), "String"));
        }
        if (tables->hasByName(stored_name) != 0) {
            const auto ranges = calc::as<calc::css::table::XTableChart>(tables->getByName(stored_name))->getRanges();
            for (const auto& range : calc::items(ranges)) {
                // A range on a sheet that was deleted has no name.
                calc::error_of([&] { entry["data"].push_back(document.name_of(calc::block_of(range))); });
            }
        }
        charts.push_back(std::move(entry));
    }
    return charts;
}

Json pictures_on(const calc::Document& document, std::int32_t sheet) {
    auto pictures = Json::array();
    for (const auto& shape : shapes_on_sheet(document, sheet)) {
        if (is_picture_shape(shape)) {
            pictures.push_back({{"name", brief_label(object_property<rtl::OUString>(shape, "Name"))},
                                {"over", document.name_of(cells_under_shape(document, sheet, shape))}});
        }
    }
    return pictures;
}

Json pivot_tables_on(const calc::Document& document, std::int32_t sheet) {
    const auto tables =
        calc::as<calc::css::sheet::XDataPilotTablesSupplier>(document.sheet(sheet))->getDataPilotTables();
    const auto names = tables->getElementNames();
    auto pivots = Json::array();
    for (const auto& name : calc::items(names)) {
        const auto table = calc::as<calc::css::sheet::XDataPilotDescriptor>(tables->getByName(name));
        const auto output = calc::as<calc::css::sheet::XDataPilotTable>(table)->getOutputRange();
        Json entry{{"name", brief_label(name)}, {"range", document.name_of(calc::block_of(output))}};
        // The source may be a database, or a sheet that was deleted.
        calc::error_of([&] { entry["source"] = document.name_of(calc::block_of(table->getSourceRange())); });
        entry["rows"] = pivot_field_names(table->getRowFields(), false);
        entry["columns"] = pivot_field_names(table->getColumnFields(), false);
        entry["filters"] = pivot_field_names(table->getPageFields(), false);
        entry["values"] = pivot_field_names(table->getDataFields(), true);
        pivots.push_back(std::move(entry));
    }
    return pivots;
}

} // namespace pyforcalc::chat
