#include "archive/saved_cells.hpp"

#include "codec/grid_builder.hpp"

#include <charconv>
#include <cmath>

namespace pyforcalc::archive {

WantedCells::WantedCells(const std::vector<formula::Block>& blocks) {
    constexpr std::int64_t most_cells = 20'000'000;
    std::int64_t cells = 0;
    for (const auto& block : blocks) {
        if ((cells += std::int64_t{block.rows} * block.columns) > most_cells) {
            throw BadFile("its results fill more than " + std::to_string(most_cells) + " cells");
        }
    }
    for (const auto& block : blocks) {
        for (auto column = block.first.column; column <= block.last().column; ++column) {
            columns_[{block.first.sheet, column}][block.last().row] = areas_.size();
        }
        areas_.push_back({block, std::vector<Value>(static_cast<std::size_t>(block.rows) * block.columns)});
    }
}

bool WantedCells::has_any_on(std::int32_t sheet) const {
    const auto next = columns_.lower_bound({sheet, 0});
    return next != columns_.end() && next->first.first == sheet;
}

std::vector<WantedCells::Value*> WantedCells::within(const formula::Block& block) {
    std::vector<Value*> found;
    const auto last = block.last();
    const auto end = columns_.upper_bound({last.sheet, last.column});
    for (auto column = columns_.lower_bound({last.sheet, block.first.column}); column != end; ++column) {
        const auto& stacked = column->second;
        for (auto next = stacked.lower_bound(block.first.row);
             next != stacked.end() && areas_[next->second].block.first.row <= last.row; ++next) {
            auto& [area, values] = areas_[next->second];
            for (auto row = std::max(area.first.row, block.first.row); row <= std::min(next->first, last.row); ++row) {
                const auto row_start = static_cast<std::size_t>(row - area.first.row) * area.columns;
                found.push_back(&values[row_start + (column->first.second - area.first.column)]);
            }
        }
    }
    return found;
}

void WantedCells::count_text(std::size_t length) {
    constexpr std::size_t most_text = std::size_t{256} << 20U;
    if ((text_length_ += length) > most_text) {
        throw BadFile("its results hold more than " + std::to_string(most_text >> 20U) + " MB of text");
    }
}

SavedGrids WantedCells::finish() && {
    SavedGrids grids;
    for (const auto& [block, values] : areas_) {
        codec::GridBuilder grid(
            {.rows = static_cast<std::uint32_t>(block.rows), .columns = static_cast<std::uint32_t>(block.columns)});
        for (const auto& value : values) {
            if (const auto* number = std::get_if<double>(&value)) {
                grid.add_number(*number);
            } else if (const auto* error = std::get_if<codec::CellError>(&value)) {
                grid.add(codec::Cell::of_error(*error));
            } else if (const auto* text = std::get_if<std::u16string>(&value); text != nullptr && !text->empty()) {
                grid.add_text(*text);
            } else {
                grid.add_blank();
            }
        }
        grids.emplace(block.first, std::move(grid).finish());
    }
    return grids;
}

codec::CellError WantedCells::error_named(std::string_view text) {
    using enum codec::CellError;
    for (const auto error : {null, div0, value, ref, name, num}) {
        if (codec::error_name(error) == text) {
            return error;
        }
    }
    return na;
}

WantedCells::Value WantedCells::number_in(std::string_view text) {
    double number = 0;
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool is_whole_text = parsed.ec == std::errc{} && parsed.ptr == text.data() + text.size();
    return is_whole_text && std::isfinite(number) ? Value(number) : Value(codec::CellError::num);
}

} // namespace pyforcalc::archive
