// The job org.pyforcalc.Infobars, which runs when a workbook gets a window.

#include "calc/component.hpp"
#include "calc/listeners.hpp"
#include "ui/infobars/infobars.hpp"

#include <com/sun/star/beans/NamedValue.hpp>
#include <com/sun/star/frame/XModel2.hpp>
#include <com/sun/star/task/XJob.hpp>

#include <algorithm>
#include <set>

namespace pyforcalc::ui {
namespace {

Any job_argument(const Sequence<css::beans::NamedValue>& values, const OUString& name) {
    const auto found = std::ranges::find(items(values), name, &css::beans::NamedValue::Name);
    return found != items(values).end() ? found->Value : Any();
}

class InfobarsJob : public calc::Component<css::task::XJob> {
public:
    explicit InfobarsJob(const Reference<XComponentContext>& context)
        : Component("org.pyforcalc.Infobars"), context_(context) {}

    // The job learns the document, and not which of its windows is new.
    Any SAL_CALL execute(const Sequence<css::beans::NamedValue>& arguments) override {
        contain([&] {
            Sequence<css::beans::NamedValue> environment;
            job_argument(arguments, "Environment") >>= environment;
            const auto controllers = as<css::frame::XModel2>(job_argument(environment, "Model"))->getControllers();
            while (controllers->hasMoreElements() != 0) {
                attach_once(as<css::frame::XController>(controllers->nextElement()));
            }
        });
        return {};
    }

private:
    void attach_once(const Reference<css::frame::XController>& controller) {
        static auto* const attached = new std::set<const css::frame::XController*>;
        if (controller->getFrame().is() && attached->insert(controller.get()).second) {
            controller->addEventListener(calc::on_disposing([key = controller.get()] { attached->erase(key); }));
            attach_infobars({.context = context_, .frame = controller->getFrame()});
        }
    }

    Reference<XComponentContext> context_;
};

} // namespace
} // namespace pyforcalc::ui

extern "C" SAL_DLLPUBLIC_EXPORT css::uno::XInterface* pyforcalc_infobars(css::uno::XComponentContext* context,
                                                                         const css::uno::Sequence<css::uno::Any>&) {
    return pyforcalc::calc::construct<pyforcalc::ui::InfobarsJob>(context);
}
