#include "office/sheets/changed_blocks.hpp"

#include "office/watched_block.hpp"

#include <algorithm>

namespace pyforcalc::calc {

struct ChangedBlocks::Sheet {
    Block covered{.first = {}, .rows = 0, .columns = 0};
    std::vector<std::unique_ptr<WatchedBlock>> bands;
};

ChangedBlocks::ChangedBlocks(const Document& document) : document_(document) {}

ChangedBlocks::~ChangedBlocks() = default;

std::vector<Block> ChangedBlocks::take() {
    // With AutoCalculate off, Calc announces a change at the edit, and not again when it computes the formulas.
    const bool is_manual = !document_.calculates_automatically();
    std::vector<Block> changed;
    constexpr std::int32_t rows_worth_dividing = 4096;
    if (const auto count = static_cast<std::size_t>(document_.sheet_count()); count != sheets_.size()) {
        sheets_ = std::vector<Sheet>(count);
    }
    for (std::int32_t index = 0; auto& sheet : sheets_) {
        const auto used = document_.used_block(index++);
        if (used.rows < rows_worth_dividing) {
            sheet = {};
            changed.push_back(used);
            continue;
        }
        if (used.rows > sheet.covered.rows || used.columns > sheet.covered.columns ||
            std::ranges::any_of(sheet.bands, &WatchedBlock::has_moved)) {
            divide(sheet, used);
        }
        bool follows_a_change = false;
        for (const auto& band : sheet.bands) {
            const bool has_changed = band->has_changed();
            if (has_changed && follows_a_change) {
                changed.back().rows += band->block().rows;
            } else if (has_changed) {
                changed.push_back(band->block());
            }
            follows_a_change = has_changed;
            if (!is_manual) {
                band->forget_change();
            }
        }
    }
    return changed;
}

// The last band is whole, so that rows added at the end seldom call for new bands.
void ChangedBlocks::divide(Sheet& sheet, const Block& used) {
    constexpr std::int32_t height = 256;
    sheet = {.covered = {.first = used.first, .rows = 0, .columns = used.columns}, .bands = {}};
    for (; sheet.covered.rows < used.rows; sheet.covered.rows += height) {
        const Position first{.sheet = used.first.sheet, .row = sheet.covered.rows};
        sheet.bands.push_back(
            std::make_unique<WatchedBlock>(document_, Block{.first = first, .rows = height, .columns = used.columns}));
    }
}

} // namespace pyforcalc::calc
