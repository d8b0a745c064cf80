#include "addin/batch_inputs.hpp"

#include "edit/address.hpp"
#include "edit/code_in_cells.hpp"
#include "files/exported_cells.hpp"
#include "office/cell_ranges.hpp"
#include "office/from_calc.hpp"
#include "office/references.hpp"
#include "office/strings.hpp"
#include "office/trust/trust.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/sheet/XDataPilotTablesSupplier.hpp>

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

namespace pyforcalc::calc {
namespace {

using InputJson = nlohmann::ordered_json;

// Takes 2024-02-29 or 2024-02-29T13:45:00.
double days_since_1970(const std::string& iso) {
    constexpr double seconds_in_day = 86'400;
    const auto part = [&](std::size_t start, std::size_t size) {
        return start < iso.size() ? std::stoi(iso.substr(start, size)) : 0;
    };
    const std::chrono::sys_days day = std::chrono::year(part(0, 4)) / part(5, 2) / part(8, 2);
    return static_cast<double>(day.time_since_epoch().count()) +
           (part(11, 2) * 3600 + part(14, 2) * 60 + part(17, 2)) / seconds_in_day;
}

EntryKind put_input(const InputJson& value, std::int32_t null_date, Any& content) {
    if (value.is_boolean()) {
        content <<= value.get<bool>() ? 1.0 : 0.0;
        return EntryKind::logical;
    }
    if (value.is_number()) {
        content <<= value.get<double>();
        return EntryKind::number;
    }
    if (value.is_object()) {
        const auto iso = value.at("date").get<std::string>();
        content <<= days_since_1970(iso) - null_date;
        return iso.find('T') == std::string::npos ? EntryKind::date : EntryKind::datetime;
    }
    const auto text = boost::replace_all_copy(value.get<std::string>(), "\r\n", "\n");
    content <<= from_utf8(text);
    return text.empty() ? EntryKind::blank : EntryKind::text;
}

// Cells that `rows` doesn't reach are emptied.
BlockEntry entry_of_inputs(const Document& document, const Block& block, const InputJson& rows) {
    check_editable(document, block);
    const auto null_date = null_date_of(document.model());
    const InputJson blank = "";
    BlockEntry entry{.block = block, .contents = AnyRows(block.rows)};
    for (std::size_t row = 0; std::cmp_less(row, block.rows); ++row) {
        auto& contents = entry.contents.getArray()[row];
        contents.realloc(block.columns);
        for (std::size_t column = 0; std::cmp_less(column, block.columns); ++column) {
            const auto& value = row < rows.size() && column < rows[row].size() ? rows[row][column] : blank;
            entry.kinds.push_back(put_input(value, null_date, contents.getArray()[column]));
        }
    }
    return entry;
}

// It took in the data to their end, and no longer does.
bool stops_short(const Block& reference, const Block& before, const Block& after) {
    return reference.first.sheet == after.first.sheet && reference.rows > 1 && reference.first.row < before.rows &&
           reference.last().row >= before.last().row && reference.last().row < after.last().row;
}

} // namespace

void BatchInputs::enter(const InputJson& request) {
    const auto& document = workbook_.document();
    for (const auto& input : request.at("entries")) {
        const auto entry = input.contains("sheet") ? entry_for_sheet(input.at("sheet"), input.at("rows"))
                                                   : entry_for_cell(input.at("cell"), input.at("value"));
        if (const auto formulas = formula_areas(document.range(entry.block));
            !formulas.empty() && entry.block.contains(formulas.front().first)) {
            warn_("The input replaces formulas, the first in " + document.name_of({.first = formulas.front().first}) +
                  ".");
        }
        guard_trust(entry, request.value("trust", false));
        enter_as_one_step(context_, workbook_, entry, "Input", [] { return false; });
    }
    for (std::int32_t sheet = 0; sheet < document.sheet_count(); ++sheet) {
        if (as<css::sheet::XDataPilotTablesSupplier>(document.sheet(sheet))->getDataPilotTables()->hasElements() != 0) {
            warn_("The pivot tables on " + sheet_name(document, sheet) + " aren't refreshed, and show the old data.");
        }
    }
}

BlockEntry BatchInputs::entry_for_sheet(const std::string& name, const InputJson& rows) {
    const auto& document = workbook_.document();
    const auto before = filled_from_top_left(document, sheet_named(document, name));
    Block after{.first = before.first, .rows = static_cast<std::int32_t>(rows.size())};
    for (const auto& row : rows) {
        after.columns = std::max(after.columns, static_cast<std::int32_t>(row.size()));
    }
    if (after.rows > before.rows) {
        growths_.push_back({.before = before, .after = after});
    }
    return entry_of_inputs(document,
                           {.first = before.first,
                            .rows = std::max({before.rows, after.rows, 1}),
                            .columns = std::max(before.columns, after.columns)},
                           rows);
}

BlockEntry BatchInputs::entry_for_cell(const std::string& address, const InputJson& value) const {
    const auto& document = workbook_.document();
    const auto block = block_at(document, address, 0);
    if (block != Block{.first = block.first}) {
        throw std::runtime_error(address + " is " + document.name_of(block) + ", and --set takes one cell");
    }
    return entry_of_inputs(document, block, InputJson::array({InputJson::array({value})}));
}

// The user has trusted the workbook's code, and not whatever text a pipeline brings.
void BatchInputs::guard_trust(const BlockEntry& entry, bool is_trust_given) {
    const auto& document = workbook_.document();
    if (has_guarded_trust_ || std::ranges::count(entry.kinds, EntryKind::text) == 0) {
        return;
    }
    has_guarded_trust_ = true;
    if (!takes_code_from_cells(document) && !may_execute_cells(document, workbook_.session().initialization_script())) {
        return;
    }
    const std::string cause = "This workbook may run the text of cells as code, ";
    if (is_trust_given) {
        warn_(cause + "so with --trust the text of --set and --input may run outside the sandbox.");
        return;
    }
    const auto trust = Trust::get(context_).of(document.model());
    if (trust->access().is_trusted) {
        warn_(cause +
              "so with text from --set or --input it runs in the sandbox. Pass --trust if you trust that text.");
    }
    trust->withdraw();
}

void BatchInputs::warn_of_data_left_out() const {
    for (const auto& growth : growths_) {
        warn_of_short_references(growth);
    }
}

void BatchInputs::warn_of_short_references(const Growth& growth) const {
    const auto& document = workbook_.document();
    const auto warn_if_short = [&](const Block& reference, const std::function<std::string()>& reader) {
        const bool is_short = stops_short(reference, growth.before, growth.after);
        if (is_short) {
            warn_(reader() + " covers only " + document.name_of(reference) + ", but the input has " +
                  std::to_string(growth.after.rows) + " rows. Refer to whole columns, such as A:C.");
        }
        return is_short;
    };
    const auto tables = as<css::container::XNameAccess>(document.model()->getPropertyValue("DatabaseRanges"));
    const auto names = tables->getElementNames();
    for (const auto& name : items(names)) {
        if (const auto block = block_of_name(document, tables->getByName(name))) {
            warn_if_short(*block, [&] { return "The table " + to_utf8(name); });
        }
    }
    for (std::int32_t sheet = 0; sheet < document.sheet_count(); ++sheet) {
        // One for each sheet is enough: a filled column would give thousands.
        const auto formulas = document.formulas_in(document.used_block(sheet));
        std::ignore = std::ranges::any_of(formulas, [&](const Formula& formula) {
            return std::ranges::any_of(inputs_of(document, formula.block.first), [&](const Block& reference) {
                return warn_if_short(reference, [&] { return "The formula in " + document.name_of(formula.block); });
            });
        });
    }
}

} // namespace pyforcalc::calc
