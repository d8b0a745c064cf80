// The service org.pyforcalc.Workbooks. Any thread may call it.

#include "calc/component.hpp"
#include "calc/main_thread.hpp"
#include "calc/office.hpp"
#include "calc/strings.hpp"
#include "calc/workbook.hpp"

#include <org/pyforcalc/XWorkbooks.hpp>

namespace pyforcalc::calc {
namespace {

class WorkbooksService : public Component<org::pyforcalc::XWorkbooks> {
public:
    explicit WorkbooksService(const Reference<XComponentContext>& context)
        : Component("org.pyforcalc.Workbooks"), office_(Office::get(context)) {}

    Sequence<org::pyforcalc::CellFailure> SAL_CALL getFailures(const Reference<XInterface>& document) override {
        std::vector<org::pyforcalc::CellFailure> failures;
        with_workbook(document, [&](Workbook& workbook) {
            for (const auto& failure : workbook.failures()) {
                failures.emplace_back(from_utf8(failure.address), from_utf8(failure.message),
                                      from_utf8(failure.traceback));
            }
        });
        return {failures.data(), static_cast<sal_Int32>(failures.size())};
    }

    void SAL_CALL settle(const Reference<XInterface>& document) override {
        with_workbook(document, [](Workbook& workbook) { workbook.settle(); });
    }

private:
    // A failure reaches the caller in the one form that UNO allows.
    void with_workbook(const Reference<XInterface>& document, const std::function<void(Workbook&)>& work) {
        const auto error =
            error_of([&] { run_on_main_thread(office_->context(), [&] { work(*office_->workbook(document)); }); });
        if (error) {
            throw css::uno::RuntimeException(from_utf8(*error), *this);
        }
    }

    std::shared_ptr<Office> office_;
};

} // namespace
} // namespace pyforcalc::calc

extern "C" SAL_DLLPUBLIC_EXPORT css::uno::XInterface* pyforcalc_workbooks(css::uno::XComponentContext* context,
                                                                          const css::uno::Sequence<css::uno::Any>&) {
    return pyforcalc::calc::construct<pyforcalc::calc::WorkbooksService>(context);
}
