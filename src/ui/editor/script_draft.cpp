#include "ui/editor/script_draft.hpp"

#include "ui/editor/undo_step.hpp"

#include <com/sun/star/frame/XStorable.hpp>
#include <com/sun/star/util/XModifiable.hpp>

namespace pyforcalc::ui::editor {
namespace {

Change storing(calc::Scripts scripts) {
    return [scripts = std::move(scripts)](calc::Workbook& workbook) {
        calc::write_scripts(workbook.document().model(), scripts);
        as<css::util::XModifiable>(workbook.document().model())->setModified(1);
        workbook.session().stop();
        workbook.document().calculate_all();
    };
}

} // namespace

ScriptDraft::ScriptDraft(View view) : view_(std::move(view)) {
    fault_ = error_of([&] { opened_ = calc::read_scripts(view_.document().model()); });
    is_shared_ = opened_.shared_namespace;
}

Rehearsal ScriptDraft::rehearse(const std::u16string& code) {
    return {.request = {.code = u"'The script ran without an error.'", .initialization = code}};
}

bool ScriptDraft::save(const std::u16string& code, const Confirm& confirm) {
    const auto model = view_.document().model();
    if (as<css::frame::XStorable>(model)->isReadonly() != 0) {
        throw std::runtime_error("the workbook is open read-only");
    }
    calc::Scripts present;
    const auto fault = error_of([&] { present = calc::read_scripts(model); });
    const calc::Scripts wanted{.initialization = code, .shared_namespace = is_shared_};
    if (!fault && wanted == present) {
        return true;
    }
    if (fault ? !confirm("The stored script can't be read. Replace it?")
              : present != opened_ && !confirm("The script has changed since the editor opened. Replace it?")) {
        return false;
    }
    const auto workbook = view_.workbook();
    change_undoably(*workbook, "Edit Initialization Script", storing(wanted), storing(present));
    workbook->settle_unless_slow();
    return true;
}

} // namespace pyforcalc::ui::editor
