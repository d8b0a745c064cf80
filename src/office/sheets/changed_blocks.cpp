#include "office/sheets/changed_blocks.hpp"

#include "office/listeners.hpp"

#include <com/sun/star/util/XModifyBroadcaster.hpp>

#include <algorithm>
#include <bit>

namespace pyforcalc::calc {

class ChangedBlocks::Band {
public:
    Band(const Document& document, const Block& block)
        : block_(block), cells_(as<css::util::XModifyBroadcaster>(document.range(block))),
          listener_(on_modified([changed = changed_] { *changed = true; })) {
        cells_->addModifyListener(listener_);
    }
    Band(const Band&) = delete;
    Band& operator=(const Band&) = delete;
    Band(Band&&) = delete;
    Band& operator=(Band&&) = delete;
    ~Band() {
        contain([&] { cells_->removeModifyListener(listener_); });
    }

    [[nodiscard]] const Block& block() const { return block_; }
    [[nodiscard]] bool has_moved() const { return block_of_cells(cells_) != block_; }
    bool take_change(bool stays_changed) { return std::exchange(*changed_, *changed_ && stays_changed); }

private:
    Block block_;
    std::shared_ptr<bool> changed_ = std::make_shared<bool>(true);
    Reference<css::util::XModifyBroadcaster> cells_;
    Reference<css::util::XModifyListener> listener_;
};

struct ChangedBlocks::Sheet {
    Block covered{.first = {}, .rows = 0, .columns = 0};
    std::vector<std::unique_ptr<Band>> bands;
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
            std::ranges::any_of(sheet.bands, &Band::has_moved)) {
            divide(sheet, used);
        }
        for (const auto& band : sheet.bands) {
            if (band->take_change(is_manual)) {
                changed.push_back(band->block());
            }
        }
    }
    return changed;
}

// The last band is whole, so that rows added at the end seldom call for new bands.
void ChangedBlocks::divide(Sheet& sheet, const Block& used) {
    constexpr std::int32_t most_bands = 64;
    const auto height = static_cast<std::int32_t>(std::bit_ceil(static_cast<unsigned>(used.rows / most_bands) | 256U));
    sheet = {.covered = {.first = used.first, .rows = 0, .columns = used.columns}, .bands = {}};
    for (; sheet.covered.rows < used.rows; sheet.covered.rows += height) {
        const Position first{.sheet = used.first.sheet, .row = sheet.covered.rows};
        sheet.bands.push_back(
            std::make_unique<Band>(document_, Block{.first = first, .rows = height, .columns = used.columns}));
    }
}

} // namespace pyforcalc::calc
