#include "office/sheets/chart_ranges.hpp"

#include "office/cell_ranges.hpp"
#include "office/drawings.hpp"
#include "office/scoped.hpp"
#include "office/strings.hpp"

#include <com/sun/star/chart2/XChartDocument.hpp>
#include <com/sun/star/chart2/XChartTypeContainer.hpp>
#include <com/sun/star/chart2/XCoordinateSystemContainer.hpp>
#include <com/sun/star/chart2/XDataSeriesContainer.hpp>
#include <com/sun/star/chart2/data/XDataSource.hpp>
#include <com/sun/star/chart2/data/XRangeXMLConversion.hpp>
#include <com/sun/star/container/XIndexAccess.hpp>
#include <com/sun/star/container/XNamed.hpp>
#include <com/sun/star/document/XEmbeddedObjectSupplier.hpp>
#include <com/sun/star/sheet/XCellRangesAccess.hpp>
#include <com/sun/star/sheet/XSpreadsheetDocument.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace pyforcalc::calc {
namespace {

namespace chart2 = css::chart2;
using ChartModel = Reference<chart2::XChartDocument>;
using ChartData = Reference<chart2::data::XLabeledDataSequence>;

ChartModel model_of_chart(const Any& chart) {
    return as<chart2::XChartDocument>(as<css::document::XEmbeddedObjectSupplier>(chart)->getEmbeddedObject());
}

void add_data_of(const Reference<chart2::data::XDataSource>& source, std::vector<ChartData>& data) {
    if (source.is()) {
        const auto sequences = source->getDataSequences();
        std::ranges::copy(items(sequences), std::back_inserter(data));
    }
}

void add_series_of(const Reference<chart2::XCoordinateSystem>& system, std::vector<ChartData>& data) {
    const auto types = as<chart2::XChartTypeContainer>(system)->getChartTypes();
    for (const auto& type : items(types)) {
        const auto all_series = as<chart2::XDataSeriesContainer>(type)->getDataSeries();
        for (const auto& series : items(all_series)) {
            add_data_of({series, css::uno::UNO_QUERY}, data);
            for (const auto& bars : {OUString("ErrorBarX"), OUString("ErrorBarY")}) {
                add_data_of({as<css::beans::XPropertySet>(series)->getPropertyValue(bars), css::uno::UNO_QUERY}, data);
            }
        }
    }
}

// Each once, and always in the same order.
std::vector<ChartData> data_of(const ChartModel& chart) {
    std::vector<ChartData> data;
    const Reference<chart2::XCoordinateSystemContainer> diagram(chart->getFirstDiagram(), css::uno::UNO_QUERY);
    if (!diagram.is() || chart->hasInternalDataProvider() != 0) {
        return data;
    }
    const auto systems = diagram->getCoordinateSystems();
    for (const auto& system : items(systems)) {
        add_series_of(system, data);
        for (sal_Int32 index = 0; index <= system->getMaximumAxisIndexByDimension(0); ++index) {
            if (const auto axis = system->getAxisByDimension(0, index); axis.is()) {
                data.push_back(axis->getScaleData().Categories);
            }
        }
    }
    std::set<const void*> seen;
    std::erase_if(data, [&](const ChartData& one) {
        return !one.is() || !one->getValues().is() || !seen.insert(one.get()).second;
    });
    return data;
}

// A chart's own spelling depends on the user's formula syntax; that of files doesn't. Empty if it names no cells.
std::vector<Block> blocks_behind(const Document& document, const ChartModel& chart, const ChartData& data) {
    std::vector<Block> blocks;
    const auto error = error_of([&] {
        auto text = to_utf16(as<chart2::data::XRangeXMLConversion>(chart->getDataProvider())
                                 ->convertRangeToXML(data->getValues()->getSourceRangeRepresentation()));
        for (bool is_quoted = false; auto& letter : text) {
            is_quoted ^= letter == u'\'';
            letter = letter == u' ' && !is_quoted ? u';' : letter;
        }
        const auto sheets = as<css::sheet::XSpreadsheetDocument>(document.model())->getSheets();
        const auto parts = as<css::sheet::XCellRangesAccess>(sheets)->getCellRangesByName(from_utf16(text));
        std::ranges::transform(items(parts), std::back_inserter(blocks), block_of_cells);
    });
    return error ? std::vector<Block>() : blocks;
}

void point_at(const Document& document, const ChartModel& chart, const ChartData& data,
              const std::vector<Block>& blocks) {
    OUString text;
    for (const auto& block : blocks) {
        text += (text.isEmpty() ? OUString() : OUString(" ")) + absolute_name_of(document.range(block));
    }
    const auto provider = chart->getDataProvider();
    const auto values = provider->createDataSequenceByRangeRepresentation(
        as<chart2::data::XRangeXMLConversion>(provider)->convertRangeFromXML(text));
    for (const auto& name : {OUString("Role"), OUString("IncludeHiddenCells")}) {
        as<css::beans::XPropertySet>(values)->setPropertyValue(
            name, as<css::beans::XPropertySet>(data->getValues())->getPropertyValue(name));
    }
    data->setValues(values);
}

// In such a chart a new row would be a new series, not a longer one.
bool has_series_in_rows(const std::vector<RangeChange>& ranges) {
    std::map<std::pair<std::int32_t, std::int32_t>, std::int32_t> rows_by_column;
    bool has_stacked_cells = false;
    bool has_one_cell_wide_range = false;
    for (const auto& range : ranges) {
        const auto& block = range.before.back();
        if (block.columns == 1 && block.rows == 1) {
            has_stacked_cells |=
                rows_by_column.try_emplace({block.first.sheet, block.first.column}, block.first.row).first->second !=
                block.first.row;
        }
        has_one_cell_wide_range |= block.columns == 1;
    }
    return has_stacked_cells || !has_one_cell_wide_range;
}

std::vector<ChartChange> read_charts(const Document& document) {
    std::vector<ChartChange> found;
    for (std::int32_t sheet = 0, sheets = document.sheet_count(); sheet < sheets; ++sheet) {
        const auto charts = as<css::container::XIndexAccess>(table_charts(document, sheet));
        for (sal_Int32 number = 0, count = charts->getCount(); number < count; ++number) {
            contain([&] {
                const auto object = charts->getByIndex(number);
                const auto chart = model_of_chart(object);
                ChartChange change{.sheet = sheet, .name = as<css::container::XNamed>(object)->getName(), .ranges = {}};
                for (std::size_t index = 0; const auto& data : data_of(chart)) {
                    if (const auto blocks = blocks_behind(document, chart, data); !blocks.empty()) {
                        change.ranges.push_back({.index = index, .before = blocks, .after = blocks});
                    }
                    ++index;
                }
                if (has_series_in_rows(change.ranges)) {
                    change.ranges.clear();
                }
                found.push_back(std::move(change));
            });
        }
    }
    return found;
}

// A range never gets shorter than one row. One that a shrinking spill has left behind so follows again once the spill
// reaches it.
void follow_spill(Block& range, const Block& before, const Block& after) {
    const auto& first = before.first;
    const bool is_in_its_columns = range.first.sheet == first.sheet && range.last().column >= first.column &&
                                   range.first.column < first.column + std::max(before.columns, after.columns);
    const bool is_left_behind = range.rows == 1 && range.first.row > before.last().row;
    if (is_in_its_columns && (range.last().row == before.last().row || is_left_behind)) {
        range.rows = std::max(after.last().row - range.first.row + 1, 1);
    }
}

} // namespace

void change_chart(const Document& document, const ChartChange& change) {
    const auto chart = model_of_chart(table_charts(document, change.sheet)->getByName(change.name));
    chart->lockControllers();
    const AtExit unlock([&] { chart->unlockControllers(); });
    const auto data = data_of(chart);
    for (const auto& [index, before, after] : change.ranges) {
        if (index < data.size() && blocks_behind(document, chart, data[index]) == before) {
            point_at(document, chart, data[index], after);
        }
    }
}

void ChartRanges::follow(const Block& before, const Block& after) {
    if (!charts_) {
        charts_ = read_charts(document_);
    }
    for (auto& chart : *charts_) {
        for (auto& range : chart.ranges) {
            for (auto& part : range.after) {
                follow_spill(part, before, after);
            }
        }
    }
}

std::vector<ChartChange> ChartRanges::take_changes() {
    auto charts = std::exchange(charts_, {}).value_or(std::vector<ChartChange>());
    for (auto& chart : charts) {
        std::erase_if(chart.ranges, [](const RangeChange& range) { return range.after == range.before; });
    }
    std::erase_if(charts, [](const ChartChange& chart) { return chart.ranges.empty(); });
    return charts;
}

} // namespace pyforcalc::calc
