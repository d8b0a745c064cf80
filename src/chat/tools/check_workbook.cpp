#include "audit/report_text.hpp"
#include "chat/tools/reply_text.hpp"
#include "inspect/inspect.hpp"

namespace pyforcalc::chat {
namespace {

void add_what_fits(Json& reply, const std::string& list, const Json& items) {
    ReplyRoom room(reply_characters / 4);
    auto& shown = reply[list] = Json::array();
    std::copy_if(items.begin(), items.end(), std::back_inserter(shown),
                 [&](const Json& item) { return room.take(item); });
    if (const auto left_out = items.size() - shown.size(); left_out > 0) {
        add_note(reply, std::to_string(left_out) + " more " + list +
                            " are left out; they follow once these are fixed, and `pyforcalc check` lists all.");
    }
}

ToolReply reply_of_check(Json report) {
    Json reply{{"summary", report["summary"]}, {"complete", report["complete"]}, {"verdict", report["verdict"]}};
    add_what_fits(reply, "not_checked", report["not_checked"]);
    auto& findings = report["findings"];
    std::stable_partition(findings.begin(), findings.end(),
                          [](const Json& finding) { return finding.at("severity") == "warning"; });
    add_what_fits(reply, "findings", findings);
    for (auto& function : report["functions"]) {
        function.erase("anchors");
    }
    add_what_fits(reply, "functions", report["functions"]);
    reply["open_cards"] = audit::open_cards_text(report["cards"]);
    for (const auto& note : report["notes"]) {
        add_note(reply, note);
    }
    return {.value = std::move(reply)};
}

} // namespace

ToolRest check_workbook(const ToolCall& call) {
    call.workbook.settle();
    return
        [check = calc::begin_check(call.office, call.workbook, call.is_cancelled)] { return reply_of_check(check()); };
}

} // namespace pyforcalc::chat
