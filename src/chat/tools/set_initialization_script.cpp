#include "chat/tools/assistant_edit.hpp"
#include "chat/tools/reply_text.hpp"
#include "codec/egress.hpp"
#include "codec/utf.hpp"
#include "files/unattended.hpp"
#include "office/scripts.hpp"
#include "office/strings.hpp"
#include "office/trust/trust.hpp"
#include "ui/undo_step.hpp"

#include <com/sun/star/frame/XStorable.hpp>
#include <com/sun/star/util/XModifiable.hpp>

namespace pyforcalc::chat {
namespace {

ui::Change putting_scripts(calc::Scripts scripts) {
    return [scripts = std::move(scripts)](calc::Workbook& workbook) {
        calc::write_scripts(workbook.document().model(), scripts);
        calc::as<calc::css::util::XModifiable>(workbook.document().model())->setModified(1);
        workbook.session().stop();
        workbook.document().calculate_all();
    };
}

calc::Scripts scripts_to_replace(const ToolCall& call) {
    calc::Scripts present;
    const auto fault = calc::error_of([&] { present = calc::read_scripts(call.workbook.document().model()); });
    if (fault && !call.arguments.value("overwrite", false)) {
        throw calc::EntryRefused(*fault + ". Pass overwrite: true to replace it");
    }
    return present;
}

std::u16string script_asked_for(const ToolCall& call, const std::u16string& present) {
    auto code = calc::to_utf16(calc::from_utf8(call.arguments.at("code").get<std::string>()));
    const bool appends = call.arguments.value("append", false);
    const bool overwrites = call.arguments.value("overwrite", false);
    if (appends && overwrites) {
        throw calc::EntryRefused("pass `append` or `overwrite`, not both");
    }
    if (present.empty() || overwrites) {
        return code;
    }
    if (!appends) {
        throw calc::EntryRefused("the workbook has a script, which describe_workbook shows. Pass append: true to add "
                                 "to it, or overwrite: true to replace it");
    }
    return present + (present.ends_with(u'\n') ? u"\n" : u"\n\n") + code;
}

// Python runs the script before it answers anything.
void report_script_run(const ToolCall& call, ToolReply& reply) {
    const auto answer = call.workbook.session().ask({.service = u"functions"}).result;
    if (const auto* failure = std::get_if<codec::Failure>(&answer)) {
        reply.error = "The script is stored, but it fails, and with it every Python formula: " +
                      shortened(failure->message, reply_characters / 8) +
                      "\nTo correct it, call again with the whole script and overwrite: true.";
        if (!failure->traceback.empty()) {
            reply.value["traceback"] = shortened(failure->traceback, reply_characters / 4);
        }
        return;
    }
    reply.value["functions"] = kernel::names_in(codec::utf8_of(codec::first_shown(answer).text));
    if (const auto failed = call.workbook.failures().size(); failed > 0) {
        add_note(reply.value,
                 "Python cells that now fail: " + std::to_string(failed) + ". describe_workbook lists them.");
    }
}

} // namespace

ToolReply set_initialization_script(const ToolCall& call) {
    call.workbook.settle();
    return all_or_nothing([&] {
        const auto& model = call.workbook.document().model();
        if (calc::as<calc::css::frame::XStorable>(model)->isReadonly() != 0 && !calc::is_unattended(model)) {
            throw calc::EntryRefused("the workbook is open read-only");
        }
        const auto present = scripts_to_replace(call);
        auto wanted = present;
        wanted.initialization = script_asked_for(call, present.initialization);
        if (call.is_cancelled()) {
            throw calc::EntryRefused("it was cancelled");
        }
        ToolReply reply{.value = Json::object()};
        if (!call.is_trusted) {
            const auto trust = calc::Trust::get(call.office.context()).of(model);
            if (trust->access().is_trusted) {
                add_note(reply.value, "The workbook is no longer trusted: all its Python now runs in the sandbox, "
                                      "without files or the network. Tell the user, who can review the script and "
                                      "then choose Python > Trust This Workbook.");
            }
            trust->withdraw();
        }
        ui::change_undoably(call.workbook, "Assistant's edit", putting_scripts(wanted), putting_scripts(present));
        call.workbook.settle();
        report_script_run(call, reply);
        if (calc::is_unattended(model)) {
            add_note(reply.value, "Not saved yet: the edit is lost unless you call save_workbook.");
        }
        return reply;
    });
}

} // namespace pyforcalc::chat
