// The service that Tools > Options makes for each of our pages (registry/OptionsDialog.xcu).

#include "office/component.hpp"
#include "office/listeners.hpp"
#include "ui/settings/page.hpp"

#include <com/sun/star/awt/XContainerWindowEventHandler.hpp>
#include <com/sun/star/beans/XPropertySet.hpp>

#include <map>

namespace pyforcalc::ui {
namespace {

std::shared_ptr<Page> make_page(const Reference<XComponentContext>& context,
                                const Reference<css::awt::XWindow>& window) {
    const std::map<std::string, PageMaker*> makers{{"settings_interpreter", make_interpreter_page},
                                                   {"settings_editor", make_external_editor_page},
                                                   {"settings_formulas", make_formulas_page},
                                                   {"settings_assistant", make_assistant_page},
                                                   {"settings_trust", make_trust_page},
                                                   {"settings_packages", make_packages_page}};
    const auto model = as<css::beans::XPropertySet>(as<css::awt::XControl>(window)->getModel());
    return makers.at(to_utf8(model->getPropertyValue("Name").get<OUString>()))(context, window);
}

class PageHandler : public calc::Component<css::awt::XContainerWindowEventHandler> {
public:
    explicit PageHandler(const Reference<XComponentContext>& context)
        : Component("org.pyforcalc.SettingsPage"), context_(context) {}

    sal_Bool SAL_CALL callHandlerMethod(const Reference<css::awt::XWindow>& window, const Any& event,
                                        const OUString& method) override {
        contain([&] {
            OUString action;
            if (method == "external_event" && (event >>= action) && action == "initialize" && page_.expired()) {
                open(window);
            }
            if (const auto page = page_.lock()) {
                if (const auto error = error_of([&] { act(*page, action, method); })) {
                    page->warn(*error);
                }
            }
        });
        return 1;
    }

    Sequence<OUString> SAL_CALL getSupportedMethodNames() override {
        const OUString name("external_event");
        return {&name, 1};
    }

private:
    // The page lasts as long as its window.
    void open(const Reference<css::awt::XWindow>& window) {
        auto page = make_page(context_, window);
        page_ = page;
        window->addEventListener(calc::on_disposing([page]() mutable { page.reset(); }));
    }

    static void act(Page& page, const OUString& action, const OUString& method) {
        if (action == "initialize" || action == "back") {
            page.load();
        } else if (action == "ok") {
            page.save();
        } else if (action.isEmpty()) {
            page.react(method);
        }
    }

    Reference<XComponentContext> context_;
    std::weak_ptr<Page> page_;
};

} // namespace
} // namespace pyforcalc::ui

extern "C" SAL_DLLPUBLIC_EXPORT css::uno::XInterface*
pyforcalc_settings_page(css::uno::XComponentContext* context, const css::uno::Sequence<css::uno::Any>&) {
    return pyforcalc::calc::construct<pyforcalc::ui::PageHandler>(context);
}
