#include "office/sheets/unmodified_charts.hpp"

#include <com/sun/star/chart2/XChartDocument.hpp>
#include <com/sun/star/drawing/XDrawPagesSupplier.hpp>
#include <com/sun/star/embed/XEmbedPersist.hpp>
#include <com/sun/star/embed/XEmbeddedObject.hpp>
#include <com/sun/star/util/XModifiable.hpp>

namespace pyforcalc::calc {
namespace {

constexpr std::chrono::milliseconds time_to_redraw_charts(200);

// The office may unload a chart that isn't modified, so its changes go into the document's working copy first.
void mark_unmodified(const Reference<css::container::XIndexAccess>& shapes) {
    for (sal_Int32 index = 0, count = shapes->getCount(); index < count; ++index) {
        const auto shape = as<css::beans::XPropertySet>(shapes->getByIndex(index));
        if (const Reference<css::container::XIndexAccess> group(shape, css::uno::UNO_QUERY); group.is()) {
            mark_unmodified(group);
        } else if (shape->getPropertySetInfo()->hasPropertyByName("EmbeddedObject") != 0) {
            const auto object = as<css::embed::XEmbeddedObject>(shape->getPropertyValue("EmbeddedObject"));
            const Reference<css::chart2::XChartDocument> chart(object->getComponent(), css::uno::UNO_QUERY);
            if (chart.is() && as<css::util::XModifiable>(chart)->isModified() != 0) {
                // A read-only document has no working copy.
                error_of([&] { as<css::embed::XEmbedPersist>(object)->storeOwn(); });
                as<css::util::XModifiable>(chart)->setModified(0);
            }
        }
    }
}

} // namespace

UnmodifiedCharts::UnmodifiedCharts(const Reference<XComponentContext>& context, const Document& document)
    : document_(document), alarm_(context, [this] { mark(); }) {}

void UnmodifiedCharts::mark_soon() {
    has_marked_ = false;
    alarm_.set(time_to_redraw_charts);
}

// Twice, since an office that is busy loading may ring the first time before it has redrawn anything.
void UnmodifiedCharts::mark() {
    // The document may have closed.
    error_of([&] {
        const auto pages = as<css::drawing::XDrawPagesSupplier>(document_.model())->getDrawPages();
        for (sal_Int32 index = 0, count = pages->getCount(); index < count; ++index) {
            mark_unmodified(as<css::container::XIndexAccess>(pages->getByIndex(index)));
        }
        if (!std::exchange(has_marked_, true)) {
            alarm_.set(time_to_redraw_charts);
        }
    });
}

} // namespace pyforcalc::calc
