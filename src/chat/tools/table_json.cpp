#include "chat/tools/table_json.hpp"

#include "office/typed_range.hpp"

#include <algorithm>

namespace pyforcalc::chat {
namespace {

constexpr std::int32_t preview_columns = 40;
constexpr std::int32_t preview_cells = 1'000;
constexpr std::int32_t preview_head_rows = 10;
constexpr std::int32_t preview_tail_rows = 5;
constexpr std::int32_t preview_typed_cells = 100'000;
constexpr std::size_t preview_characters = reply_characters / 2;

// Up to `count` rows, from the top or the bottom, as far as they fit.
Json rows_that_fit(const CellTable& table, std::int32_t count, bool from_bottom, std::size_t characters,
                   std::size_t longest_text = brief_text) {
    auto rows = Json::array();
    ReplyRoom room(characters);
    for (std::int32_t index = 0; index < count; ++index) {
        auto row = table.row_values(from_bottom ? table.rows() - 1 - index : index,
                                    std::min(table.columns(), preview_columns), {.longest = longest_text});
        if (!room.take(row)) {
            break;
        }
        rows.insert(from_bottom ? rows.begin() : rows.end(), std::move(row));
    }
    return rows;
}

// `top` and `bottom` hold the first and last rows of a table of this size, and may be one and the same.
void fill_preview(Json& preview, std::int32_t rows, std::int32_t columns, const CellTable& top, const CellTable& bottom,
                  const std::string& how_to_get_rest) {
    const auto width = std::min(columns, preview_columns);
    preview["rows"] = rows;
    preview["columns"] = columns;
    preview["has_header"] = top.has_header();
    preview["column_types"] = top.column_types(width, top.has_header() ? 1 : 0, top.rows());
    auto values = Json::array();
    if (rows <= preview_cells / width) {
        values = rows_that_fit(top, rows, false, preview_characters,
                               std::max(brief_text, preview_characters / 2 / rows / width));
    }
    if (std::cmp_less(values.size(), rows)) {
        values = rows_that_fit(top, std::min(rows, preview_head_rows), false, preview_characters * 2 / 3);
    }
    auto left_out = rows - static_cast<std::int32_t>(values.size());
    preview["values"] = std::move(values);
    if (left_out > 0) {
        preview["tail"] = rows_that_fit(bottom, std::min(left_out, preview_tail_rows), true, preview_characters / 3);
        left_out -= static_cast<std::int32_t>(preview["tail"].size());
    }
    const bool is_text_cut = has_cut_text(preview);
    if (left_out > 0) {
        add_note(preview, std::to_string(left_out) + " rows between values and tail are left out.");
    }
    if (width < columns) {
        add_note(preview, "The last " + std::to_string(columns - width) + " columns are left out.");
    }
    if (is_text_cut) {
        add_note(preview, "Long text is cut.");
    }
    if (top.rows() < rows) {
        add_note(preview, "Types are from the first " + std::to_string(top.rows()) + " rows.");
    }
    if (preview.contains("note")) {
        add_note(preview, how_to_get_rest);
    }
}

} // namespace

Json preview_of(const ToolCall& call, const calc::Block& block) {
    const auto used = calc::used_part(call.workbook.document(), block);
    auto top = used;
    top.columns = std::min(used.columns, preview_columns);
    top.rows = std::min(used.rows, preview_typed_cells / top.columns);
    auto bottom = top;
    bottom.rows = std::min(used.rows, preview_tail_rows);
    bottom.first.row += used.rows - bottom.rows;
    Json preview{{"range", call.workbook.document().name_of(used)}};
    const auto first_rows = CellTable::read(call, top);
    fill_preview(preview, used.rows, used.columns, first_rows,
                 top.rows == used.rows ? first_rows : CellTable::read(call, bottom), "read_range gives the rest.");
    return preview;
}

Json preview_of(const CellTable& table, const std::string& how_to_get_rest) {
    auto preview = Json::object();
    fill_preview(preview, table.rows(), table.columns(), table, table, how_to_get_rest);
    return preview;
}

bool has_cut_text(const Json& value) {
    return value.is_structured() &&
           (value.contains("next_text_offset") || std::any_of(value.begin(), value.end(), has_cut_text));
}

} // namespace pyforcalc::chat
