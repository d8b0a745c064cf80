#include "audit/report_text.hpp"
#include "audit/words.hpp"

#include <nlohmann/json.hpp>

namespace pyforcalc::audit {
namespace {

constexpr std::size_t most_lines = 30;
constexpr std::size_t most_values = 8;
constexpr std::size_t longest_value = 200;

// Text keeps its quotes, so that it can't pass for a number, a date or an error.
std::string value_text(const Json& value) {
    if (value.is_null()) {
        return "blank";
    }
    if (value.contains("absent")) {
        return "nothing";
    }
    for (const char* type : {"error", "date", "time"}) {
        if (value.contains(type) && value[type].is_string()) {
            return value[type];
        }
    }
    return cut_to(canonical(value), longest_value);
}

std::string rows_text(const Json& rows) {
    std::string text;
    std::size_t shown = 0;
    for (const auto& row : rows) {
        const char* separator = shown == 0 ? "" : "; ";
        for (const auto& value : row) {
            if (shown++ == most_values) {
                return text + " and " + std::to_string(rows.size() * row.size() - most_values) + " more";
            }
            text.append(std::exchange(separator, ", ")).append(value_text(value));
        }
    }
    return text;
}

std::string list_text(const std::string& heading, const Json& items,
                      const std::function<std::string(const Json&)>& item_text) {
    std::string text = items.empty() ? "" : "\n" + heading + ":\n";
    for (std::size_t index = 0; index < std::min(items.size(), most_lines); ++index) {
        text += "  " + item_text(items[index]) + "\n";
    }
    if (items.size() > most_lines) {
        text += "  ... and " + std::to_string(items.size() - most_lines) + " more; --json lists all\n";
    }
    return text;
}

std::string result_line(const Json& cell) {
    return text_at(cell, "range") + ": " + rows_text(cell.at("values"));
}

std::string change_lines(const Json& change) {
    const auto origin = change.at("range") == change.at("cell") ? "" : " (from " + text_at(change, "cell") + ")";
    return text_at(change, "range") + origin + "\n    A: " + rows_text(change.at("a")) +
           "\n    B: " + rows_text(change.at("b"));
}

std::string setting_line(const Json& entry) {
    const auto side = [](const Json& value) {
        return value.is_string() ? value.get<std::string>() : (value.is_null() ? "none" : canonical(value));
    };
    return text_at(entry, "name") + ": " + side(entry.at("a")) + " -> " + side(entry.at("b"));
}

std::string headline(const Json& report) {
    const auto cells = counted(report.at("cells_compared"), "Python cell");
    if (report.at("identical") == true) {
        return "the records are identical (" + cells + ").";
    }
    const std::string limits = report.at("limits").empty() ? "" : "the limits differ, and ";
    if (report.at("values_agree") == false) {
        return limits + counted(report.at("changed").size(), "range") + " changed; " +
               counted(report.at("only_in_a").size(), "cell") + " only in A, " +
               std::to_string(report.at("only_in_b").size()) + " only in B.";
    }
    const auto remark = [](std::size_t count, const char* words) {
        return count == 0 ? "" : "; " + std::to_string(count) + words;
    };
    const auto failed = report.at("failed_in_both").size();
    const auto handles = report.at("handles").get<std::size_t>();
    const auto tolerated = report.at("within_tolerance").get<std::size_t>();
    return limits + "the values of " +
           counted(report.at("cells_compared").get<std::size_t>() - failed - handles, "Python cell") + " agree" +
           (tolerated == 0 ? "" : ", " + std::to_string(tolerated) + " only within the tolerance") +
           remark(failed, " failed in both") + remark(handles, " with a handle had only its label compared") + ".";
}

} // namespace

std::string comparison_text(const Json& report) {
    if (report.at("verdict") == "CORRUPT") {
        std::string text = "CORRUPT: nothing was compared.\n";
        for (const auto& fault : report.at("faults")) {
            text += "  " + text_at(fault, "record") + ": " + text_at(fault, "fault") + "\n";
        }
        return text;
    }
    // An upgrade is likelier to be the cause than a package that only one side has.
    auto versions = report.at("versions");
    std::stable_partition(versions.begin(), versions.end(),
                          [](const Json& entry) { return !entry.at("a").is_null() && !entry.at("b").is_null(); });
    return text_at(report, "verdict") + ": " + headline(report) + "\n" +
           list_text("Limits that differ", report.at("limits"), setting_line) +
           list_text("Only in A", report.at("only_in_a"), result_line) +
           list_text("Only in B", report.at("only_in_b"), result_line) +
           list_text("Changed", report.at("changed"), change_lines) +
           list_text("Failed in both, so with no answer to compare", report.at("failed_in_both"),
                     [](const Json& address) { return address.get<std::string>(); }) +
           (report.at("values_agree") == true ? "" : list_text("Versions that differ", versions, setting_line));
}

} // namespace pyforcalc::audit
