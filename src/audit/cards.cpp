#include "audit/cards.hpp"

#include "audit/words.hpp"

#include <map>

#include <nlohmann/json.hpp>

namespace pyforcalc::audit {
namespace {

constexpr std::size_t most_cards = 200;
constexpr std::size_t longest_field = 500;

// An object's address and our temporary folders differ in each run of the same failure.
std::string without_chance(std::string text) {
    for (const auto& [mark, letters] :
         {std::pair<std::string_view, const char*>(" at 0x", "0123456789abcdef"),
          {"/pyforcalc-", "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-"}}) {
        for (auto start = text.find(mark); start != std::string::npos; start = text.find(mark, start)) {
            start += mark.size();
            text.erase(start, text.find_first_not_of(letters, start) - start);
        }
    }
    return text;
}

// A cell counts by its code, so that a filled column makes one card, and that card follows an inserted row.
std::string id_of(const Failure& failure) {
    const auto& subject = failure.trigger == "cell" ? failure.code : failure.subject;
    return sha256_of(Json::array({failure.trigger, subject, failure.anchor, without_chance(failure.observed)}))
        .substr(0, 12);
}

const char* subject_field(std::string_view trigger) {
    return trigger == "cell" ? "cell" : "function";
}

void note_failure(Json& card, const Failure& failure, const std::string& now) {
    card.update({{"trigger", failure.trigger},
                 {subject_field(failure.trigger), failure.subject},
                 {"observed", cut_to(failure.observed, longest_field)},
                 {"expected", cut_to(failure.expected, longest_field)},
                 {"anchor", failure.trigger == "anchor" ? Json(failure.anchor) : Json()},
                 {"code", cut_to(failure.code, longest_field)},
                 {"last_seen", now},
                 {"resolved", false},
                 {"resolved_time", nullptr}});
}

// A card stays open while its cell, its code or its anchor fails in any way, or doesn't run.
void resolve_cards(Json& cards, const Observations& seen, const std::string& now) {
    auto anchors = seen.anchors_not_run;
    for (const auto& failure : seen.failures) {
        anchors.emplace(failure.subject, failure.anchor);
    }
    std::set<Json> codes;
    for (const auto& code : seen.codes_without_value) {
        codes.emplace(cut_to(code, longest_field));
    }
    const auto is_settled = [&](const Json& card) {
        const auto subject = subject_of(card);
        if (card["trigger"] == "cell") {
            return !seen.cells_without_value.contains(subject) && !codes.contains(card.value("code", Json()));
        }
        const auto anchor = card.value("anchor", Json());
        // An invalid anchor may have no description, and so be any of its function's.
        return seen.has_run_script && !anchors.contains({subject, ""}) &&
               !(anchor.is_string() && anchors.contains({subject, anchor.get<std::string>()}));
    };
    for (auto& card : cards) {
        if (card["resolved"] == false && is_settled(card)) {
            card.update({{"resolved", true}, {"resolved_time", now}});
        }
    }
}

void drop_surplus_cards(Json& cards) {
    const auto worth = [](const Json& card) {
        const bool is_annotated = card.contains("lesson") || card.contains("tags") || card.contains("test");
        return std::tuple(card["count"] > 0, is_annotated, card["resolved"] == false, card["last_seen"]);
    };
    while (cards.size() > most_cards) {
        cards.erase(std::min_element(cards.begin(), cards.end(),
                                     [&](const Json& one, const Json& other) { return worth(one) < worth(other); }));
    }
}

} // namespace

std::size_t update_cards(Json& cards, const Observations& seen, const std::string& now) {
    std::map<std::string, std::size_t> counts;
    std::size_t left_out = 0;
    for (const auto& failure : seen.failures) {
        const auto id = id_of(failure);
        if (++counts[id] > 1) {
            continue;
        }
        const auto known = std::find_if(cards.begin(), cards.end(), [&](const Json& card) { return card["id"] == id; });
        if (known != cards.end()) {
            note_failure(*known, failure, now);
        } else if (counts.size() <= most_new_cards) {
            note_failure(cards.emplace_back(Json{{"id", id}, {"time", now}}), failure, now);
        } else {
            ++left_out;
        }
    }
    for (auto& card : cards) {
        card["count"] = counts[card["id"].get<std::string>()];
    }
    resolve_cards(cards, seen, now);
    drop_surplus_cards(cards);
    return left_out;
}

std::string subject_of(const Json& card) {
    return card.at(subject_field(card.at("trigger").get<std::string>())).get<std::string>();
}

bool is_card(const Json& card) {
    if (!card.is_object()) {
        return false;
    }
    const auto is_text = [&](const char* field) { return card.value(field, Json()).is_string(); };
    return is_text("id") && is_text("time") && is_text("last_seen") && is_text("trigger") &&
           is_text(subject_field(card["trigger"].get<std::string>())) && card.value("resolved", Json()).is_boolean();
}

} // namespace pyforcalc::audit
