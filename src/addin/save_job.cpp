// The job org.pyforcalc.Save. The office runs it, under its lock, before it saves any spreadsheet.

#include "files/copies/excel_filter.hpp"
#include "office/component.hpp"
#include "office/job_model.hpp"

#include <com/sun/star/task/XJob.hpp>

namespace pyforcalc::calc {
namespace {

class SaveJob : public Component<css::task::XJob> {
public:
    explicit SaveJob(const Reference<XComponentContext>& context)
        : Component("org.pyforcalc.Save"), context_(context) {}

    Any SAL_CALL execute(const Sequence<css::beans::NamedValue>& arguments) override {
        contain([&] { take_part_in_save(context_, Document(as<css::beans::XPropertySet>(model_of_job(arguments)))); });
        return {};
    }

private:
    Reference<XComponentContext> context_;
};

} // namespace
} // namespace pyforcalc::calc

extern "C" SAL_DLLPUBLIC_EXPORT css::uno::XInterface* pyforcalc_save(css::uno::XComponentContext* context,
                                                                     const css::uno::Sequence<css::uno::Any>&) {
    return pyforcalc::calc::construct<pyforcalc::calc::SaveJob>(context);
}
