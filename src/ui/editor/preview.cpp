#include "ui/editor/preview.hpp"

#include "codec/egress.hpp"
#include "kernel/handle_text.hpp"
#include "ui/editor/failure_preview.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <set>

namespace pyforcalc::ui::editor {
namespace {

constexpr std::uint32_t most_preview_rows = 200;
constexpr std::uint32_t most_preview_columns = 50;
constexpr std::size_t longest_in_table = 200;
constexpr std::size_t longest_passage = 20'000;

template <typename... Values>
std::string printed(const char* format, Values... values) {
    std::array<char, 64> text{};
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    std::snprintf(text.data(), text.size(), format, values...);
#pragma GCC diagnostic pop
    return text.data();
}

std::string clock_text(long long seconds) {
    return printed("%02lld:%02lld:%02lld", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

std::string numeric_text(const codec::Cell& cell, std::int32_t null_date) {
    constexpr double most_days = 4e6;
    if (cell.type == codec::CellType::logical) {
        return cell.number != 0 ? "TRUE" : "FALSE";
    }
    if (cell.type == codec::CellType::number || std::abs(cell.number) > most_days) {
        return to_utf8(OUString::number(cell.number));
    }
    const auto seconds = std::llround(cell.number * 86'400);
    if (cell.type != codec::CellType::date) {
        return (seconds < 0 ? "-" : "") + clock_text(std::abs(seconds));
    }
    const auto moment = std::chrono::sys_days(std::chrono::days(null_date)) + std::chrono::seconds(seconds);
    const auto day = std::chrono::floor<std::chrono::days>(moment);
    const std::chrono::year_month_day date(day);
    return printed("%04d-%02u-%02u", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                   static_cast<unsigned>(date.day())) +
           (moment == day ? "" : " " + clock_text((moment - day).count()));
}

OUString cell_text(const codec::Cell& cell, std::int32_t null_date, std::size_t longest) {
    if (cell.is_numeric()) {
        return from_utf8(numeric_text(cell, null_date));
    }
    if (cell.type == codec::CellType::error) {
        return from_utf8(codec::error_name(cell.error));
    }
    return from_utf16(cell.text.substr(0, longest)) + from_utf8(cell.text.size() > longest ? "…" : "");
}

const char* type_word(codec::CellType type) {
    switch (type) {
    case codec::CellType::number:
        return "number";
    case codec::CellType::text:
        return "text";
    case codec::CellType::logical:
        return "logical";
    case codec::CellType::date:
        return "date";
    default:
        return "time";
    }
}

// The types are those of all rows, and not only of those that are shown.
PreviewTable table_of(const calc::TrialOutcome& outcome, std::int32_t null_date) {
    const auto shape = codec::shown_shape(outcome.result);
    const std::uint32_t label_rows = std::holds_alternative<codec::DataFrame>(outcome.result) ? 1 : 0;
    PreviewTable table;
    table.columns.resize(std::min(shape.columns, most_preview_columns));
    table.rows.resize(std::min(shape.rows - label_rows, most_preview_rows));
    std::vector<std::set<codec::CellType>> types(table.columns.size());
    codec::for_each_shown(outcome.result, [&](std::uint32_t row, std::uint32_t column, const codec::Cell& cell) {
        if (column >= table.columns.size()) {
            return;
        }
        const auto text = [&] { return cell_text(cell, null_date, longest_in_table).replace('\n', ' '); };
        if (row < label_rows) {
            table.columns[column].title = text();
            return;
        }
        if (row - label_rows < table.rows.size()) {
            table.rows[row - label_rows].push_back(text());
        }
        if (cell.type != codec::CellType::blank && cell.type != codec::CellType::error) {
            types[column].insert(cell.type);
        }
    });
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
        auto& [title, is_numeric] = table.columns[index];
        const auto& found = types[index];
        const auto* word = found.empty() ? "no values" : found.size() > 1 ? "mixed" : type_word(*found.begin());
        const auto type = from_utf8(outcome.dtypes.size() == shape.columns ? outcome.dtypes[index] : word);
        title = title.isEmpty() ? type : title + " (" + type + ")";
        is_numeric = !found.contains(codec::CellType::text);
    }
    return table;
}

std::string table_summary(const codec::Result& result, const PreviewTable& table) {
    const auto size = [](std::size_t rows, std::size_t columns) {
        return std::to_string(rows) + " × " + std::to_string(columns);
    };
    auto shape = codec::shown_shape(result);
    shape.rows -= std::holds_alternative<codec::DataFrame>(result) ? 1 : 0;
    const bool is_whole = shape.rows == table.rows.size() && shape.columns == table.columns.size();
    return "Result: " + size(shape.rows, shape.columns) +
           (is_whole ? "" : ", of which the first " + size(table.rows.size(), table.columns.size()));
}

std::string passage(const std::string& text) {
    constexpr auto half = longest_passage / 2;
    const auto cut =
        text.size() > longest_passage ? text.substr(0, half) + "\n…\n" + text.substr(text.size() - half) : text;
    return cut.substr(0, cut.find_last_not_of('\n') + 1);
}

bool is_blank_result(const codec::Result& result) {
    if (std::holds_alternative<codec::Image>(result)) {
        return false;
    }
    const auto cell = codec::first_shown(result);
    return cell.type == codec::CellType::blank || (cell.type == codec::CellType::text && cell.text.empty());
}

std::string result_text(const codec::Result& result, std::int32_t null_date) {
    if (std::holds_alternative<codec::Image>(result)) {
        return "Result: a picture";
    }
    const auto cell = codec::first_shown(result);
    if (kernel::handle_id_in(cell.text)) {
        return "Result: " + to_utf8(from_utf16(kernel::handle_label_in(cell.text)));
    }
    return "Result: " +
           (cell.type == codec::CellType::blank ? "a blank" : to_utf8(cell_text(cell, null_date, longest_passage)));
}

} // namespace

Preview preview_of(const calc::TrialOutcome& outcome, std::int32_t null_date, const OwnCode& code) {
    Preview preview;
    if (const auto* failure = std::get_if<codec::Failure>(&outcome.result)) {
        preview =
            failure_preview({.message = passage(failure->message), .traceback = passage(failure->traceback)}, code);
    } else if (codec::shown_shape(outcome.result).cells() > 1) {
        preview.table = table_of(outcome, null_date);
        preview.text = table_summary(outcome.result, *preview.table);
    } else if (!code.may_lack_value || !is_blank_result(outcome.result)) {
        preview.text = result_text(outcome.result, null_date);
    }
    if (const auto* image = std::get_if<codec::Image>(&outcome.result)) {
        preview.picture = image->bytes;
    }
    for (const auto& note : outcome.notes) {
        preview.text += "\nNote: " + passage(note);
    }
    preview.text += outcome.object_preview.empty() ? "" : "\n" + to_utf8(from_utf16(outcome.object_preview));
    preview.text += outcome.output.empty() ? "" : "\n\nOutput:\n" + passage(outcome.output);
    if (preview.code_lines.empty()) {
        preview.text.erase(0, preview.text.find_first_not_of('\n'));
    }
    return preview;
}

} // namespace pyforcalc::ui::editor
