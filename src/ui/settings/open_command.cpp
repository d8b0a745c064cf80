#include "ui/controls.hpp"
#include "ui/settings/commands.hpp"

namespace pyforcalc::ui {
namespace {

void open_options_at(const View& view, const OUString& dialog) {
    css::beans::PropertyValue page;
    page.Name = "OptionsPageURL";
    page.Value <<= dialog_url(dialog);
    view.dispatch(".uno:OptionsTreeDialog", {&page, 1});
}

} // namespace

void open_settings_page(const View& view) {
    open_options_at(view, "settings_interpreter");
}

void open_external_editor_page(const View& view) {
    open_options_at(view, "settings_editor");
}

} // namespace pyforcalc::ui
