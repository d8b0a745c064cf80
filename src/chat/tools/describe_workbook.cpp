#include "chat/tools/formula_json.hpp"
#include "chat/tools/layout_json.hpp"
#include "chat/tools/python_cells.hpp"
#include "chat/tools/table_json.hpp"
#include "codec/cell_name.hpp"
#include "edit/address.hpp"
#include "edit/script_functions.hpp"
#include "files/excel_import/findings.hpp"
#include "office/scripts.hpp"
#include "office/strings.hpp"
#include "office/typed_range.hpp"

#include <com/sun/star/container/XNameAccess.hpp>
#include <com/sun/star/sheet/XNamedRange.hpp>
#include <com/sun/star/util/XProtectable.hpp>

#include <algorithm>
#include <map>

namespace pyforcalc::chat {
namespace {

constexpr std::int32_t described_columns = 50;
constexpr std::int32_t described_rows = 1'000;
constexpr std::int32_t most_title_rows = 10;
constexpr std::size_t longest_header = 60;
constexpr const char* script_section = "initialization_script";

bool holds_something(const calc::Document& document, const calc::Position& position) {
    return document.cell(position)->getType() != css::table::CellContentType_EMPTY;
}

// Calc's own used area starts at a cell that is only formatted. Strips are narrow, because a query of filled cells is
// slow.
void skip_blank_start(const calc::Document& document, calc::Block& block, std::int32_t calc::Position::* start,
                      std::int32_t calc::Block::* size) {
    for (std::int32_t skipped = 0; block.*size > 1 && !holds_something(document, block.first);) {
        auto strip = block;
        strip.*size = std::min(block.*size - 1, skipped / 8 + 1);
        auto blank_lines = strip.*size;
        for (const auto& area : filled_areas_in_order(document, strip)) {
            blank_lines = std::min(blank_lines, area.first.*start - block.first.*start);
        }
        block.first.*start += blank_lines;
        block.*size -= blank_lines;
        skipped += blank_lines;
        if (blank_lines < strip.*size) {
            return;
        }
    }
}

// From the first used cell to the last.
calc::Block used_cells_of(const calc::Document& document, std::int32_t sheet) {
    auto block = calc::used_part(document, document.whole_sheet(sheet));
    skip_blank_start(document, block, &calc::Position::row, &calc::Block::rows);
    skip_blank_start(document, block, &calc::Position::column, &calc::Block::columns);
    return block;
}

calc::Block top_of(calc::Block block, std::int32_t rows) {
    block.rows = std::min(block.rows, rows);
    block.columns = std::min(block.columns, described_columns);
    return block;
}

// A title is a row with one cell at most. Rows count as titles only if a header follows them.
calc::Block below_titles(const ToolCall& call, const calc::Block& used) {
    const auto top = CellTable::read(call, top_of(used, most_title_rows + 1));
    for (std::int32_t row = 0; row < top.rows(); ++row) {
        std::int32_t filled = 0;
        for (std::int32_t column = 0; column < top.columns(); ++column) {
            filled += top.value(row, column).is_null() ? 0 : 1;
        }
        if (filled > 1) {
            auto rest = used;
            rest.first.row += row;
            rest.rows -= row;
            return CellTable::read(call, top_of(rest, 2)).has_header() ? rest : used;
        }
    }
    return used;
}

void describe_columns(Json& entry, const ToolCall& call, const calc::Block& used) {
    const auto sample = top_of(used, described_rows);
    const auto table = CellTable::read(call, sample);
    const bool has_header = table.has_header();
    for (std::int32_t index = 0; index < sample.columns; ++index) {
        Json column{{"column", codec::column_letters(used.first.column + index)}};
        // A first row such as Item, 2023, 2024 may still be a header, which a model can tell.
        column[has_header ? "header" : "first"] = table.value(0, index, {.longest = longest_header});
        column["type"] = table.column_type(index, has_header ? 1 : 0, sample.rows);
        entry["fields"].push_back(std::move(column));
    }
    if (sample.rows < used.rows) {
        add_note(entry, "Types are from the first " + std::to_string(sample.rows) + " rows.");
    }
    if (sample.columns < used.columns) {
        add_note(entry, "The last " + std::to_string(used.columns - sample.columns) +
                            " columns are left out; read_range gives them.");
    }
}

Json describe_sheet(const ToolCall& call, std::int32_t index) {
    const auto& document = call.workbook.document();
    const auto sheet = document.sheet(index);
    Json entry{{"name", sheet_name(document, index)}};
    if (calc::as<css::beans::XPropertySet>(sheet)->getPropertyValue("IsVisible") == calc::Any(false)) {
        entry["hidden"] = true;
    }
    if (calc::as<css::util::XProtectable>(sheet)->isProtected() != 0) {
        entry["protected"] = true;
    }
    const auto used = used_cells_of(document, index);
    const bool is_empty = used.rows == 1 && used.columns == 1 && !holds_something(document, used.first);
    entry["rows"] = is_empty ? 0 : used.rows;
    entry["columns"] = is_empty ? 0 : used.columns;
    if (!is_empty) {
        entry["used_range"] = document.name_of(used);
        const auto table = below_titles(call, used);
        if (table != used) {
            entry["table_range"] = document.name_of(table);
        }
        describe_columns(entry, call, table);
        if (table != used) {
            add_note(entry, "The rows above table_range look like titles. `fields` describes table_range: pass that, "
                            "not the sheet, to Python.");
        }
    }
    mention_layout(entry, document, index);
    return entry;
}

struct NameInBook {
    std::string name;
    calc::Any named;
    std::optional<std::int32_t> sheet; // if only that sheet knows it
};

std::vector<NameInBook> names_in_book(const calc::Document& document) {
    std::vector<NameInBook> found;
    const auto add = [&](const auto& owner, const calc::OUString& list, std::optional<std::int32_t> sheet) {
        const auto names =
            calc::as<css::container::XNameAccess>(calc::as<css::beans::XPropertySet>(owner)->getPropertyValue(list));
        const auto all = names->getElementNames();
        for (const auto& name : calc::items(all)) {
            found.push_back({.name = calc::to_utf8(name), .named = names->getByName(name), .sheet = sheet});
        }
    };
    add(document.model(), "NamedRanges", std::nullopt);
    add(document.model(), "DatabaseRanges", std::nullopt);
    for (std::int32_t sheet = 0; sheet < document.sheet_count(); ++sheet) {
        add(document.sheet(sheet), "NamedRanges", sheet);
    }
    return found;
}

Json describe_name(const calc::Document& document, const NameInBook& name) {
    Json entry{{"name", shortened(name.name, 1'000)}};
    if (name.sheet) {
        entry["sheet"] = sheet_name(document, *name.sheet);
    }
    if (const auto block = block_of_name(document, name.named)) {
        entry["range"] = document.name_of(*block);
    } else if (const calc::Reference<css::sheet::XNamedRange> range(name.named, css::uno::UNO_QUERY); range.is()) {
        entry["expression"] = shortened(calc::to_utf8(range->getContent()), 1'000);
    }
    return entry;
}

// Lists as many of one section's items as fit, unless another section was asked for.
void add_section(Json& reply, const ToolCall& call, const std::string& section, std::size_t count,
                 const std::function<Json(std::size_t)>& describe) {
    const bool is_alone = call.arguments.contains("section");
    if (is_alone && call.arguments.at("section") != section) {
        return;
    }
    ReplyRoom room(is_alone ? reply_characters : reply_characters / (section == "sheets" ? 2 : 4));
    auto entries = Json::array();
    auto index = static_cast<std::size_t>(count_argument(call, "offset"));
    for (; index < count; ++index) {
        auto entry = describe(index);
        if (!room.take(entry)) {
            break;
        }
        entries.push_back(std::move(entry));
    }
    reply[section] = std::move(entries);
    if (index < count) {
        reply["next"].push_back(call.arguments);
        reply["next"].back().update({{"section", section}, {"offset", index}});
        add_note(reply, std::to_string(count - index) + " more " + section +
                            " are left out; call describe_workbook with the arguments in `next`.");
    }
}

void add_python_cells(Json& reply, const ToolCall& call) {
    const auto& document = call.workbook.document();
    std::map<std::string, calc::CellFailure> failures;
    for (const auto& failure : call.workbook.failures()) {
        failures[failure.address] = failure;
    }
    const auto failure_of = [&](const calc::Formula& formula) {
        return failures.empty() ? failures.end() : failures.find(document.name_of({.first = formula.block.first}));
    };
    std::map<std::string, std::vector<std::string>> notes;
    for (const auto& note : call.workbook.notes()) {
        notes[note.address].push_back(shortened(note.text, 1'000));
    }
    const auto notes_of = [&](const calc::Formula& formula) {
        return notes.empty() ? notes.end() : notes.find(document.name_of({.first = formula.block.first}));
    };
    auto formulas = document.python_formulas();
    std::ranges::stable_partition(formulas, [&](const auto& formula) { return notes_of(formula) != notes.end(); });
    std::ranges::stable_partition(formulas, [&](const auto& formula) { return failure_of(formula) != failures.end(); });
    reply["python_cell_count"] = formulas.size();
    reply["python_error_count"] = failures.size();
    add_section(reply, call, "python_cells", formulas.size(), [&](std::size_t index) {
        auto entry = formula_json(document, formulas[index], {.longest = 2 * brief_text});
        if (const auto failure = failure_of(formulas[index]); failure != failures.end()) {
            entry["error"] = shortened(failure->second.message, 1'000);
            if (!failure->second.traceback.empty()) {
                entry["traceback"] = shortened(failure->second.traceback, 1'000);
            }
        }
        if (const auto found = notes_of(formulas[index]); found != notes.end()) {
            entry["notes"] = found->second;
        }
        if (const auto variables = variables_of(call, formulas[index]); !variables.empty()) {
            entry["defines"] = variables;
        }
        return entry;
    });
}

void add_excel_findings(Json& reply, const ToolCall& call) {
    auto* report = calc::ExcelReport::find(call.workbook.document());
    if (report == nullptr || report->findings().empty()) {
        return;
    }
    auto [notes, differences, remarks] = report->findings();
    notes.insert(notes.end(), remarks.begin(), remarks.end());
    notes.insert(notes.end(), differences.begin(), differences.end());
    add_section(reply, call, "differs_from_excel", notes.size(), [&, &all = notes](std::size_t index) {
        return Json(all[index].address + ": " + shortened(all[index].text, 1'000));
    });
}

void add_functions(Json& reply, const ToolCall& call) {
    const auto functions = calc::ScriptFunctions::of(call.workbook.session());
    if (!functions.names.empty()) {
        add_section(reply, call, "functions", functions.names.size(),
                    [&](std::size_t index) { return text_json(functions.names[index]); });
    } else if (!functions.fault.empty()) {
        add_note(reply, "The script's functions are not known: " + shortened(functions.fault, 1'000));
    }
}

void add_script_page(Json& reply, const ToolCall& call, std::u16string_view script) {
    const bool is_alone = call.arguments.contains("section");
    const auto page =
        text_json(script, {.offset = is_alone ? static_cast<std::size_t>(count_argument(call, "offset")) : 0,
                           .longest = is_alone ? reply_characters / 2 : 4'000});
    reply[script_section] = page.is_string() ? page : page.at("text");
    if (page.contains("next_text_offset")) {
        reply["next"].push_back(call.arguments);
        reply["next"].back().update({{"section", script_section}, {"offset", page.at("next_text_offset")}});
        add_note(reply, "The script goes on; call describe_workbook with the arguments in `next`.");
    }
}

void add_script(Json& reply, const ToolCall& call) {
    const auto fault = calc::error_of([&] {
        if (const auto script = calc::read_scripts(call.workbook.document().model()).initialization; !script.empty()) {
            add_script_page(reply, call, script);
        }
    });
    if (fault) {
        add_note(reply, shortened(*fault, 1'000));
    }
}

} // namespace

ToolReply describe_workbook(const ToolCall& call) {
    call.workbook.settle();
    const auto& document = call.workbook.document();
    Json reply{{"active_sheet", sheet_name(document, active_sheet(document))}};
    add_section(reply, call, "sheets", document.sheet_count(),
                [&](std::size_t index) { return describe_sheet(call, static_cast<std::int32_t>(index)); });
    const auto names = names_in_book(document);
    add_section(reply, call, "named_ranges", names.size(),
                [&](std::size_t index) { return describe_name(document, names[index]); });
    add_python_cells(reply, call);
    add_excel_findings(reply, call);
    add_functions(reply, call);
    if (call.arguments.value("section", script_section) == script_section) {
        add_script(reply, call);
    }
    if (has_cut_text(reply)) {
        add_note(reply, "Long text is cut; read_range on its cell gives it all.");
    }
    if (!document.calculates_automatically()) {
        add_note(reply, "AutoCalculate is off, so formulas may show old results.");
    }
    return {.value = std::move(reply)};
}

} // namespace pyforcalc::chat
