#include "ui/controls.hpp"
#include "ui/settings/commands.hpp"

namespace pyforcalc::ui {

void open_settings_page(const View& view) {
    css::beans::PropertyValue page;
    page.Name = "OptionsPageURL";
    page.Value <<= dialog_url("settings_interpreter");
    view.dispatch(".uno:OptionsTreeDialog", {&page, 1});
}

} // namespace pyforcalc::ui
