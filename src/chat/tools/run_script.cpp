#include "chat/tools/table_json.hpp"
#include "files/unattended.hpp"
#include "office/from_calc.hpp"
#include "script/run.hpp"

namespace pyforcalc::chat {
namespace {

void put_journal(Json& reply, const script::Journal& journal) {
    constexpr std::size_t most_listed = 60;
    const auto& changes = journal.changes();
    reply["changed"] = Json::array();
    for (const auto& change : std::span(changes).first(std::min(changes.size(), most_listed))) {
        reply["changed"].push_back(shortened(change.what + ": " + change.place, brief_text));
    }
    const auto& losses = journal.losses();
    for (const auto& loss : std::span(losses).first(std::min(losses.size(), most_listed))) {
        Json entry{{"range", loss.place}, {"cells", loss.cells}, {"held", Json::object()}};
        for (const auto& [cell, contents] : loss.samples) {
            entry["held"][cell] = contents;
        }
        reply["overwrote"].push_back(std::move(entry));
    }
    if (std::max(changes.size(), losses.size()) > most_listed) {
        add_note(reply, "Only the first 60 changes are listed.");
    }
}

void put_script_value(Json& reply, codec::Result result, std::int32_t null_date) {
    if (std::holds_alternative<codec::Image>(result)) {
        return;
    }
    const CellTable table(std::move(result), null_date);
    if (table.rows() > 1 || table.columns() > 1) {
        reply["table"] = preview_of(table, "For the rest, return a slice.");
    } else if (auto value = table.value(0, 0, {.longest = reply_characters / 4}); !value.is_null()) {
        reply["value"] = std::move(value);
    }
}

} // namespace

ToolReply run_script(const ToolCall& call) {
    const auto& document = call.workbook.document();
    auto outcome = script::run(script::view_of_document(call.office.context(), document),
                               {.code = call.arguments.at("code").get<std::string>(),
                                .is_trusted = call.is_trusted,
                                .title = "Assistant's script",
                                .is_cancelled = call.is_cancelled});
    ToolReply reply{.value = Json::object()};
    if (const auto* failure = outcome.failure()) {
        reply.error = shortened(failure->message, reply_characters / 8) + "\n" + outcome.verdict();
        if (!failure->traceback.empty()) {
            reply.value["traceback"] = shortened(failure->traceback, reply_characters / 6);
        }
    } else {
        put_journal(reply.value, outcome.journal);
        put_script_value(reply.value, std::move(outcome.result), calc::null_date_of(document.model()));
    }
    if (!outcome.output.empty()) {
        reply.value["output"] = shortened(outcome.output, reply_characters / 3);
    }
    for (const auto& note : outcome.notes) {
        add_note(reply.value, shortened(note, 1'000) + (note.ends_with('.') ? "" : "."));
    }
    if (!outcome.journal.changes().empty() && calc::is_unattended(document.model())) {
        add_note(reply.value, "Not saved yet: the edit is lost unless you call save_workbook.");
    }
    return reply;
}

} // namespace pyforcalc::chat
