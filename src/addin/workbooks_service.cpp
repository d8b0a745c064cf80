// The service org.pyforcalc.Workbooks. Any thread may call it.

#include "addin/calls_by_name.hpp"
#include "office/component.hpp"
#include "office/main_thread.hpp"
#include "office/options.hpp"
#include "office/scoped.hpp"
#include "office/scripts.hpp"
#include "office/strings.hpp"
#include "workbook/office.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/beans/PropertyAttribute.hpp>
#include <com/sun/star/beans/XPropertyContainer.hpp>
#include <com/sun/star/util/XModifiable.hpp>
#include <org/pyforcalc/XWorkbooks.hpp>

namespace pyforcalc::calc {
namespace {

class WorkbooksService : public Component<org::pyforcalc::XWorkbooks> {
public:
    using OwnInterface = org::pyforcalc::XWorkbooks;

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

    void SAL_CALL reset(const Reference<XInterface>& document) override {
        with_workbook(document, [](Workbook& workbook) { workbook.reset(); });
    }

    sal_Bool SAL_CALL isTrusted(const Reference<XInterface>& document) override {
        bool is_trusted = false;
        with_workbook(document, [&](Workbook& workbook) { is_trusted = workbook.session().is_trusted(); });
        return static_cast<sal_Bool>(is_trusted);
    }

    OUString SAL_CALL getInitializationScript(const Reference<XInterface>& document) override {
        return from_utf16(scripts_of(document).initialization);
    }

    void SAL_CALL setInitializationScript(const Reference<XInterface>& document, const OUString& script) override {
        with_workbook(document, [&](Workbook& workbook) {
            Scripts scripts;
            // This is how a damaged script is replaced. Writing refuses a later version by itself.
            std::ignore = error_of([&] { scripts = read_scripts(workbook.document().model()); });
            scripts.initialization = view_of(script);
            change_scripts(workbook, scripts);
        });
    }

    sal_Bool SAL_CALL getSharedNamespace(const Reference<XInterface>& document) override {
        return static_cast<sal_Bool>(scripts_of(document).shared_namespace);
    }

    void SAL_CALL setSharedNamespace(const Reference<XInterface>& document, sal_Bool shared) override {
        with_workbook(document, [&](Workbook& workbook) {
            auto scripts = read_scripts(workbook.document().model());
            scripts.shared_namespace = shared != 0;
            change_scripts(workbook, scripts);
        });
    }

    OUString SAL_CALL getMissingValues(const Reference<XInterface>& document) override {
        auto choice = MissingValues::unset;
        with_workbook(document, [&](Workbook& workbook) { choice = read_missing_values(workbook.document().model()); });
        return from_utf8(name_of(choice));
    }

    void SAL_CALL setMissingValues(const Reference<XInterface>& document, const OUString& choice) override {
        with_workbook(document, [&](Workbook& workbook) {
            write_missing_values(workbook.document().model(), missing_values_named(to_utf8(choice)));
            follow_stored_change(workbook);
        });
    }

    Sequence<org::pyforcalc::CellNote> SAL_CALL getNotes(const Reference<XInterface>& document) override {
        std::vector<org::pyforcalc::CellNote> notes;
        with_workbook(document, [&](Workbook& workbook) {
            for (const auto& note : workbook.notes()) {
                notes.emplace_back(from_utf8(note.address), from_utf8(note.text));
            }
        });
        return {notes.data(), static_cast<sal_Int32>(notes.size())};
    }

protected:
    // Each of our structs becomes an object with the same properties.
    Any in_office_types(const Any& result) {
        std::vector<Any> objects;
        if (Sequence<org::pyforcalc::CellFailure> failures; result >>= failures) {
            for (const auto& failure : items(failures)) {
                objects.push_back(object_with(
                    {{"Address", failure.Address}, {"Message", failure.Message}, {"Traceback", failure.Traceback}}));
            }
        } else if (Sequence<org::pyforcalc::CellNote> notes; result >>= notes) {
            for (const auto& note : items(notes)) {
                objects.push_back(object_with({{"Address", note.Address}, {"Text", note.Text}}));
            }
        } else {
            return result;
        }
        return Any(Sequence<Any>(objects.data(), static_cast<sal_Int32>(objects.size())));
    }

private:
    Any object_with(const std::vector<std::pair<const char*, OUString>>& properties) {
        const auto object =
            create<css::beans::XPropertyContainer>(office_->context(), "com.sun.star.beans.PropertyBag");
        for (const auto& [name, text] : properties) {
            object->addProperty(from_utf8(name), css::beans::PropertyAttribute::READONLY, Any(text));
        }
        return Any(object);
    }

    Scripts scripts_of(const Reference<XInterface>& document) {
        Scripts scripts;
        with_workbook(document, [&](Workbook& workbook) { scripts = read_scripts(workbook.document().model()); });
        return scripts;
    }

    static void change_scripts(Workbook& workbook, const Scripts& scripts) {
        write_scripts(workbook.document().model(), scripts);
        follow_stored_change(workbook);
    }

    static void follow_stored_change(Workbook& workbook) {
        as<css::util::XModifiable>(workbook.document().model())->setModified(1);
        workbook.reset();
    }

    // A failure reaches the caller in the one form that UNO allows.
    void with_workbook(const Reference<XInterface>& document, const std::function<void(Workbook&)>& work) {
        const auto error = error_of([&] {
            run_on_main_thread(office_->context(), [&] {
                const auto awaiting = office_->await_python();
                work(*office_->workbook(document));
            });
        });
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
    return pyforcalc::calc::construct<pyforcalc::calc::CallsByName<pyforcalc::calc::WorkbooksService>>(context);
}
