#include "audit/function_state.hpp"

#include <ctime>

#include <nlohmann/json.hpp>

namespace pyforcalc::audit {
namespace {

constexpr std::chrono::days time_to_go_stale(90);

std::string day_text(std::chrono::sys_days day) {
    return utc_text(day).substr(0, 10);
}

// The worst outcome decides.
const char* state_for(const std::set<std::string>& outcomes) {
    for (const auto& [outcome, state] :
         {std::pair("failed", "degrading"), std::pair("not run", "can't run here"), std::pair("stale", "stale"),
          std::pair("invalid", "unverified"), std::pair("declared", "unverified"), std::pair("passed", "healthy")}) {
        if (outcomes.contains(outcome)) {
            return state;
        }
    }
    return "no anchors";
}

Json describe_anchor(const Anchor& anchor, const ScriptFunction& function, Declarations& declarations) {
    constexpr std::array outcome_names{"passed", "failed", "not run", "invalid", "declared"};
    const auto staleness =
        anchor.outcome == Anchor::Outcome::declared ? declarations.staleness_of(anchor, function) : "";
    Json entry{{"description", anchor.description},
               {"line", anchor.line},
               {"outcome", staleness.empty() ? outcome_names.at(static_cast<std::size_t>(anchor.outcome)) : "stale"}};
    for (const auto& [field, text] :
         {std::pair("source", anchor.source), std::pair("since", anchor.since),
          std::pair("observed", anchor.observed + staleness), std::pair("expected", anchor.expected)}) {
        if (!text.empty()) {
            entry[field] = text;
        }
    }
    return entry;
}

} // namespace

Declarations::Declarations(const Json& earlier, std::chrono::sys_days today) : today_(today) {
    for (const auto& entry : earlier.items()) {
        earlier_[entry.key()] = {entry.value().at("fingerprint"), entry.value().at("first_seen")};
    }
}

std::string Declarations::staleness_of(const Anchor& declaration, const ScriptFunction& function) {
    const auto key = sha256_of(Json::array({function.name, declaration.description, declaration.since}));
    const auto& first = kept_[key] =
        earlier_.try_emplace(key, Sighting{function.fingerprint, day_text(today_)}).first->second;
    // Dates in this form sort as their text does.
    if (first.fingerprint == function.fingerprint || declaration.since >= day_text(today_ - time_to_go_stale)) {
        return {};
    }
    return "untested since " + declaration.since + ", and the function has changed since the check of " +
           first.first_seen;
}

Json Declarations::kept() const {
    auto entries = Json::object();
    for (const auto& [key, sighting] : kept_) {
        entries[key] = {{"fingerprint", sighting.fingerprint}, {"first_seen", sighting.first_seen}};
    }
    return entries;
}

Json describe_function(const ScriptFunction& function, const AnchorRun& run, Declarations& declarations) {
    auto anchors = Json::array();
    std::set<std::string> outcomes;
    if (function.is_anchored && !run.script_fault.empty()) {
        outcomes.insert("not run");
    }
    for (const auto& anchor : run.anchors) {
        if (anchor.function == function.name) {
            anchors.push_back(describe_anchor(anchor, function, declarations));
            outcomes.insert(anchors.back()["outcome"].get<std::string>());
        }
    }
    return {{"name", function.name}, {"line", function.line}, {"state", state_for(outcomes)}, {"anchors", anchors}};
}

std::string utc_text(std::chrono::system_clock::time_point time) {
    const auto seconds = std::chrono::system_clock::to_time_t(time);
    std::tm parts{};
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", ::gmtime_r(&seconds, &parts))};
}

} // namespace pyforcalc::audit
