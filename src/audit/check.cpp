#include "audit/check.hpp"

#include "audit/function_state.hpp"
#include "audit/words.hpp"

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

namespace pyforcalc::audit {
namespace {

constexpr const char* script_place = "initialization script";
// So that no request comes near the time limit.
constexpr std::size_t codes_in_a_scan = 1'000;

class Check {
public:
    Check(const CheckedWorkbook& workbook, const AskPython& ask) : workbook_(workbook), ask_(ask) {}

    Json report() {
        scan();
        if (!workbook_.script.empty()) {
            run_ = run_anchors(workbook_.script, ask_);
        }
        observe_anchors();
        observe_cells();
        consult_history();
        report_stale_declarations();
        return assemble();
    }

private:
    // It comes first, while the worker has run nothing of the workbook's that could bend it.
    void scan() {
        if (!workbook_.script_fault.empty()) {
            not_checked_.push_back(std::string(script_place) + ": " + workbook_.script_fault);
        }
        scan_part(workbook_.script, Json::array());
        std::set<std::string_view> known;
        auto codes = Json::array();
        for (const auto& cell : workbook_.cells) {
            if (cell.why_not_run) {
                not_checked_.push_back(cell.address + ": " + *cell.why_not_run);
            } else if (cell.has_unknown_code) {
                not_checked_.push_back(cell.address + ": its code is unknown, because Calc makes no call");
            }
            for (const auto& code : cell.codes) {
                if (known.insert(code).second) {
                    codes.push_back({{"where", cell.address}, {"code", code}, {"is_python_cell", cell.is_python_cell}});
                }
            }
            if (codes.size() >= codes_in_a_scan || &cell == &workbook_.cells.back()) {
                scan_part("", std::exchange(codes, Json::array()));
            }
        }
    }

    void scan_part(const std::string& script, const Json& codes) {
        const auto answer = ask_({{"do", "scan"}, {"script", script}, {"cells", codes}});
        findings_.insert(findings_.end(), answer.at("findings").begin(), answer.at("findings").end());
        for (const auto& unread : answer.at("unread")) {
            not_checked_.push_back(unread.at("where").get<std::string>() +
                                   ": not scanned: " + unread.at("reason").get<std::string>());
        }
        for (const auto& function : answer.at("functions")) {
            functions_.push_back({function.at("name"), function.at("line"), function.at("fingerprint"),
                                  function.at("code"), function.at("is_anchored")});
        }
    }

    void warn(const char* rule, int line, const std::string& message) {
        findings_.push_back(
            {{"rule", rule}, {"severity", "warning"}, {"where", script_place}, {"line", line}, {"message", message}});
    }

    // The scanner can't see an anchor that one of the script's own functions makes.
    void acknowledge(const std::string& anchored) {
        const auto function = std::ranges::find(functions_, anchored, &ScriptFunction::name);
        std::erase_if(findings_.get_ref<Json::array_t&>(), [&](const Json& finding) {
            return function != functions_.end() && finding.at("rule") == "no-anchor" &&
                   finding.at("where") == script_place && finding.at("line") == function->line;
        });
    }

    void observe_anchors() {
        seen_.has_run_script = run_.script_fault.empty() && workbook_.script_fault.empty();
        if (!run_.script_fault.empty()) {
            not_checked_.push_back("no anchor ran, because the initialization script didn't: " + run_.script_fault);
        }
        if (run_.is_script_wrong) {
            seen_.failures.push_back({.trigger = "script",
                                      .subject = script_place,
                                      .observed = run_.script_fault,
                                      .expected = "the script runs to its end",
                                      .code = workbook_.script});
        }
        for (const auto& anchor : run_.anchors) {
            acknowledge(anchor.function);
            const auto name = anchor.function + ", \"" + anchor.description + "\"";
            if (anchor.outcome == Anchor::Outcome::invalid) {
                warn("invalid-anchor", anchor.line, name + ": " + anchor.observed);
                seen_.anchors_not_run.emplace(anchor.function, anchor.description);
            } else if (anchor.outcome == Anchor::Outcome::not_run) {
                not_checked_.push_back(name + ": can't run here: " + anchor.observed);
                seen_.anchors_not_run.emplace(anchor.function, anchor.description);
            } else if (anchor.outcome == Anchor::Outcome::failed) {
                const auto function = std::ranges::find(functions_, anchor.function, &ScriptFunction::name);
                seen_.failures.push_back({.trigger = "anchor",
                                          .subject = anchor.function,
                                          .anchor = anchor.description,
                                          .observed = anchor.observed,
                                          .expected = anchor.expected,
                                          .code = function != functions_.end() ? function->code : ""});
            }
        }
    }

