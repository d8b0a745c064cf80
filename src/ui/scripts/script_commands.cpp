#include "ui/scripts/script_commands.hpp"

#include "office/scoped.hpp"
#include "ui/controls.hpp"
#include "ui/dialog.hpp"
#include "ui/scripts/button_shapes.hpp"
#include "ui/scripts/marked_scripts.hpp"
#include "ui/scripts/presses.hpp"

#include <com/sun/star/awt/XListBox.hpp>
#include <com/sun/star/lang/XComponent.hpp>

namespace pyforcalc::ui {
namespace {

constexpr const char* how_to_write_a_script = "This workbook has no scripts yet. A script is a function of the "
                                              "initialization script, marked like this:\n\n"
                                              "@pyforcalc.script\n"
                                              "def highlight(book):\n"
                                              "    book.selection.color = \"#FFFF00\"\n\n"
                                              "Open the initialization script?";

struct ScriptChoice {
    std::size_t index = 0;
    OUString button;
};

std::optional<ScriptChoice> ask_for_script(const View& view, const std::vector<code_text::Definition>& marked,
                                           const OUString& title, const OUString& default_button) {
    const auto dialog = load_dialog(view, "scripts");
    const calc::AtExit dispose([&] { as<css::lang::XComponent>(dialog)->dispose(); });
    const Controls controls(dialog);
    dialog->setTitle(title);
    const auto list = controls.at<css::awt::XListBox>("list");
    for (const auto& each : marked) {
        list->addItem(from_utf16(each.summary.empty() ? each.name : each.name + u"  –  " + each.summary),
                      list->getItemCount());
    }
    list->selectItemPos(0, 1);
    const auto pressed = std::make_shared<OUString>();
    const auto ending_with = [&](const OUString& button) {
        return view.posting([dialog, pressed, button] {
            *pressed = button;
            dialog->endExecute();
        });
    };
    controls.on_press("run", ending_with("run"));
    controls.on_press("insert", ending_with("insert"));
    controls.on_double_click("list", ending_with(default_button));
    controls.set(default_button, "DefaultButton", Any(true));
    controls.at<css::awt::XWindow>("list")->setFocus();
    dialog->execute();
    if (pressed->isEmpty() || list->getSelectedItemPos() < 0) {
        return std::nullopt;
    }
    return ScriptChoice{.index = static_cast<std::size_t>(list->getSelectedItemPos()), .button = *pressed};
}

void choose_script(const View& view, const OUString& title, const OUString& default_button) {
    const auto marked = scripts::marked_in(view.document());
    if (marked.empty()) {
        if (view.ask(how_to_write_a_script)) {
            view.dispatch("org.pyforcalc:EditScript");
        }
        return;
    }
    const auto choice = ask_for_script(view, marked, title, default_button);
    if (!choice) {
        return;
    }
    const auto name = from_utf16(marked.at(choice->index).name);
    if (choice->button == "run") {
        scripts::run_marked(view, name);
    } else {
        scripts::insert_button(view, name);
        scripts::hear_presses(view);
    }
}

} // namespace

void choose_script_to_run(const View& view) {
    choose_script(view, "Run Script", "run");
}

void choose_script_for_button(const View& view) {
    choose_script(view, "Insert Button", "insert");
}

} // namespace pyforcalc::ui
