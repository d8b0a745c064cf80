#include "ui/editor/help.hpp"

#include "office/scoped.hpp"
#include "ui/controls.hpp"
#include "ui/dialog.hpp"
#include "ui/screen_reader.hpp"
#include "workbook/office.hpp"

#include <com/sun/star/lang/XComponent.hpp>

#include <fstream>
#include <sstream>

namespace pyforcalc::ui {

void show_help(const View& view) {
    const auto path = calc::Office::get(view.context)->package() / "help.txt";
    std::ostringstream page;
    if (!(page << std::ifstream(path).rdbuf())) {
        throw std::runtime_error("Can't read " + path.string() + ". Install the extension again.");
    }
    const auto dialog = load_dialog(view, "help");
    const calc::AtExit dispose([&] { as<css::lang::XComponent>(dialog)->dispose(); });
    const Controls controls(dialog);
    controls.use_monospace("page");
    show_passage(controls, "page", {.title = "Quick reference", .text = from_utf8(page.str())});
    controls.at<css::awt::XWindow>("close")->setFocus();
    dialog->execute();
}

} // namespace pyforcalc::ui
