#include "chat/tools/assistant_edit.hpp"

#include "edit/code_in_cells.hpp"
#include "files/unattended.hpp"
#include "office/sheets/obstacles.hpp"
#include "office/trust/trust.hpp"

namespace pyforcalc::chat {
namespace {

constexpr const char* trust_lost =
    "The workbook is no longer trusted, since this edit could bring in code or change what code runs: all its Python "
    "now runs in the sandbox, "
    "without files or the network. Tell the user, who can review it and then choose Python > Trust This Workbook, or "
    "save it and run `pyforcalc trust add`.";

bool may_change_code(const ToolCall& call, const calc::Block& block) {
    const auto& document = call.workbook.document();
    return takes_code_from_cells(document) || holds_python_cell(document, block) ||
           may_execute_cells(document, call.workbook.session().initialization_script());
}

// True if the workbook was trusted until now.
bool keep_code_in_sandbox(const ToolCall& call, const calc::Block& block, bool runs_python) {
    const auto& document = call.workbook.document();
    const auto trust = calc::Trust::get(call.office.context()).of(document.model());
    if (call.is_trusted || !(runs_python || trust->is_withdrawn() || may_change_code(call, block))) {
        return false;
    }
    const bool was_trusted = trust->access().is_trusted;
    trust->withdraw();
    return was_trusted;
}

} // namespace

ToolReply all_or_nothing(const std::function<ToolReply()>& write) {
    try {
        return write();
    } catch (const calc::EntryRefused& refusal) {
        throw std::runtime_error(std::string("Nothing was written: ") + refusal.what() + ".");
    }
}

std::vector<std::string> enter_for_assistant(const ToolCall& call, const calc::BlockEntry& entry, bool runs_python) {
    const auto& document = call.workbook.document();
    if (const auto filled = calc::first_filled(document, {entry.block});
        filled && !call.arguments.value("overwrite", false)) {
        throw calc::EntryRefused(document.name_of({.first = *filled}) +
                                 " is not empty. Choose empty cells, or pass overwrite: true to replace what is in " +
                                 document.name_of(entry.block));
    }
    if (call.is_cancelled()) {
        throw calc::EntryRefused("it was cancelled");
    }
    std::vector<std::string> notes;
    if (keep_code_in_sandbox(call, entry.block, runs_python)) {
        notes.emplace_back(trust_lost);
    }
    calc::enter_as_one_step(call.office.context(), call.workbook, entry, "Assistant's edit", call.is_cancelled);
    if (!document.calculates_automatically()) {
        notes.emplace_back("AutoCalculate is off, so formulas that read these cells may show old results.");
    }
    if (calc::is_unattended(document.model())) {
        notes.emplace_back("Not saved yet: the edit is lost unless you call save_workbook.");
    }
    return notes;
}

} // namespace pyforcalc::chat
