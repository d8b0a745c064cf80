#include "workbook/inner_results.hpp"

#include "codec/egress.hpp"
#include "codec/grid_builder.hpp"
#include "codec/utf.hpp"
#include "office/quiet_edit.hpp"
#include "office/user_properties.hpp"

#include <cmath>

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

// The value of PyForCalc.Results is "version=1". Those of PyForCalc.Results.1 and on, each in brackets, join to a JSON
// list of [sheet, row, column, result, ...]. A result is null, or [columns, cell, ...]. A cell is a number, text, null
// for a blank, or [the number of an error].
namespace pyforcalc::calc {
namespace {

using nlohmann::json;

constexpr std::string_view results_property = "PyForCalc.Results";
constexpr std::string_view results_version = "version=1";
constexpr std::size_t results_part_length = longest_property - 5;
// Each part is a line under File > Properties.
constexpr std::size_t most_result_parts = 128;
constexpr std::size_t most_cells_in_a_result = 500;

std::string results_part_name(std::size_t number) {
    return std::string(results_property) + "." + std::to_string(number);
}

json as_json(const std::optional<codec::Result>& result) {
    const auto shape = result ? codec::shown_shape(*result) : codec::Shape{};
    if (!result || shape.cells() == 0 || shape.cells() > most_cells_in_a_result) {
        return nullptr;
    }
    auto list = json::array({shape.columns});
    codec::for_each_shown(*result, [&](std::uint32_t, std::uint32_t, const codec::Cell& cell) {
        if (cell.type == codec::CellType::error) {
            list.push_back(json::array({static_cast<int>(cell.error)}));
        } else if (cell.type == codec::CellType::text) {
            list.push_back(codec::utf8_of(cell.text));
        } else {
            list.push_back(cell.is_numeric() ? json(cell.number) : json());
        }
    });
    return list;
}

// Throws if it is no result.
codec::Result result_in(const json& list) {
    const auto columns = std::max(list.at(0).get<std::uint32_t>(), 1U);
    codec::GridBuilder grid({.rows = static_cast<std::uint32_t>(list.size() - 1) / columns, .columns = columns});
    for (auto cell = std::next(list.begin()); cell != list.end(); ++cell) {
        if (cell->is_array()) {
            grid.add(codec::Cell::of_error(static_cast<codec::CellError>(std::clamp(cell->at(0).get<int>(), 1, 7))));
        } else if (cell->is_string()) {
            grid.add_text(codec::utf16_of(cell->get<std::string>()));
        } else if (cell->is_null()) {
            grid.add_blank();
        } else {
            grid.add_number(cell->get<double>());
        }
    }
    return std::move(grid).finish();
}

} // namespace

std::map<Position, engine::CallResults> read_inner_results(const Document& document) {
    auto stored = stored_properties(document.model(), results_property);
    std::string text;
    for (std::size_t number = 1; number <= most_result_parts && stored[results_part_name(number)].size() >= 2;
         ++number) {
        const auto& part = stored[results_part_name(number)];
        text.append(part, 1, std::min(part.size() - 2, results_part_length));
    }
    std::map<Position, engine::CallResults> found;
    const auto damage = error_of([&] {
        for (const auto& entry :
             stored[std::string(results_property)] == results_version ? json::parse(text) : json::array()) {
            auto& results = found[{.sheet = entry.at(0), .row = entry.at(1), .column = entry.at(2)}];
            for (std::size_t index = 3; index < entry.size(); ++index) {
                results.push_back(entry[index].size() < 2 ? std::nullopt : std::optional(result_in(entry[index])));
            }
        }
    });
    return damage ? decltype(found)() : found;
}

void write_inner_results(const Document& document, const std::map<Position, engine::CallResults>& results) {
    std::string text;
    for (const auto& [position, of_calls] : results) {
        auto entry = json::array({position.sheet, position.row, position.column});
        std::ranges::transform(of_calls, std::back_inserter(entry), as_json);
        // An .xlsx file reads _x0041_ as an escape of its own.
        const auto item = boost::replace_all_copy(entry.dump(-1, ' ', true), "_x", "\\u005fx");
        if (text.size() + item.size() + 2 <= most_result_parts * results_part_length) {
            text += (text.empty() ? "[" : ",") + item;
        }
    }
    StoredProperties wanted;
    if (!text.empty()) {
        text += ']';
        wanted.emplace(results_property, results_version);
    }
    // The brackets keep a space at either end from being trimmed.
    for (std::size_t start = 0; start < text.size(); start += results_part_length) {
        wanted[results_part_name(start / results_part_length + 1)] =
            "[" + text.substr(start, results_part_length) + "]";
    }
    if (wanted != stored_properties(document.model(), results_property)) {
        const QuietEdit quiet(document);
        store_properties(document.model(), results_property, wanted);
    }
}

} // namespace pyforcalc::calc
