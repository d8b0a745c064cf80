#include "chat/tools/assistant_edit.hpp"
#include "chat/tools/python_cells.hpp"
#include "chat/tools/table_json.hpp"
#include "chat/tools/written_cells.hpp"
#include "edit/address.hpp"
#include "office/sheets/obstacles.hpp"

namespace pyforcalc::chat {
namespace {

constexpr std::size_t most_failed_formulas = 10;

std::string size_in_words(const calc::Block& block) {
    return std::to_string(block.rows) + " rows of " + std::to_string(block.columns);
}

calc::Block block_for_values(const calc::Document& document, const calc::Block& range, const Json& rows) {
    if (rows.empty() || rows.front().empty()) {
        throw calc::EntryRefused("`values` holds no cell. Pass rows, such as [[1, 2], [3, 4]]");
    }
    const calc::Block block{.first = range.first,
                            .rows = static_cast<std::int32_t>(rows.size()),
                            .columns = static_cast<std::int32_t>(rows.front().size())};
    for (std::size_t row = 1; row < rows.size(); ++row) {
        if (rows[row].size() != rows.front().size()) {
            throw calc::EntryRefused("row " + std::to_string(row + 1) + " of `values` has " +
                                     std::to_string(rows[row].size()) + " cells, and the first has " +
                                     std::to_string(block.columns) + ". Fill short rows with null");
        }
    }
    // Whole columns leave the number of rows open, and whole rows the number of columns.
    const bool rows_fit = block.rows == range.rows || calc::passes_edge(document, {range.first, range.rows + 1, 1});
    const bool columns_fit =
        block.columns == range.columns || calc::passes_edge(document, {range.first, 1, range.columns + 1});
    if (range != calc::Block{.first = range.first} && !(rows_fit && columns_fit)) {
        throw calc::EntryRefused(document.name_of(range) + " has " + size_in_words(range) + ", but `values` has " +
                                 size_in_words(block) + ". Give a range of that size, or just its first cell");
    }
    return block;
}

void report_failed_formulas(const ToolCall& call, const WrittenCells& cells, Json& reply) {
    const auto& document = call.workbook.document();
    auto failed = cells.formulas;
    std::erase_if(failed, [&](const calc::Position& position) { return document.error_at(position) == 0; });
    if (failed.empty()) {
        return;
    }
    add_note(reply, std::to_string(failed.size()) + " of the formulas written show an error; see formula_errors.");
    failed.resize(std::min(failed.size(), most_failed_formulas));
    const auto failures = cells.calls_us ? call.workbook.failures() : std::vector<calc::CellFailure>();
    for (const auto& position : failed) {
        const auto name = document.name_of({.first = position});
        Json entry{{"cell", name}, {"error", CellTable::read(call, {.first = position}).value(0, 0).at("error")}};
        if (const auto found = std::ranges::find(failures, name, &calc::CellFailure::address);
            found != failures.end()) {
            entry["cause"] = shortened(found->message, brief_text);
        }
        reply["formula_errors"].push_back(std::move(entry));
    }
}

} // namespace

ToolReply write_range(const ToolCall& call) {
    call.workbook.settle();
    return all_or_nothing([&]() -> ToolReply {
        const auto& document = call.workbook.document();
        const auto& rows = call.arguments.at("values");
        const auto block =
            block_for_values(document, block_at(document, call.arguments.at("range").get<std::string>()), rows);
        calc::check_editable(document, block);
        const auto cells = WrittenCells::of(call, block, rows);
        auto notes = enter_for_assistant(call, cells.entry, cells.runs_python);
        notes.insert(notes.end(), cells.notes.begin(), cells.notes.end());

        Json reply{{"range", document.name_of(block)}};
        for (const auto& note : notes) {
            add_note(reply, note);
        }
        if (!cells.formulas.empty()) {
            reply["result"] = preview_of(call, block);
            report_failed_formulas(call, cells, reply);
            add_python_notes(reply, call, block);
        }
        return {.value = std::move(reply)};
    });
}

} // namespace pyforcalc::chat
