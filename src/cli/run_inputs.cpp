#include "cli/run_inputs.hpp"

#include "cli/command_line.hpp"
#include "cli/text.hpp"

#include <nlohmann/json.hpp>

namespace pyforcalc::cli {
namespace {

std::pair<std::string, std::string> sides_of(const std::string& assignment, const std::string& form) {
    const auto sign = assignment.find('=');
    if (sign == 0 || sign == std::string::npos || !is_utf8(assignment)) {
        refuse_usage(form + " in UTF-8, not \"" + assignment + "\"");
    }
    return {assignment.substr(0, sign), assignment.substr(sign + 1)};
}

std::pair<std::string, std::string> sheet_and_file(const std::string& assignment) {
    return sides_of(assignment, "--input takes SHEET=FILE.csv");
}

Json json_of_value(const CsvValue& value) {
    switch (value.type) {
    case CsvValue::Type::number:
        // The command never leaves the "C" locale.
        return std::strtod(value.text.c_str(), nullptr);
    case CsvValue::Type::logical:
        return value.text == "true";
    case CsvValue::Type::date:
    case CsvValue::Type::date_time:
        return {{"date", value.text}};
    case CsvValue::Type::text:
        break;
    }
    return value.text;
}

} // namespace

bool RunInputs::reads(const std::filesystem::path& file) const {
    return std::ranges::any_of(files, [&](const std::string& assignment) {
        std::error_code missing;
        return std::filesystem::equivalent(sheet_and_file(assignment).second, file, missing);
    });
}

Json RunInputs::read(Console& console) const {
    auto entries = Json::array();
    for (const auto& assignment : files) {
        const auto [sheet, file] = sheet_and_file(assignment);
        const auto table = read_csv_aloud(file, dialect, console);
        auto rows = Json::array();
        for (const auto& row : table.rows) {
            std::ranges::transform(row, std::back_inserter(rows.emplace_back(Json::array())), json_of_value);
        }
        entries.push_back({{"sheet", sheet}, {"rows", std::move(rows)}});
    }
    for (const auto& assignment : values) {
        const auto [cell, text] = sides_of(assignment, "--set takes CELL=VALUE");
        const auto value = CsvValue::of(text, dialect);
        if (value.is_doubtful() || text.starts_with('=')) {
            console.say("warning: --set " + assignment +
                        " gives text. A number is written like 1234.5, and a date like 2024-02-29.");
        }
        entries.push_back({{"cell", cell}, {"value", json_of_value(value)}});
    }
    return entries;
}

void fill(OpenBook& book, const Json& entries, bool trust) {
    if (!entries.empty()) {
        book.ask_about_file({{"do", "fill"}, {"entries", entries}, {"trust", trust}}, "cannot use --set or --input");
    }
}

CsvTable read_csv_aloud(const std::filesystem::path& file, const CsvDialect& dialect, Console& console) {
    auto table = CsvTable::read(file, dialect);
    if (!table.doubts.empty()) {
        console.say("warning: " + table.account(file));
    }
    return table;
}

} // namespace pyforcalc::cli
