#pragma once

#include "chat/tools/reply_text.hpp"
#include "codec/messages.hpp"

#include <map>
#include <utility>

namespace pyforcalc::chat {

// Cells in memory, as the egress policy shows them, and their form in JSON.
class CellTable {
public:
    static CellTable read(const ToolCall& call, const calc::Block& block);
    // `null_date` is in days from 1970-01-01.
    CellTable(codec::Result result, std::int32_t null_date);

    [[nodiscard]] std::int32_t rows() const { return rows_; }
    [[nodiscard]] std::int32_t columns() const { return columns_; }
    // Its text lives as long as the table.
    [[nodiscard]] codec::Cell at(std::int32_t row, std::int32_t column) const;

    // null, a number, a boolean, a string (text, or ISO 8601), {error}, {handle}, or {text} for text that is cut or
    // would be written back as a date or time.
    [[nodiscard]] Json value(std::int32_t row, std::int32_t column, TextWindow window = {}) const;
    [[nodiscard]] Json row_values(std::int32_t row, std::int32_t width, TextWindow window = {}) const;

    // A data frame's labels, or a row of text above other rows.
    [[nodiscard]] bool has_header() const;
    // "integer", or for a mixed column "number|text". Blanks count only where there is nothing else.
    [[nodiscard]] std::string column_type(std::int32_t column, std::int32_t first_row, std::int32_t end_row) const;
    [[nodiscard]] Json column_types(std::int32_t width, std::int32_t first_row, std::int32_t end_row) const;

private:
    [[nodiscard]] Json temporal_value(const codec::Cell& cell, codec::Kind kind) const;

    codec::Result result_;
    std::int32_t null_date_;
    std::int32_t rows_;
    std::int32_t columns_;
    // By row and column. The codec takes these errors, Calc's own, for #VALUE!.
    std::map<std::pair<std::int32_t, std::int32_t>, std::int32_t> calc_errors_;
};

} // namespace pyforcalc::chat
