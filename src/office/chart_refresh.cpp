#include "office/chart_refresh.hpp"

#include "office/drawings.hpp"

#include <com/sun/star/chart2/data/XDataReceiver.hpp>
#include <com/sun/star/container/XIndexAccess.hpp>
#include <com/sun/star/document/XEmbeddedObjectSupplier.hpp>
#include <com/sun/star/util/XModifiable.hpp>
#include <com/sun/star/util/XModifyListener.hpp>
#include <com/sun/star/util/XUpdatable.hpp>

namespace pyforcalc::calc {
namespace {

// True if the cells differ from the chart's copy. A change of this property is the one way to drop that copy.
bool read_again(const Reference<css::chart2::data::XDataSequence>& cells) {
    const Reference<css::beans::XPropertySet> properties(cells, css::uno::UNO_QUERY);
    const OUString property("IncludeHiddenCells");
    if (!properties.is() || properties->getPropertySetInfo()->hasPropertyByName(property) == 0) {
        return false;
    }
    const auto before = cells->getData();
    const bool setting = properties->getPropertyValue(property).get<bool>();
    properties->setPropertyValue(property, Any(!setting));
    properties->setPropertyValue(property, Any(setting));
    return cells->getData() != before;
}

void refresh_chart(const Reference<css::lang::XComponent>& chart, Redraw redraw) {
    const auto series = as<css::chart2::data::XDataReceiver>(chart)->getUsedData()->getDataSequences();
    bool has_changed = false;
    for (const auto& one : items(series)) {
        has_changed |= read_again(one->getLabel());
        has_changed |= read_again(one->getValues());
    }
    if (has_changed) {
        as<css::util::XModifiable>(chart)->setModified(1); // which is how Calc has a chart drawn again
    }
    if (redraw == Redraw::all) {
        const auto view = as<css::lang::XMultiServiceFactory>(chart)->createInstance("com.sun.star.chart2.ChartView");
        as<css::util::XModifyListener>(view)->modified({});
        as<css::util::XUpdatable>(view)->update();
    }
}

} // namespace

void refresh_charts(const Document& document, Redraw redraw) {
    for (std::int32_t sheet = 0, count = document.sheet_count(); sheet < count; ++sheet) {
        const auto charts = as<css::container::XIndexAccess>(table_charts(document, sheet));
        for (sal_Int32 index = 0; index < charts->getCount(); ++index) {
            contain([&] {
                refresh_chart(
                    as<css::document::XEmbeddedObjectSupplier>(charts->getByIndex(index))->getEmbeddedObject(), redraw);
            });
        }
    }
}

} // namespace pyforcalc::calc
