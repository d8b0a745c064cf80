#include "ui/settings/clipboard.hpp"
#include "ui/settings/page.hpp"
#include "workbook/client_setup.hpp"

namespace pyforcalc::ui {
namespace {

class AssistantPage : public Page {
public:
    using Page::Page;

    void load() override {
        load_switch("access", "Chat/Enabled");
        controls().use_monospace("configuration");
        show_text("configuration", calc::client_configuration(context()));
    }

    void save() override { save_switch("access", "Chat/Enabled"); }

    void react(const OUString& /*event*/) override {
        copy_to_clipboard(context(), from_utf8(calc::client_configuration(context())));
        show_label("copied", "Copied to the clipboard.");
    }
};

} // namespace

std::shared_ptr<Page> make_assistant_page(const Reference<XComponentContext>& context,
                                          const Reference<css::awt::XWindow>& window) {
    return std::make_shared<AssistantPage>(context, window);
}

} // namespace pyforcalc::ui
