#include "ui/external/editor_program.hpp"
#include "ui/settings/page.hpp"

namespace pyforcalc::ui {
namespace {

class ExternalEditorPage : public Page {
public:
    using Page::Page;

    void load() override {
        show_text("command", to_utf8(setting("Editor/Command").get<OUString>()));
        show_verdict();
    }

    void save() override { change_setting("Editor/Command", Any(from_utf8(text_in("command")))); }

    void react(const OUString& /*event*/) override { show_verdict(); }

private:
    void show_verdict() const {
        std::string program;
        const auto error = error_of([&] { program = external::editor_command(text_in("command")).front(); });
        show_label("verdict", error.value_or("The code opens in " + program + "."));
    }
};

} // namespace

std::shared_ptr<Page> make_external_editor_page(const Reference<XComponentContext>& context,
                                                const Reference<css::awt::XWindow>& window) {
    return std::make_shared<ExternalEditorPage>(context, window);
}

} // namespace pyforcalc::ui
