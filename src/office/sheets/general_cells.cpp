#include "office/sheets/general_cells.hpp"

#include "formula/formula_text.hpp"
#include "office/quiet_edit.hpp"
#include "office/strings.hpp"
#include "office/user_properties.hpp"

#include <com/sun/star/util/NumberFormat.hpp>
#include <com/sun/star/util/XNumberFormatsSupplier.hpp>

#include <map>
#include <sstream>

namespace pyforcalc::calc {
namespace {

constexpr const char* general_property = "PyForCalc.General.";
constexpr const char* general_version = "version=1";
constexpr std::size_t most_general_properties = 200;

std::vector<Block> blocks_listed_in(const std::string& text) {
    std::vector<Block> blocks;
    std::istringstream fields(text);
    std::string version;
    fields >> version;
    constexpr std::int32_t most_lines = 1 << 25;
    for (Block block; version == general_version && fields >> block.first.sheet >> block.first.row >>
                                                        block.first.column >> block.rows >> block.columns;) {
        if (std::min({block.first.sheet, block.first.row, block.first.column}) >= 0 &&
            std::min(block.rows, block.columns) > 0 &&
            std::max({block.first.row, block.first.column, block.rows, block.columns}) < most_lines) {
            blocks.push_back(block);
        }
    }
    return blocks;
}

// Calc's own format for the type, as opposed to one that a user or we defined.
bool is_standard_format_like(const Document& document, std::int32_t key, std::int32_t model) {
    namespace types = css::util::NumberFormat;
    const auto formats = as<css::util::XNumberFormatsSupplier>(document.model())->getNumberFormats();
    const auto type = formats->getByKey(key)->getPropertyValue("Type").get<sal_Int16>();
    const auto shared = type & formats->getByKey(model)->getPropertyValue("Type").get<sal_Int16>() & ~types::DEFINED;
    return shared == types::CURRENCY || (shared != 0 && shared != types::NUMBER && (type & types::DEFINED) == 0);
}

} // namespace

std::optional<GeneralCells> GeneralCells::of(const Document& document, const Position& first) {
    const auto formula = is_general(document.number_format_at(first)) ? std::nullopt : document.formula_at(first);
    if (!formula) {
        return std::nullopt;
    }
    GeneralCells cells{.spill = formula->block};
    for (const auto& [part, key] : document.number_formats(formula->block)) {
        if (is_general(key)) {
            cells.parts.push_back(part);
        }
    }
    return cells.parts.empty() ? std::nullopt : std::optional(std::move(cells));
}

std::vector<Block> restore_general_cells(const Document& document, const GeneralCells& cells, SpreadBy cause) {
    const auto first_format = document.number_format_at(cells.spill.first);
    std::map<std::int32_t, bool> looks_inherited;
    std::vector<Block> spread;
    for (const auto& [part, key] : document.number_formats(cells.spill)) {
        const auto [known, is_new] = looks_inherited.try_emplace(key, false);
        if (is_new && !is_general(key)) {
            known->second = (cause == SpreadBy::loading && key == first_format) ||
                            is_standard_format_like(document, key, first_format);
        }
        for (const auto& general : known->second ? std::span(cells.parts) : std::span<const Block>()) {
            if (const auto shared = general.overlap(part)) {
                spread.push_back(*shared);
            }
        }
    }
    if (!spread.empty()) {
        const QuietEdit quiet(document);
        document.set_number_format(spread, 0);
    }
    return spread;
}

void list_general_cells(const Document& document, const std::vector<Position>& spills) {
    std::vector<std::string> lists;
    std::vector<Block> parts;
    for (const auto& first : spills) {
        if (const auto cells = GeneralCells::of(document, first)) {
            parts.insert(parts.end(), cells->parts.begin(), cells->parts.end());
        }
    }
    for (const auto& part : parts) {
        std::string fields;
        for (const auto number : {part.first.sheet, part.first.row, part.first.column, part.rows, part.columns}) {
            fields += " " + std::to_string(number);
        }
        if (lists.empty() || lists.back().size() + fields.size() > longest_property) {
            lists.emplace_back(general_version);
        }
        lists.back() += fields;
    }
    StoredProperties wanted;
    for (std::size_t index = 0; index < std::min(lists.size(), most_general_properties); ++index) {
        wanted[general_property + std::to_string(index + 1)] = lists[index];
    }
    if (wanted != stored_properties(document.model(), general_property)) {
        const QuietEdit quiet(document);
        store_properties(document.model(), general_property, wanted);
    }
}

// A file's list is stale if it was last saved without us, so only a format that looks inherited goes.
std::vector<Block> restore_listed_general_cells(const Document& document) {
    std::map<Position, GeneralCells> by_spill;
    for (const auto& [name, text] : stored_properties(document.model(), general_property)) {
        for (const auto& block : blocks_listed_in(text)) {
            // A block that isn't on any sheet names no cell.
            error_of([&] {
                const auto formula = document.formula_at(block.first);
                if (formula && calls_python(formula->text) && formula->block.covers(block) &&
                    block.first != formula->block.first) {
                    by_spill.try_emplace(formula->block.first, formula->block).first->second.parts.push_back(block);
                }
            });
        }
    }
    std::vector<Block> changed;
    for (const auto& [first, cells] : by_spill) {
        document.compute_outdated(cells.spill);
        std::ranges::copy(restore_general_cells(document, cells, SpreadBy::loading), std::back_inserter(changed));
    }
    return changed;
}

} // namespace pyforcalc::calc
