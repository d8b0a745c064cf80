#include "ui/editor/script_draft.hpp"

#include "ui/undo_step.hpp"

#include <com/sun/star/frame/XStorable.hpp>
#include <com/sun/star/util/XModifiable.hpp>

namespace pyforcalc::ui::editor {
namespace {

// The option is left as it is unless it is given.
Change storing(calc::Scripts scripts, std::optional<calc::MissingValues> missing) {
    return [scripts = std::move(scripts), missing](calc::Workbook& workbook) {
        if (missing) {
            calc::write_missing_values(workbook.document().model(), *missing);
        }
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
    const auto option_fault = error_of([&] { opened_missing_ = calc::read_missing_values(view_.document().model()); });
    fault_ = fault_ ? fault_ : option_fault;
    missing_ = opened_missing_;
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
    auto present_missing = calc::MissingValues::unset;
    const auto option_fault = error_of([&] { present_missing = calc::read_missing_values(model); });
    const bool sets_option = option_fault || missing_ != opened_missing_;
    if (!fault && wanted == present && !sets_option) {
        return true;
    }
    if (fault ? !confirm("The stored script can't be read. Replace it?")
              : present != opened_ && !confirm("The script has changed since the editor opened. Replace it?")) {
        return false;
    }
    const auto workbook = view_.workbook();
    const auto if_set = [&](calc::MissingValues missing) {
        return sets_option ? std::optional(missing) : std::nullopt;
    };
    change_undoably(*workbook, "Edit Initialization Script", storing(wanted, if_set(missing_)),
                    storing(present, if_set(present_missing)));
    workbook->settle_unless_slow();
    return true;
}

} // namespace pyforcalc::ui::editor
