#include "chat/tools/changed_results.hpp"

#include "chat/tools/cell_table.hpp"
#include "office/cell_ranges.hpp"
#include "office/strings.hpp"
#include "office/trust/source.hpp"
#include "office/trust/trust.hpp"
#include "workbook/saved_file.hpp"

#include <com/sun/star/sheet/XCellRangeData.hpp>
#include <com/sun/star/sheet/XCellRangeFormula.hpp>

#include <algorithm>
#include <cmath>

namespace pyforcalc::chat {
namespace {

// Calc tells each cell that we hold of every edit.
constexpr std::size_t most_followed_results = 200;
constexpr std::size_t most_named_results = 5;

struct ChangedResult {
    calc::Position position;
    std::string saved;
    calc::Any value;                                 // nothing for an error
    calc::Reference<calc::css::table::XCell> cell{}; // it follows insertions
};

struct FileComparison {
    std::optional<environment::FileVersion> file;
    std::vector<ChangedResult> followed{};
    std::size_t others = 0;
    std::string fault{};
};

using FileComparisons = std::map<std::weak_ptr<calc::Workbook>, FileComparison, std::owner_less<>>;

FileComparisons& file_comparisons() {
    // Never destroyed: at exit the cells that it refers to are gone already.
    static auto* const comparisons = new FileComparisons; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
    std::erase_if(*comparisons, [](const auto& entry) { return entry.first.expired(); });
    return *comparisons;
}

// A blank may mean that the file's writer computed nothing, and an error is no loss.
bool differs_from_saved(const codec::Cell& saved, const calc::Any& value) {
    if (saved.type == codec::CellType::text) {
        const auto text = calc::from_utf16(saved.text);
        return value != calc::Any(text) && value != calc::Any(text.replaceAll("\r", ""));
    }
    constexpr double tolerance = 1e-9;
    double number = 0;
    return saved.is_numeric() &&
           (!(value >>= number) || std::abs(number - saved.number) > tolerance * std::max(1.0, std::abs(saved.number)));
}

std::string saved_in_words(const codec::Cell& saved) {
    const auto text = (saved.is_numeric() ? Json(saved.number) : text_json(saved.text, {.longest = 40})).dump();
    return text.ends_with(".0") ? text.substr(0, text.size() - 2) : text;
}

bool reads_clock_or_chance(const calc::Document& document, const calc::Block& block) {
    const auto rows = calc::as<calc::css::sheet::XCellRangeFormula>(document.range(block))->getFormulaArray();
    return std::ranges::any_of(calc::items(rows), [](const auto& row) {
        return std::ranges::any_of(calc::items(row), [](const rtl::OUString& formula) {
            return formula.indexOf("NOW()") >= 0 || formula.indexOf("TODAY()") >= 0 || formula.indexOf("RAND()") >= 0 ||
                   formula.indexOf("RANDBETWEEN(") >= 0;
        });
    });
}

std::vector<ChangedResult> results_unlike_file(const ToolCall& call) {
    const auto& document = call.workbook.document();
    std::vector<calc::Block> blocks;
    for (std::int32_t sheet = 0; sheet < document.sheet_count(); ++sheet) {
        std::ranges::copy(calc::formula_areas(document.range(document.used_block(sheet))), std::back_inserter(blocks));
    }
    const auto saved =
        blocks.empty() ? std::nullopt
                       : calc::saved_formulas_in(call.office.context(), document, calc::file_time_of(document), blocks);
    if (!saved) {
        return {};
    }
    std::vector<ChangedResult> changed;
    bool has_only_zeros = true; // as some libraries write in place of results
    for (const auto& block : blocks) {
        const auto& grid = std::get<codec::Grid>(saved->at(block.first).shown);
        const auto rows = calc::as<calc::css::sheet::XCellRangeData>(document.range(block))->getDataArray();
        for (std::int32_t row = 0; row < block.rows; ++row) {
            for (std::int32_t column = 0; column < block.columns; ++column) {
                const auto cell = grid.at(static_cast<std::size_t>(row) * block.columns + column);
                has_only_zeros &= cell.type != codec::CellType::text && cell.number == 0;
                if (differs_from_saved(cell, rows[row][column])) {
                    changed.push_back(
                        {.position = {block.first.sheet, block.first.row + row, block.first.column + column},
                         .saved = saved_in_words(cell),
                         .value = rows[row][column]});
                }
            }
        }
    }
    rtl::OUString filter;
    calc::load_argument(document.model(), "FilterName") >>= filter;
    const bool is_calcs_own = filter.startsWith("calc8") || filter.startsWith("OpenDocument");
    // New values are to be expected then, and only a new error is a loss.
    if (!changed.empty() && (is_calcs_own || has_only_zeros || std::ranges::any_of(blocks, [&](const auto& block) {
                                 return reads_clock_or_chance(document, block);
                             }))) {
        std::erase_if(changed, [](const ChangedResult& result) { return result.value.hasValue(); });
    }
    std::ranges::stable_partition(changed, [](const ChangedResult& result) { return !result.value.hasValue(); });
    return changed;
}

const FileComparison& comparison_with_file(const ToolCall& call) {
    const auto& document = call.workbook.document();
    const auto& file = calc::Trust::get(call.office.context()).of(document.model())->file();
    const auto [known, is_new] = file_comparisons().try_emplace(call.workbook.weak_from_this());
    auto& comparison = known->second;
    if (!is_new && comparison.file == file) {
        return comparison;
    }
    comparison = {.file = file};
    // A file that was saved from here holds Calc's results, and one that has changed on disk is not the one we read.
    if (!is_new || !file || !std::filesystem::exists(file->path) || file != environment::FileVersion::of(file->path)) {
        return comparison;
    }
    call.workbook.settle();
    comparison.fault = calc::error_of([&] { comparison.followed = results_unlike_file(call); }).value_or("");
    comparison.others = comparison.followed.size() - std::min(comparison.followed.size(), most_followed_results);
    comparison.followed.resize(comparison.followed.size() - comparison.others);
    for (auto& result : comparison.followed) {
        result.cell = document.cell(result.position);
    }
    return comparison;
}

// Nothing if an edit has replaced or removed the formula, or changed its result.
std::optional<calc::Block> place_if_untouched(const calc::Document& document, const ChangedResult& result) {
    std::optional<calc::Block> place;
    calc::error_of([&] {
        const auto block = calc::block_of_cells(result.cell);
        if (result.cell->getType() == calc::css::table::CellContentType_FORMULA &&
            calc::as<calc::css::sheet::XCellRangeData>(document.range(block))->getDataArray()[0][0] == result.value) {
            place = block;
        }
    });
    return place;
}

} // namespace

void compare_results_with_file(const ToolCall& call) {
    comparison_with_file(call);
}

std::string changed_results(const ToolCall& call) {
    const auto& comparison = comparison_with_file(call);
    if (!comparison.fault.empty()) {
        return "perhaps change results, which couldn't be compared with the file's (" + comparison.fault + ")";
    }
    const auto& document = call.workbook.document();
    std::size_t count = 0;
    std::string examples;
    for (const auto& result : comparison.followed) {
        const auto place = place_if_untouched(document, result);
        if (place && ++count <= most_named_results) {
            const auto now = CellTable::read(call, *place).value(0, 0, {.longest = 40});
            examples += (count > 1 ? "; " : "") + document.name_of(*place) + " from " + result.saved + " to " +
                        (now.contains("error") ? now.at("error").get<std::string>() : now.dump());
        }
    }
    count += comparison.others;
    return count == 0 ? ""
                      : "change " + std::to_string(count) + (count == 1 ? " result" : " results") +
                            " that Calc computes differently, or with a function that it lacks" +
                            (examples.empty() ? "" : " (" + examples + ")");
}

} // namespace pyforcalc::chat
