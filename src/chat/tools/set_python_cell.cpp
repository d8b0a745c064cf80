#include "chat/tools/assistant_edit.hpp"
#include "chat/tools/python_cells.hpp"
#include "chat/tools/table_json.hpp"
#include "edit/address.hpp"
#include "edit/python_entry.hpp"
#include "office/strings.hpp"

#include <algorithm>

namespace pyforcalc::chat {
namespace {

calc::BlockEntry entry_for_call(const ToolCall& call) {
    const auto& document = call.workbook.document();
    const auto place = block_at(document, call.arguments.at("cell").get<std::string>());
    const auto& code = call.arguments.at("code").get_ref<const std::string&>();
    if (code.find_first_not_of(" \t\r\n") == std::string::npos) {
        throw calc::EntryRefused("`code` is blank");
    }
    std::vector<calc::Block> ranges;
    for (const auto& address : call.arguments.value("ranges", Json::array())) {
        ranges.push_back(block_at(document, address.get<std::string>(), place.first.sheet));
    }
    const auto text = calc::from_utf8(code);
    const auto kind = kind_of_code(call);
    auto entry =
        kind == CodeKind::formula_with_data
            ? calc::python_entry(document, place.first, calc::view_of(text), ranges)
            : calc::python_cell_entry(document, place.first, calc::view_of(text), kind == CodeKind::object_cell);
    if (place != entry.block && place != calc::Block{.first = place.first}) {
        throw calc::EntryRefused("`cell` must be one cell, such as " + document.name_of({.first = place.first}) +
                                 ". The result spills from there by itself");
    }
    return entry;
}

std::optional<calc::CellFailure> failure_at(const ToolCall& call, const calc::Position& position) {
    const auto& document = call.workbook.document();
    if (document.error_at(position) == 0) {
        return std::nullopt;
    }
    const auto failures = call.workbook.failures();
    const auto found = std::ranges::find(failures, document.name_of({.first = position}), &calc::CellFailure::address);
    return found != failures.end() ? std::optional(*found) : std::nullopt;
}

} // namespace

ToolReply set_python_cell(const ToolCall& call) {
    call.workbook.settle();
    return all_or_nothing([&] {
        const auto& document = call.workbook.document();
        const auto entry = entry_for_call(call);
        const auto& position = entry.block.first;
        const auto notes = enter_for_assistant(call, entry, true);

        ToolReply reply{.value = {{"cell", document.name_of({.first = position})}}};
        if (const auto failure = failure_at(call, position)) {
            reply.error = "The formula is in " + failure->address +
                          ", but it fails: " + shortened(failure->message, reply_characters / 8) +
                          "\nTo correct it, call again with overwrite: true.";
            if (!failure->traceback.empty()) {
                reply.value["traceback"] = shortened(failure->traceback, reply_characters / 4);
            }
        } else {
            const auto formula = document.formula_at(position);
            reply.value["result"] = preview_of(call, formula ? formula->block : calc::Block{.first = position});
            add_python_notes(reply.value, call, {.first = position});
        }
        for (const auto& note : notes) {
            add_note(reply.value, note);
        }
        return reply;
    });
}

} // namespace pyforcalc::chat
