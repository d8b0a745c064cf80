#include "ui/editor/picked_blocks.hpp"

#include "formula/python_cell.hpp"
#include "ui/selection.hpp"

#include <com/sun/star/sheet/XCellRangesQuery.hpp>

#include <algorithm>
#include <map>
#include <span>

namespace pyforcalc::ui::editor {
namespace {

bool have_the_same_columns(const Block& one, const Block& other) {
    return one.first.sheet == other.first.sheet && one.first.column == other.first.column &&
           one.columns == other.columns;
}

// From the first row of each run of hidden rows to the first row after it.
std::map<std::int32_t, std::int32_t> hidden_runs_in_columns_of(const calc::Document& document, Block block) {
    block.first.row = 0;
    block.rows = document.whole_sheet(block.first.sheet).rows;
    const auto areas =
        as<css::sheet::XCellRangesQuery>(document.range(block))->queryVisibleCells()->getRangeAddresses();
    std::map<std::int32_t, std::int32_t> visible;
    for (const auto& area : items(areas)) {
        visible[area.StartRow] = area.EndRow + 1;
    }
    std::map<std::int32_t, std::int32_t> hidden;
    std::int32_t reached = 0;
    for (const auto& [start, end] : visible) {
        if (start > reached) {
            hidden[reached] = start;
        }
        reached = std::max(reached, end);
    }
    return hidden;
}

// A filtered selection also takes the hidden rows at its end, which the user had no way to select.
void add_joined(std::vector<Block>& joined, const calc::Document& document, std::span<Block> parts) {
    if (parts.size() == 1) {
        joined.push_back(parts.front());
        return;
    }
    std::ranges::sort(parts);
    const auto hidden = hidden_runs_in_columns_of(document, parts.front());
    const auto next_visible_row = [&](const Block& block) {
        const auto run = hidden.find(block.last().row + 1);
        return run != hidden.end() ? run->second : block.last().row + 1;
    };
    joined.push_back(parts.front());
    for (const auto& part : parts.subspan(1)) {
        if (auto& last = joined.back(); part.first.row <= next_visible_row(last)) {
            last.rows = next_visible_row(part) - last.first.row;
        } else {
            joined.push_back(part);
        }
    }
}

} // namespace

std::vector<Block> picked_blocks(const View& view) {
    auto blocks = selected_blocks(view);
    if (blocks.empty()) {
        throw std::runtime_error("no cells are selected in the sheet");
    }
    std::vector<Block> joined;
    for (auto first = blocks.begin(); first != blocks.end();) {
        if (joined.size() > calc::most_references_and_links) {
            break;
        }
        const auto end = std::find_if(first, blocks.end(),
                                      [&](const Block& other) { return !have_the_same_columns(*first, other); });
        add_joined(joined, view.document(), {first, end});
        first = end;
    }
    if (joined.size() > calc::most_references_and_links) {
        throw std::runtime_error("the selection has more than " + std::to_string(calc::most_references_and_links) +
                                 " separate ranges. Select one that holds them all");
    }
    return joined;
}

} // namespace pyforcalc::ui::editor
