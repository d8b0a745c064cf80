#include "audit/cards.hpp"
#include "audit/report_text.hpp"
#include "audit/words.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

namespace pyforcalc::audit {
namespace {

constexpr std::size_t longest_context = 6'000;

// Nothing if the field is absent or empty.
std::string field_lines(const std::string& indent, const Json& entry, const char* field) {
    const auto text = entry.value(field, Json());
    if (!text.is_string() || text.get<std::string>().empty()) {
        return {};
    }
    return indent + field + ": " +
           boost::replace_all_copy(cut_to(text.get<std::string>(), 500), "\n", "\n  " + indent) + "\n";
}

std::string card_text(const Json& card) {
    const auto count = card.at("count").get<std::size_t>();
    std::string text = "  [" + text_at(card, "id") + "] " + subject_of(card);
    if (count > 1 && card.at("trigger") == "cell") {
        text += " and " + counted(count - 1, "more cell");
    }
    text += ", since " + text_at(card, "time").substr(0, 10);
    text += count > 0 ? "\n" : " (not seen this time: it fails in another way, or couldn't run)\n";
    for (const char* field : {"anchor", "observed", "expected", "code", "lesson"}) {
        text += field_lines("    ", card, field);
    }
    return text;
}

std::string function_text(const Json& function) {
    std::string text = "  " + text_at(function, "name") + ": " + text_at(function, "state") + "\n";
    for (const auto& anchor : function.at("anchors")) {
        const auto outcome = text_at(anchor, "outcome");
        text += "    " + (outcome == "declared" ? "untested" : outcome) + ": " + text_at(anchor, "description") + "\n";
    }
    return text;
}

std::string opening_of(const Json& report, std::size_t longest) {
    std::string text = text_at(report, "summary") + "\n";
    for (const auto& part : report.at("not_checked")) {
        if (text.size() > longest) {
            return text + "  ... and more; `pyforcalc check` lists all\n";
        }
        text += "  not checked: " + part.get<std::string>() + "\n";
    }
    return text;
}

std::string notes_of(const Json& report) {
    std::string text;
    for (const auto& note : report.at("notes")) {
        text += "\n" + note.get<std::string>() + "\n";
    }
    return text;
}

} // namespace

std::string check_text(const Json& report) {
    std::string text = opening_of(report, std::string::npos);
    const auto add_list = [&](const char* heading, const char* list, const auto& item_text) {
        text += report.at(list).empty() ? "" : "\n" + std::string(heading) + ":\n";
        for (const auto& item : report.at(list)) {
            text += item_text(item);
        }
    };
    add_list("Findings", "findings", [](const Json& finding) {
        const auto line = finding.at("line") == 0 ? "" : ", line " + finding.at("line").dump();
        return "  " + text_at(finding, "where") + line + ": " + text_at(finding, "severity") + ": " +
               text_at(finding, "message") + " [" + text_at(finding, "rule") + "]\n";
    });
    add_list("Functions", "functions", function_text);
    add_list("Open failure cards", "cards", card_text);
    return text + notes_of(report);
}

std::string check_context(const Json& report) {
    return opening_of(report, longest_context / 4) + open_cards_text(report.at("cards")) + notes_of(report);
}

std::string open_cards_text(const Json& cards) {
    std::string text = cards.empty() ? "No open failure cards.\n" : counted(cards.size(), "open failure card") + ":\n";
    for (std::size_t index = 0; index < cards.size(); ++index) {
        if (text.size() > longest_context) {
            return text + "  ... and " + std::to_string(cards.size() - index) + " more; `pyforcalc check` lists all\n";
        }
        text += card_text(cards[index]);
    }
    return text;
}

} // namespace pyforcalc::audit
