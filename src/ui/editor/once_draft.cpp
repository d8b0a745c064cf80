#include "ui/editor/once_draft.hpp"

#include "script/run.hpp"
#include "workbook/workbook.hpp"

namespace pyforcalc::ui::editor {
namespace {

std::u16string& code_to_run_once() {
    static std::u16string code;
    return code;
}

} // namespace

OnceDraft::OnceDraft(View view) : view_(std::move(view)), code_(code_to_run_once()) {}

Rehearsal OnceDraft::rehearse(const std::u16string& /*code*/) {
    throw std::runtime_error("a script has no trial run");
}

bool OnceDraft::save(const std::u16string& /*code*/, const Confirm& /*confirm*/) {
    throw std::runtime_error("this code is no part of the workbook. To keep it, choose Python > Edit Initialization "
                             "Script, and put it in a function under @pyforcalc.script");
}

void OnceDraft::keep(std::u16string code) {
    code_to_run_once() = std::move(code);
}

Preview OnceDraft::run(const std::u16string& code) const {
    const auto outcome = script::run(
        view_,
        {.code = to_utf8(from_utf16(code)), .is_trusted = view_.workbook()->session().is_trusted(), .title = title()});
    auto preview = preview_of({.result = outcome.result, .output = outcome.output, .notes = outcome.notes},
                              outcome.null_date, {.text = code, .file = "<script>", .may_lack_value = true});
    if (preview.text.empty()) {
        preview.text = outcome.verdict();
    } else {
        preview.caveat = outcome.verdict();
    }
    return preview;
}

} // namespace pyforcalc::ui::editor
