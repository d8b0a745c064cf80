#include "workbook/variables.hpp"

#include "codec/utf.hpp"
#include "formula/python_cell.hpp"
#include "office/strings.hpp"
#include "workbook/workbook.hpp"

#include <algorithm>

namespace pyforcalc::calc {
namespace {

std::map<Position, std::set<std::string>> linked_names(const Workbook& workbook, const PythonCell& cell,
                                                       std::int32_t sheet) {
    std::map<Position, std::set<std::string>> taken;
    for (const auto& link : cell.links) {
        auto names = kernel::names_in(codec::utf8_of(link.names));
        // <random> and <settings> are no variables.
        std::erase_if(names, [](const auto& name) { return name.starts_with('<'); });
        if (const auto source = names.empty() ? std::nullopt : workbook.sheets().block_in(sheet, link.address)) {
            taken[source->first].merge(names);
        }
    }
    return taken;
}

// The lines `variable` of docs/internals/wire-format.md.
std::vector<Variable> variables_in_remarks(std::string_view remarks, const Position& cell) {
    // Well above what our worker sends. The cell's own code could have written the reply.
    constexpr std::size_t most_bytes = 500'000;
    constexpr std::size_t first_column = 4;
    std::vector<Variable> variables;
    for (const auto& line : kernel::split_at(codec::utf8_of(codec::utf16_of(remarks.substr(0, most_bytes))), '\n')) {
        const auto fields = kernel::split_at(line, '\t');
        if (fields.size() < first_column || fields[0] != "variable") {
            continue;
        }
        variables.push_back({.name = fields[1],
                             .type = fields[2],
                             .columns = {fields.begin() + first_column, fields.end()},
                             .cell = cell});
        for (const auto& digits : kernel::split_at(fields[3], ' ')) {
            if (const auto length = number_in<std::uint64_t>(digits)) {
                variables.back().shape.push_back(*length);
            }
        }
    }
    return variables;
}

std::vector<Variable> variables_left_by(Workbook& workbook, const Formula& formula) {
    const auto outcome = workbook.engine().report(formula).outcome;
    const auto* held = outcome && outcome->remarks ? workbook.session().held_for(outcome->remarks->handle) : nullptr;
    return held != nullptr ? variables_in_remarks(held->remarks, formula.block.first) : std::vector<Variable>();
}

} // namespace

std::optional<PythonCell> python_cell_within(const Formula& formula) {
    const auto text = FormulaText::parse(formula.text);
    const auto* site = text.python_cell();
    return site != nullptr ? PythonCell::of(formula.text, *site) : std::nullopt;
}

void NameCollector::add(Workbook& workbook, const Formula& formula) {
    const auto cell = python_cell_within(formula);
    if (!cell) {
        return;
    }
    const auto& position = formula.block.first;
    for (auto& [source, names] : linked_names(workbook, *cell, position.sheet)) {
        taken_from_[source].merge(names);
    }
    WorkbookNames own{.variables = variables_left_by(workbook, formula)};
    for (auto& definition : code_text::definitions_in(cell->written_code())) {
        definition.is_for_formulas = false;
        std::erase_if(own.variables, [&](const auto& each) { return each.name == codec::utf8_of(definition.name); });
        own.functions.push_back({std::move(definition), position});
    }
    if (!own.variables.empty() || !own.functions.empty()) {
        of_cell_[position] = std::move(own);
    }
}

WorkbookNames NameCollector::names(Workbook& workbook) const {
    auto of_cell = of_cell_;
    for (const auto& [position, taken] : taken_from_) {
        auto& own = of_cell[position];
        if (!own.variables.empty()) {
            continue;
        }
        for (const auto& name : taken) {
            if (std::ranges::count(own.functions, codec::utf16_of(name), &DefinedFunction::name) == 0) {
                own.variables.push_back({.name = name, .cell = position});
            }
        }
    }
    WorkbookNames all;
    for (auto& definition : code_text::definitions_in(workbook.session().initialization_script())) {
        all.functions.push_back({std::move(definition)});
    }
    for (auto& [position, own] : of_cell) {
        std::ranges::move(own.variables, std::back_inserter(all.variables));
        std::ranges::move(own.functions, std::back_inserter(all.functions));
    }
    return all;
}

WorkbookNames names_of(Workbook& workbook) {
    NameCollector collector;
    for (const auto& formula : workbook.document().python_formulas()) {
        collector.add(workbook, formula);
    }
    return collector.names(workbook);
}

std::map<Position, std::set<std::string>> variables_taken_by(const Workbook& workbook, const Formula& formula) {
    const auto cell = python_cell_within(formula);
    return cell ? linked_names(workbook, *cell, formula.block.first.sheet)
                : std::map<Position, std::set<std::string>>();
}

} // namespace pyforcalc::calc
