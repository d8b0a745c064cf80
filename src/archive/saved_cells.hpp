#pragma once

// The values that a spreadsheet file holds for some of its cells, whatever Calc has made of them since.

#include "archive/zip.hpp"
#include "codec/grid.hpp"
#include "formula/address.hpp"

#include <variant>

namespace pyforcalc::archive {

// One grid for each block, by its first cell. Dates and logicals are numbers, and empty text is blank.
using SavedGrids = std::map<formula::Position, codec::Grid>;

// The blocks must not overlap. Both throw BadFile.
SavedGrids saved_in_xlsx(const ZipReader& zip, const std::vector<formula::Block>& blocks);
// `content` hands over content.xml, or all of a flat file. `null_date` counts days from 1970.
SavedGrids saved_in_ods(const std::function<void(const TakeBytes&)>& content, const std::vector<formula::Block>& blocks,
                        std::int32_t null_date);

// What the two readers fill.
class WantedCells {
public:
    using Value = std::variant<std::monostate, double, codec::CellError, std::u16string>;

    explicit WantedCells(const std::vector<formula::Block>& blocks);

    [[nodiscard]] bool has_any_on(std::int32_t sheet) const;
    // Each wanted cell of the block. They stay where they are until `finish`.
    std::vector<Value*> within(const formula::Block& block);
    // Counts text that is about to be kept, and throws once there is too much.
    void count_text(std::size_t length);
    SavedGrids finish() &&;

    // A name in another language is #N/A.
    static codec::CellError error_named(std::string_view text);
    static Value number_in(std::string_view text);

private:
    struct Area {
        formula::Block block;
        std::vector<Value> values;
    };

    std::vector<Area> areas_;
    // For each sheet and column, the areas in it by their last row.
    std::map<std::pair<std::int32_t, std::int32_t>, std::map<std::int32_t, std::size_t>> columns_;
    std::size_t text_length_ = 0;
};

} // namespace pyforcalc::archive
