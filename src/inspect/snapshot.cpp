#include "engine/error_codes.hpp"
#include "formula/formula_display.hpp"
#include "inspect/inspect.hpp"
#include "inspect/sources.hpp"
#include "inspect/values.hpp"
#include "office/options.hpp"
#include "office/scripts.hpp"
#include "office/strings.hpp"
#include "office/typed_range.hpp"
#include "workbook/office.hpp"

#include <com/sun/star/container/XNameAccess.hpp>

#include <nlohmann/json.hpp>

namespace pyforcalc::calc {
namespace {

// The memory limit is the setting, because half of RAM would set every two machines apart.
audit::Json recorded_limits(Office& office, Workbook& workbook) {
    const auto& limits = office.settings().limits;
    return {{"timeout_seconds", kernel::effective_limits(limits).timeout_seconds},
            {"cells_in", limits.cells_in},
            {"cells_out", limits.cells_out},
            {"memory_bytes", limits.memory_bytes},
            {"picture_bytes", limits.picture_bytes},
            {"output_bytes", limits.output_bytes},
            {"scratch_bytes", limits.scratch_bytes},
            {"sandbox", !workbook.session().is_trusted()}};
}

audit::Json recorded_versions(Office& office, Workbook& workbook) {
    const auto python = start_auditor(office, workbook, [] { return false; })({{"do", "versions"}});
    const auto product =
        as<css::container::XNameAccess>(open_settings(office.context(), "/org.openoffice.Setup/Product"));
    return {{"extension", PYFORCALC_VERSION},
            {"libreoffice", to_utf8(product->getByName("ooSetupVersionAboutBox").get<OUString>())},
            {"python", python.at("python")},
            {"packages", python.at("packages")}};
}

audit::Json recorded_result(Office& office, const Document& document, const Block& block) {
    const auto shown = read_typed_range(office.context(), document.model(), document.range(block), kernel::Limits{},
                                        Circularity::is_an_error);
    auto rows = recorded_rows(shown.grid, null_date_of(document.model()));
    // The codec takes Calc's own errors for #VALUE!.
    if (const auto code = document.error_at(block.first);
        code != 0 && code != engine::calc_code_of(engine::error_of_calc_code(code))) {
        rows[0][0] = {{"error", "Err:" + std::to_string(code)}};
    }
    return rows;
}

// The outermost call is the last.
void add_code_and_inputs(audit::Json& entry, const Workbook& workbook, const engine::Engine::CallsOf& calls_of,
                         const engine::PyFormula& cell, InputHasher& hasher) {
    std::optional<std::u16string> code;
    for (const auto& call : cell.text.calls) {
        if (call.function != &own::spill) {
            code = engine::written_code(workbook.sheets(), cell, call);
            code = code ? shown_code(cell, *code) : std::nullopt;
        }
    }
    auto inputs = audit::Json::array();
    calls_of(cell.position(), [&](const codec::Call& call) {
        if (auto shown = shown_code(cell, call.code)) {
            code = std::move(shown);
        }
        inputs.push_back(hasher.hashes_of(call));
    });
    entry["code"] = code ? recorded_text(*code) : audit::Json();
    entry["input_sha256"] = inputs.empty() ? audit::Json() : audit::Json(audit::sha256_of(inputs));
}

audit::Json recorded_cells(Office& office, Workbook& workbook) {
    const auto& document = workbook.document();
    const auto cells = cells_that_run_code(workbook);
    auto entries = audit::Json::array();
    std::map<std::string, std::size_t> by_address;
    // Every result is read before any formula is entered again, which would change the volatile ones.
    for (const auto& cell : cells) {
        const auto address = document.name_of({.first = cell.position()});
        by_address[address] = entries.size();
        entries.push_back({{"address", address},
                           {"formula", recorded_text(as_written(cell.formula.text))},
                           {"result", recorded_result(office, document, cell.formula.block)}});
    }
    for (const auto& failure : all_failures_in(workbook, Failures::all)) {
        const auto [place, is_new] = by_address.try_emplace(failure.address, entries.size());
        if (is_new) {
            const auto unknown_name = codec::Grid::of_one(codec::Cell::of_error(codec::CellError::name));
            entries.push_back({{"address", failure.address}, {"result", recorded_rows(unknown_name, 0)}});
        }
        entries[place->second]["error"] = failure.message;
    }
    InputHasher hasher(workbook.session());
    workbook.examine([&](const auto& calls_of) {
        for (std::size_t index = 0; index < cells.size(); ++index) {
            add_code_and_inputs(entries[index], workbook, calls_of, cells[index], hasher);
        }
    });
    return entries;
}

} // namespace

audit::Json snapshot_of(Office& office, Workbook& workbook) {
    const auto scripts = read_scripts(workbook.document().model());
    audit::Json snapshot{
        {"limits", recorded_limits(office, workbook)},
        {"versions", recorded_versions(office, workbook)},
        {"script",
         {{"initialization", recorded_text(scripts.initialization)}, {"shared_namespace", scripts.shared_namespace}}}};
    if (const auto missing = read_missing_values(workbook.document().model()); missing != MissingValues::unset) {
        snapshot["script"]["missing_values"] = name_of(missing);
    }
    snapshot["cells"] = recorded_cells(office, workbook);
    return snapshot;
}

} // namespace pyforcalc::calc
