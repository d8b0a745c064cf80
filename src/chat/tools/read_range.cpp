#include "chat/tools/formula_json.hpp"
#include "chat/tools/layout_json.hpp"
#include "chat/tools/python_cells.hpp"
#include "chat/tools/table_json.hpp"
#include "edit/address.hpp"
#include "office/typed_range.hpp"

#include <algorithm>
#include <stdexcept>

namespace pyforcalc::chat {
namespace {

constexpr std::int32_t page_columns = 50;
constexpr std::int32_t page_cells = 2'000;
constexpr std::int32_t page_tail_rows = 3;
constexpr std::size_t most_page_failures = 10;

// Pages run down one band of columns, and then down the next.
calc::Block largest_page(const ToolCall& call, const calc::Block& whole) {
    const auto down = count_argument(call, "row_offset");
    const auto across = count_argument(call, "column_offset");
    if (down >= whole.rows || across >= whole.columns) {
        throw std::invalid_argument("The offset lies past the end of " + call.workbook.document().name_of(whole) +
                                    ", which has " + std::to_string(whole.rows) + " rows and " +
                                    std::to_string(whole.columns) + " columns");
    }
    const auto columns = std::min(whole.columns - across, page_columns);
    const auto wanted = count_argument(call, "max_rows");
    return {.first = {.sheet = whole.first.sheet, .row = whole.first.row + down, .column = whole.first.column + across},
            .rows = std::min({whole.rows - down, page_cells / columns, wanted > 0 ? wanted : page_cells}),
            .columns = columns};
}

// The fewer the cells, the more of each one's text.
TextWindow page_window(const ToolCall& call, const calc::Block& whole, const calc::Block& page) {
    const auto offset = count_argument(call, "text_offset");
    if (offset > 0 && (whole.rows > 1 || whole.columns > 1)) {
        throw std::invalid_argument("text_offset needs a range of one cell");
    }
    return {.offset = static_cast<std::size_t>(offset),
            .longest = std::max(brief_text, reply_characters / 2 / page.rows / page.columns)};
}

// Fills `values` and `formulas` row by row, and returns how many rows fitted.
std::int32_t fill_page(Json& reply, const ToolCall& call, const calc::Block& page, const CellTable& table,
                       TextWindow window) {
    const auto& document = call.workbook.document();
    const bool wants_formulas = call.arguments.value("formulas", false);
    const auto formulas = wants_formulas ? document.formulas_in(page) : std::vector<calc::Formula>();
    auto next_formula = formulas.begin();
    auto values = Json::array();
    auto entries = Json::array();
    ReplyRoom room;
    for (std::int32_t row = 0; row < page.rows; ++row) {
        auto row_entries = Json::array();
        for (; next_formula != formulas.end() && next_formula->block.first.row <= page.first.row + row;
             ++next_formula) {
            // A spill's formula is often the only one among many cells.
            const auto longest = std::max(window.longest, reply_characters / 4 / formulas.size());
            row_entries.push_back(formula_json(document, *next_formula, {.offset = window.offset, .longest = longest}));
        }
        auto row_values = table.row_values(row, page.columns, window);
        if (!room.take(Json::array({row_values, row_entries}))) {
            break;
        }
        values.push_back(std::move(row_values));
        entries.insert(entries.end(), row_entries.begin(), row_entries.end());
    }
    const auto rows = static_cast<std::int32_t>(values.size());
    reply["values"] = std::move(values);
    if (wants_formulas) {
        reply["formulas"] = std::move(entries);
    }
    return rows;
}

void add_page_failures(Json& reply, const ToolCall& call, const calc::Block& page, const CellTable& table) {
    bool has_error = false;
    for (std::int32_t index = 0; index < page.rows * page.columns; ++index) {
        has_error |= table.at(index / page.columns, index % page.columns).type == codec::CellType::error;
    }
    if (!has_error) {
        return;
    }
    for (const auto& failure : call.workbook.failures()) {
        if (!page.contains(block_at(call.workbook.document(), failure.address).first)) {
            continue;
        }
        if (reply["python_errors"].size() == most_page_failures) {
            add_note(reply, "More Python cells failed; describe_workbook lists them all.");
            return;
        }
        reply["python_errors"].push_back(
            {{"cell", failure.address}, {"error", shortened(failure.message, 2 * brief_text)}});
    }
}

void add_page_tail(Json& reply, const ToolCall& call, const calc::Block& whole, const calc::Block& page) {
    auto tail = page;
    tail.rows = std::min(page_tail_rows, whole.rows - page.rows);
    tail.first.row = whole.first.row + whole.rows - tail.rows;
    const auto table = CellTable::read(call, tail);
    for (std::int32_t row = 0; row < tail.rows; ++row) {
        reply["tail"].push_back(table.row_values(row, tail.columns, {.longest = brief_text / 5}));
    }
}

void add_next_page(Json& reply, const ToolCall& call, const calc::Block& whole, const calc::Block& page) {
    const auto down = page.first.row - whole.first.row + page.rows;
    const auto across = page.first.column - whole.first.column;
    const bool has_more_rows = down < whole.rows;
    if (!has_more_rows && across + page.columns == whole.columns) {
        return;
    }
    auto next = call.arguments;
    next["range"] = reply["range"];
    next["row_offset"] = has_more_rows ? down : 0;
    next["column_offset"] = has_more_rows ? across : across + page.columns;
    reply["next"] = std::move(next);
    add_note(reply, "values and column_types cover only `page`. Call read_range with the arguments in `next` for more, "
                    "or run_python to compute on all of it.");
}

} // namespace

ToolReply read_range(const ToolCall& call) {
    call.workbook.settle();
    const auto& document = call.workbook.document();
    const auto whole = calc::used_part(document, block_at(document, call.arguments.at("range").get<std::string>()));
    auto page = largest_page(call, whole);
    const auto table = CellTable::read(call, page);
    const bool is_top = page.first.row == whole.first.row;
    const bool has_header = is_top && table.has_header();

    // The page and its types are known only once it is filled, but a reader wants them first.
    Json reply{{"range", document.name_of(whole)}, {"rows", whole.rows},
               {"columns", whole.columns},         {"page", nullptr},
               {"has_header", has_header},         {"column_types", nullptr}};
    page.rows = fill_page(reply, call, page, table, page_window(call, whole, page));
    reply["page"] = document.name_of(page);
    reply["column_types"] = table.column_types(page.columns, has_header ? 1 : 0, page.rows);
    if (is_top && page.rows < whole.rows) {
        add_page_tail(reply, call, whole, page);
    }
    if (has_cut_text(reply)) {
        add_note(reply, "Long text is cut. For the rest, read its cell alone, with next_text_offset as text_offset.");
    }
    add_page_failures(reply, call, page, table);
    add_python_notes(reply, call, page);
    if (call.arguments.value("layout", false)) {
        add_layout(reply, document, page);
    }
    add_next_page(reply, call, whole, page);
    return {.value = std::move(reply)};
}

} // namespace pyforcalc::chat
