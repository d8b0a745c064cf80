#include "audit/anchors.hpp"

#include <nlohmann/json.hpp>

namespace pyforcalc::audit {
namespace {

// Each may have cost a whole time-out.
constexpr int most_losses = 3;

Anchor anchor_of(const Json& listed) {
    Anchor anchor{.function = listed.at("function"),
                  .description = listed.at("description"),
                  .source = listed.at("source"),
                  .since = listed.at("since"),
                  .line = listed.at("line"),
                  .observed = listed.at("invalid")};
    if (!anchor.observed.empty()) {
        anchor.outcome = Anchor::Outcome::invalid;
    } else if (listed.at("kind") != "test") {
        anchor.outcome = Anchor::Outcome::declared;
    }
    return anchor;
}

void take_answer(Anchor& anchor, const Json& answer) {
    answer.at("observed").get_to(anchor.observed);
    answer.at("expected").get_to(anchor.expected);
    if (const auto& outcome = answer.at("outcome"); outcome != "cannot_run") {
        anchor.outcome = outcome == "passed" ? Anchor::Outcome::passed : Anchor::Outcome::failed;
    }
}

} // namespace

AnchorRun run_anchors(const std::string& script, const AskPython& ask) {
    Json listing;
    try {
        listing = ask({{"do", "anchors"}, {"script", script}});
    } catch (const PythonLost& loss) {
        return {.script_fault = loss.what(), .is_script_wrong = true};
    }
    if (const auto& failure = listing.at("failure"); !failure.is_null()) {
        return {.script_fault = failure.at("message"), .is_script_wrong = failure.at("cannot_run") != true};
    }
    AnchorRun run;
    int losses = 0;
    for (const auto& listed : listing.at("anchors")) {
        auto& anchor = run.anchors.emplace_back(anchor_of(listed));
        if (anchor.outcome != Anchor::Outcome::not_run) {
            continue;
        }
        if (losses == most_losses) {
            anchor.observed = std::to_string(most_losses) + " anchors before it crashed or timed out";
            continue;
        }
        try {
            take_answer(anchor, ask({{"do", "test"}, {"script", script}, {"index", run.anchors.size() - 1}}));
        } catch (const PythonLost& loss) {
            ++losses;
            take_answer(anchor, {{"outcome", "failed"}, {"observed", loss.what()}, {"expected", anchor.description}});
        }
    }
    return run;
}

} // namespace pyforcalc::audit
