#include "office/settle/general_cells.hpp"

#include "formula/formula_text.hpp"
#include "office/quiet_edit.hpp"
#include "office/strings.hpp"
#include "office/user_properties.hpp"

#include <com/sun/star/util/NumberFormat.hpp>
#include <com/sun/star/util/XNumberFormatsSupplier.hpp>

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

// A file's list is stale if it was last saved without us, so only a format that looks inherited goes.
bool restore_general_block(const Document& document, const Block& block, SpreadBy cause) {
    const auto formula = document.formula_at(block.first);
    if (!formula || !calls_python(formula->text) || !formula->block.covers(block) ||
        block.first == formula->block.first) {
        return false;
    }
    // A cell takes the format when it is first computed.
    document.with_autocalculate([&] { document.compute_outdated(block); });
    const auto first_format = document.number_format_at(formula->block.first);
    bool has_changed = false;
    for (const auto& [part, key] : document.number_formats(block)) {
        if (!is_general(key) && ((cause == SpreadBy::loading && key == first_format) ||
                                 is_standard_format_like(document, key, first_format))) {
            const QuietEdit quiet(document);
            document.set_number_format(part, 0);
            has_changed = true;
        }
    }
    return has_changed;
}

} // namespace

std::vector<Block> general_cells_of(const Document& document, const std::vector<Position>& spills) {
    std::vector<Block> parts;
    for (const auto& first : spills) {
        const auto formula = is_general(document.number_format_at(first)) ? std::nullopt : document.formula_at(first);
        for (const auto& [part, key] : formula ? document.number_formats(formula->block) : FormatParts()) {
            if (is_general(key)) {
                parts.push_back(part);
            }
        }
    }
    return parts;
}

bool restore_general_cells(const Document& document, const std::vector<Block>& blocks, SpreadBy cause) {
    bool has_changed = false;
    for (const auto& block : blocks) {
        // A block that isn't on any sheet names no cell.
        error_of([&] { has_changed |= restore_general_block(document, block, cause); });
    }
    return has_changed;
}

void list_general_cells(const Document& document, const std::vector<Position>& spills) {
    std::vector<std::string> lists;
    for (const auto& part : general_cells_of(document, spills)) {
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

std::vector<Block> listed_general_cells(const Document& document) {
    std::vector<Block> blocks;
    for (const auto& [name, text] : stored_properties(document.model(), general_property)) {
        std::ranges::copy(blocks_listed_in(text), std::back_inserter(blocks));
    }
    return blocks;
}

} // namespace pyforcalc::calc