    void observe_cells() {
        for (const auto& [address, text] : workbook_.cell_notes) {
            findings_.push_back(
                {{"rule", "cell-note"}, {"severity", "note"}, {"where", address}, {"line", 0}, {"message", text}});
        }
        for (const auto& cell : workbook_.cells) {
            if (cell.failure) {
                seen_.failures.push_back({.trigger = "cell",
                                          .subject = cell.address,
                                          .observed = *cell.failure,
                                          .expected = "a value",
                                          .code = boost::join(cell.codes, "\n")});
            }
            if (cell.failure || cell.why_not_run) {
                seen_.cells_without_value.insert(cell.address);
                seen_.codes_without_value.insert(boost::join(cell.codes, "\n"));
            }
        }
    }

    void consult_history() {
        std::string fault = "the workbook has never been saved";
        if (workbook_.history) {
            try {
                workbook_.history->change([&](Json& history) { judge_with(history); });
                return;
            } catch (const std::runtime_error& error) {
                fault = error.what();
            }
        }
        auto history = History::blank();
        judge_with(history);
        notes_.push_back("Cards aren't kept, and no declaration can go stale: " + fault + ".");
    }

    void judge_with(Json& history) {
        const auto now = std::chrono::system_clock::now();
        Declarations declarations(history["declarations"], std::chrono::floor<std::chrono::days>(now));
        states_ = Json::array();
        for (const auto& function : functions_) {
            states_.push_back(describe_function(function, run_, declarations));
        }
        if (seen_.has_run_script) {
            history["declarations"] = declarations.kept();
        }
        failures_without_card_ = update_cards(history["cards"], seen_, utc_text(now));
        cards_ = history["cards"];
    }

    void report_stale_declarations() {
        for (const auto& function : states_) {
            for (const auto& anchor : function["anchors"]) {
                if (anchor["outcome"] == "stale") {
                    warn("stale-anchor", anchor["line"],
                         function["name"].get<std::string>() + ", \"" + anchor["description"].get<std::string>() +
                             "\": " + anchor["observed"].get<std::string>());
                }
            }
        }
    }

    Json assemble() {
        const auto count = [](const auto& items, auto matches) {
            return static_cast<std::size_t>(std::count_if(items.begin(), items.end(), matches));
        };
        const auto anchors = [&](Anchor::Outcome outcome) {
            return count(run_.anchors, [&](const Anchor& anchor) { return anchor.outcome == outcome; });
        };
        const auto warnings = count(findings_, [](const Json& finding) { return finding.at("severity") == "warning"; });
        const auto failed_cells = count(workbook_.cells, [](const auto& cell) { return cell.failure.has_value(); });
        const bool has_problems = warnings > 0 || !seen_.failures.empty();
        const std::string if_sound = not_checked_.empty() ? "PASSED" : "PARTIAL";
        const std::string verdict = has_problems ? "PROBLEMS" : if_sound;

        std::string summary =
            not_checked_.empty() ? verdict + ": " : "PARTIAL: not everything could be checked. Of the rest: ";
        summary += counted(workbook_.cells.size(), "Python cell") + ", " + std::to_string(failed_cells) + " failed; " +
                   counted(anchors(Anchor::Outcome::passed), "anchor") + " held, " +
                   std::to_string(anchors(Anchor::Outcome::failed)) + " broke; " + counted(warnings, "warning") + ", " +
                   counted(findings_.size() - warnings, "note") + ".";
        if (failures_without_card_ > 0) {
            notes_.push_back("Only the first " + std::to_string(most_new_cards) + " distinct failures have a card; " +
                             std::to_string(failures_without_card_) + " more have none.");
        }
        std::stable_partition(cards_.begin(), cards_.end(), [](const Json& card) { return card["count"] > 0; });
        Json report{{"summary", summary},
                    {"complete", not_checked_.empty()},
                    {"not_checked", not_checked_},
                    {"verdict", verdict},
                    {"findings", findings_},
                    {"functions", states_},
                    {"cards", Json::array()},
                    {"resolved_cards", Json::array()},
                    {"notes", notes_}};
        for (const auto& card : cards_) {
            report[card["resolved"] == true ? "resolved_cards" : "cards"].push_back(card);
        }
        return report;
    }

    const CheckedWorkbook& workbook_;
    const AskPython& ask_;
    std::vector<std::string> not_checked_;
    std::vector<std::string> notes_;
    std::vector<ScriptFunction> functions_;
    AnchorRun run_;
    Observations seen_;
    Json findings_ = Json::array();
    Json states_;
    Json cards_;
    std::size_t failures_without_card_ = 0;
};

} // namespace

Json check(const CheckedWorkbook& workbook, const AskPython& ask) {
    try {
        return Check(workbook, ask).report();
    } catch (const PythonLost& loss) {
        throw std::runtime_error(std::string("Nothing was checked: ") + loss.what());
    } catch (const Json::exception&) {
        throw std::runtime_error("Nothing was checked: the workbook's code broke the Python that runs its anchors");
    }
}

} // namespace pyforcalc::audit
