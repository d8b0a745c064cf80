#include "ui/editor/preview_text.hpp"

#include "codec/egress.hpp"
#include "kernel/handle_text.hpp"
#include "ui/uno.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>

namespace pyforcalc::ui::editor {
namespace {

constexpr std::uint32_t most_preview_rows = 50;
constexpr std::uint32_t most_preview_columns = 20;
constexpr std::size_t longest_in_table = 40;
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

std::string table_text(const codec::Result& result, std::int32_t null_date) {
    const auto shape = codec::shown_shape(result);
    const auto columns = std::min(shape.columns, most_preview_columns);
    std::vector<std::pair<OUString, bool>> cells; // with whether it is a number
    std::vector<sal_Int32> widths(columns);
    codec::for_each_shown(result, [&](std::uint32_t row, std::uint32_t column, const codec::Cell& cell) {
        if (row < most_preview_rows && column < columns) {
            cells.emplace_back(cell_text(cell, null_date, longest_in_table).replace('\n', ' '), cell.is_numeric());
            widths[column] = std::max(widths[column], cells.back().first.getLength());
        }
    });
    auto text = "Result: " + std::to_string(shape.rows) + " × " + std::to_string(shape.columns);
    if (cells.size() < shape.cells()) {
        text += ", of which the first " + std::to_string(cells.size() / columns) + " × " + std::to_string(columns);
    }
    for (std::size_t index = 0; index < cells.size(); ++index) {
        const auto& [cell, is_number] = cells[index];
        const std::string padding(widths[index % columns] - cell.getLength(), ' ');
        text += index % columns == 0 ? "\n" : "  ";
        text += is_number ? padding + to_utf8(cell) : to_utf8(cell) + padding;
    }
    return text;
}

std::string passage(const std::string& text) {
    constexpr auto half = longest_passage / 2;
    const auto cut =
        text.size() > longest_passage ? text.substr(0, half) + "\n…\n" + text.substr(text.size() - half) : text;
    return cut.substr(0, cut.find_last_not_of('\n') + 1);
}

std::string result_text(const codec::Result& result, std::int32_t null_date) {
    if (const auto* failure = std::get_if<codec::Failure>(&result)) {
        return passage(failure->message) + (failure->traceback.empty() ? "" : "\n\n" + passage(failure->traceback));
    }
    if (std::holds_alternative<codec::Image>(result)) {
        return "Result: a picture";
    }
    if (codec::shown_shape(result).cells() > 1) {
        return table_text(result, null_date);
    }
    const auto cell = codec::first_shown(result);
    if (kernel::handle_id_in(cell.text)) {
        return "Result: " + to_utf8(from_utf16(kernel::handle_label_in(cell.text)));
    }
    return "Result: " +
           (cell.type == codec::CellType::blank ? "a blank" : to_utf8(cell_text(cell, null_date, longest_passage)));
}

} // namespace

std::string preview_text(const calc::TrialOutcome& outcome, std::int32_t null_date) {
    std::string text;
    // They come first, because a table would push them out of sight.
    for (const auto& note : outcome.notes) {
        text += "Note: " + passage(note) + "\n";
    }
    text += (text.empty() ? "" : "\n") + result_text(outcome.result, null_date);
    text += outcome.object_preview.empty() ? "" : "\n" + to_utf8(from_utf16(outcome.object_preview));
    return text + (outcome.output.empty() ? "" : "\n\nOutput:\n" + passage(outcome.output));
}

} // namespace pyforcalc::ui::editor
