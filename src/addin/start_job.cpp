// The job org.pyforcalc.Start, which runs as the office starts. It has Python start and import while a workbook loads.
// The office announces a document only once it is loaded, so this listens in on finding out the file's type.

#include "addin/batch.hpp"
#include "archive/named_libraries.hpp"
#include "kernel/standby.hpp"
#include "office/component.hpp"
#include "office/stand_in.hpp"
#include "office/strings.hpp"
#include "office/trust/policy.hpp"
#include "office/trust/source.hpp"
#include "workbook/client_setup.hpp"
#include "workbook/office.hpp"
#include "workbook/packages.hpp"

#include <com/sun/star/document/XExtendedFilterDetection.hpp>
#include <com/sun/star/task/XJob.hpp>
#include <cppuhelper/implbase1.hxx>

#include <list>

namespace pyforcalc::calc {
namespace {

// This may be on any thread, without the office's lock. The worker is for the sandbox, since whether the workbook is
// trusted is only known once it is loaded.
void stand_by_for(Office& office, const std::filesystem::path& file) {
    if (disables_macros(open_macro_security(office.context())) || office.cancels_python()) {
        return;
    }
    const auto settings = office.configuration().read();
    const kernel::Standby::Order order{.interpreter = settings.interpreter,
                                       .limits = kernel::effective_limits(settings.limits),
                                       .access = {.packages = packages_of(office, u"")}};
    // A file may be looked at and never opened, as for a link.
    constexpr std::chrono::minutes longest_load(1);
    office.exchange_standby(std::make_unique<kernel::Standby>(
        office.package(), office.saved_python_places(), order, longest_load,
        [file](const auto& is_late) { return archive::libraries_named_in(archive::ZipReader(file), is_late); }));
}

class TypeListener : public cppu::WeakImplHelper1<css::document::XExtendedFilterDetection> {
public:
    TypeListener(std::shared_ptr<Office> office, const Reference<XInterface>& original)
        : office_(std::move(office)), original_(as<css::document::XExtendedFilterDetection>(original)) {}

    OUString SAL_CALL detect(Sequence<css::beans::PropertyValue>& descriptor) override {
        auto type = original_->detect(descriptor);
        // The workbook's first call will tell of whatever is wrong.
        error_of([&] {
            const auto url = std::ranges::find(items(descriptor), OUString("URL"), &css::beans::PropertyValue::Name);
            if ((type == "calc8" || type.startsWith("MS Excel 2007")) && url != items(descriptor).end()) {
                stand_by_for(*office_, local_path(url->Value.get<OUString>()).value());
            }
        });
        return type;
    }

private:
    std::shared_ptr<Office> office_;
    Reference<css::document::XExtendedFilterDetection> original_;
};

class StartJob : public Component<css::task::XJob> {
public:
    explicit StartJob(const Reference<XComponentContext>& context)
        : Component("org.pyforcalc.Start"), context_(context) {}

    Any SAL_CALL execute(const Sequence<css::beans::NamedValue>& /*arguments*/) override {
        // After an upgrade, the link that chat clients start leads to a folder that is gone.
        if (!is_private_office()) {
            error_of([&] { mend_command_link(context_); });
        }
        // Never destroyed: at exit the service manager is gone already.
        static auto* const stand_ins = new std::list<StandIn>;
        if (!stand_ins->empty() || std::thread::hardware_concurrency() < 2) {
            return {};
        }
        for (const auto& [service, detector] :
             {std::pair("com.sun.star.document.ExtendedTypeDetection", "com.sun.star.comp.filters.StorageFilterDetect"),
              std::pair("com.sun.star.frame.ExtendedTypeDetection", "com.sun.star.comp.oox.FormatDetector")}) {
            contain([&, offered = service, name = detector] {
                stand_ins->emplace_back(
                    context_, from_utf8(offered), from_utf8(name),
                    [office = Office::get(context_)](const auto& original) -> Reference<XInterface> {
                        return static_cast<cppu::OWeakObject*>(new TypeListener(office, original));
                    });
            });
        }
        return {};
    }

private:
    Reference<XComponentContext> context_;
};

} // namespace
} // namespace pyforcalc::calc

extern "C" SAL_DLLPUBLIC_EXPORT css::uno::XInterface* pyforcalc_start(css::uno::XComponentContext* context,
                                                                      const css::uno::Sequence<css::uno::Any>&) {
    return pyforcalc::calc::construct<pyforcalc::calc::StartJob>(context);
}
