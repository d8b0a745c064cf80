#include "chat/tools/cell_table.hpp"

#include "chat/tools/iso_time.hpp"
#include "codec/egress.hpp"
#include "engine/error_codes.hpp"
#include "files/csv_field.hpp"
#include "kernel/handle_text.hpp"
#include "office/from_calc.hpp"
#include "office/typed_range.hpp"

#include <algorithm>
#include <set>

namespace pyforcalc::chat {
namespace {

Json exact_number(double number) {
    const bool is_integer = codec::is_whole(number) && !(number == 0 && std::signbit(number));
    return is_integer ? Json(static_cast<std::int64_t>(number)) : Json(number);
}

// "-36:05:00" gives "-PT36H05M00S".
std::string iso_duration(std::string clock) {
    clock[clock.find(':')] = 'H';
    clock[clock.find(':')] = 'M';
    return clock.insert(clock.starts_with('-') ? 1 : 0, "PT") + "S";
}

std::string_view type_name_of(const codec::Cell& cell) {
    constexpr std::array<std::string_view, 8> names{"blank",   "error", "text", "number",
                                                    "boolean", "date",  "time", "duration"};
    if (cell.type == codec::CellType::number && codec::is_whole(cell.number)) {
        return "integer";
    }
    if (cell.type == codec::CellType::date && !codec::is_whole(cell.number)) {
        return "datetime";
    }
    return names.at(static_cast<std::size_t>(cell.type));
}

} // namespace

CellTable CellTable::read(const ToolCall& call, const calc::Block& block) {
    const auto& document = call.workbook.document();
    // The user's limits are on what goes into Python.
    auto range = calc::read_typed_range(call.office.context(), document.model(), document.range(block),
                                        kernel::Limits{}, calc::Circularity::is_an_error);
    std::map<std::pair<std::int32_t, std::int32_t>, std::int32_t> calc_errors;
    range.grid.for_each([&](std::uint32_t down, std::uint32_t across, const codec::Cell& cell) {
        if (cell == codec::Cell::of_error(codec::CellError::value)) {
            const auto row = static_cast<std::int32_t>(down);
            const auto column = static_cast<std::int32_t>(across);
            const auto code = document.error_at(
                {.sheet = block.first.sheet, .row = block.first.row + row, .column = block.first.column + column});
            if (code != 0 && code != engine::calc_code_of(cell.error)) {
                calc_errors[{row, column}] = code;
            }
        }
    });
    CellTable table(std::move(range.grid), calc::null_date_of(document.model()));
    table.calc_errors_ = std::move(calc_errors);
    // Reading leaves out blanks at the sheet's edge.
    table.rows_ = block.rows;
    table.columns_ = block.columns;
    return table;
}

CellTable::CellTable(codec::Result result, std::int32_t null_date)
    : result_(std::move(result)), null_date_(null_date),
      rows_(static_cast<std::int32_t>(codec::shown_shape(result_).rows)),
      columns_(static_cast<std::int32_t>(codec::shown_shape(result_).columns)) {}

codec::Cell CellTable::at(std::int32_t row, std::int32_t column) const {
    const auto shape = codec::shown_shape(result_);
    if (std::cmp_greater_equal(row, shape.rows) || std::cmp_greater_equal(column, shape.columns)) {
        return {};
    }
    if (shape.cells() == 1) {
        return codec::first_shown(result_);
    }
    const auto* frame = std::get_if<codec::DataFrame>(&result_);
    if (frame != nullptr && row == 0) {
        return codec::shown(frame->labels.at(column));
    }
    const auto& grid = frame != nullptr ? frame->body : std::get<codec::Grid>(result_);
    return codec::shown(
        grid.at(codec::flat_index<std::size_t>(frame != nullptr ? row - 1 : row, column, shape.columns)));
}

Json CellTable::value(std::int32_t row, std::int32_t column, TextWindow window) const {
    const auto cell = at(row, column);
    switch (cell.type) {
    case codec::CellType::blank:
        return nullptr;
    case codec::CellType::error: {
        const auto own = calc_errors_.find({row, column});
        return {{"error", own != calc_errors_.end() ? "Err:" + std::to_string(own->second)
                                                    : std::string(codec::error_name(cell.error))}};
    }
    case codec::CellType::text: {
        if (kernel::handle_id_in(cell.text)) {
            return {{"handle", valid_utf8(kernel::handle_label_in(cell.text).substr(0, brief_text))}};
        }
        auto text = text_json(cell.text, window);
        return text.is_string() && iso_time_of(text.get_ref<const std::string&>(), null_date_) ? Json{{"text", text}}
                                                                                               : text;
    }
    case codec::CellType::number:
        return exact_number(cell.number);
    case codec::CellType::logical:
        return cell.number != 0;
    default:
        return temporal_value(cell, codec::shown_kind(result_, row, column));
    }
}

Json CellTable::row_values(std::int32_t row, std::int32_t width, TextWindow window) const {
    auto values = Json::array();
    for (std::int32_t column = 0; column < width; ++column) {
        values.push_back(value(row, column, window));
    }
    return values;
}

bool CellTable::has_header() const {
    if (std::holds_alternative<codec::DataFrame>(result_)) {
        return true;
    }
    std::int32_t labels = 0;
    for (std::int32_t column = 0; column < columns_; ++column) {
        const auto cell = at(0, column);
        if (!codec::is_shown_as_text(cell)) {
            return false;
        }
        labels += cell.type == codec::CellType::text ? 1 : 0;
    }
    // A lone title is no header.
    return rows_ > 1 && labels >= std::min(columns_, 2);
}

std::string CellTable::column_type(std::int32_t column, std::int32_t first_row, std::int32_t end_row) const {
    std::set<std::string_view> names;
    for (auto row = first_row; row < end_row; ++row) {
        names.insert(type_name_of(at(row, column)));
    }
    names.erase("blank");
    for (const auto& [wider, narrower] : {std::pair("number", "integer"), std::pair("datetime", "date")}) {
        if (names.contains(wider)) {
            names.erase(narrower);
        }
    }
    std::string type;
    for (const auto name : names) {
        type.append(type.empty() ? "" : "|").append(name);
    }
    return type.empty() ? "blank" : type;
}

Json CellTable::column_types(std::int32_t width, std::int32_t first_row, std::int32_t end_row) const {
    auto types = Json::array();
    for (std::int32_t column = 0; column < width; ++column) {
        types.push_back(column_type(column, first_row, end_row));
    }
    return types;
}

// As in Python, a time outside one day is a duration, and what no calendar holds stays a number.
Json CellTable::temporal_value(const codec::Cell& cell, codec::Kind kind) const {
    const std::chrono::sys_days null_date{std::chrono::days(null_date_)};
    const auto form = cell.type != codec::CellType::date ? calc::CsvNumberKind::time
                      : kind == codec::Kind::date        ? calc::CsvNumberKind::date
                                                         : calc::CsvNumberKind::date_time;
    auto text = calc::csv_number(cell.number, form, null_date);
    if (text == calc::csv_number(cell.number, calc::CsvNumberKind::plain, null_date)) {
        return exact_number(cell.number);
    }
    std::ranges::replace(text, ' ', 'T');
    const bool is_within_day = text.find(':') == 2 && text < "24";
    const bool is_duration =
        cell.type == codec::CellType::duration || (cell.type == codec::CellType::time && !is_within_day);
    return is_duration ? iso_duration(text) : text;
}

} // namespace pyforcalc::chat
