#pragma once

#include "codec/cell.hpp"
#include "codec/marks.hpp"
#include "codec/policy.hpp"
#include "codec/sizes.hpp"

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace pyforcalc::codec {

struct Shape {
    std::uint32_t rows = 0;
    std::uint32_t columns = 0;
    bool is_vector = false; // 1-D: one column

    [[nodiscard]] std::size_t cells() const { return cells_in<std::size_t>(rows, columns); }
    bool operator==(const Shape&) const = default;
};

// The arrays of a `split_grid`.
struct GridParts {
    Shape shape;
    std::vector<Kind> column_kinds;
    std::vector<double> values;
    std::vector<Kind> cell_kinds; // empty unless a column is mixed
    std::vector<std::uint32_t> text_indexes;
    std::vector<std::uint32_t> text_strings;
    std::vector<std::uint32_t> string_ends;
    std::u16string string_units;

    [[nodiscard]] std::u16string_view string(std::size_t number) const {
        const std::size_t start = number == 0 ? 0 : string_ends[number - 1];
        return std::u16string_view(string_units).substr(start, string_ends[number] - start);
    }
};

// Empty if the parts fit together; else "expected X, found Y".
std::string find_flaw(const GridParts& parts);

// A rectangle of cells in row order. Its parts always fit together, so reading needs no checks.
class Grid {
public:
    Grid() = default;
    // Throws WireError.
    static Grid verify(GridParts parts);
    static Grid of_one(const Cell& cell);

    [[nodiscard]] const GridParts& parts() const { return parts_; }
    [[nodiscard]] Shape shape() const { return parts_.shape; }
    [[nodiscard]] std::size_t size_in_bytes() const;
    [[nodiscard]] Cell at(std::size_t index) const;

    // The kind of a cell that is numeric.
    [[nodiscard]] Kind kind_at(std::size_t index, std::size_t column) const {
        return parts_.cell_kinds.empty() ? parts_.column_kinds[column] : parts_.cell_kinds[index];
    }

    // Calls visit(row, column, cell) in row order.
    template <typename Visit>
    void for_each(Visit visit) const {
        std::size_t index = 0;
        std::size_t next_text = 0;
        for (std::uint32_t row = 0; row < parts_.shape.rows; ++row) {
            for (std::uint32_t column = 0; column < parts_.shape.columns; ++column, ++index) {
                if (next_text < parts_.text_indexes.size() && parts_.text_indexes[next_text] == index) {
                    visit(row, column, Cell::of_text(parts_.string(parts_.text_strings[next_text++])));
                } else {
                    visit(row, column, from_buffer(index, column));
                }
            }
        }
    }

    // The same shape and cells.
    bool operator==(const Grid& other) const;

private:
    friend class GridBuilder;
    explicit Grid(GridParts parts) : parts_(std::move(parts)) {}

    [[nodiscard]] Cell from_buffer(std::size_t index, std::size_t column) const {
        const double value = parts_.values[index];
        if (std::isnan(value)) {
            return cell_of_nan(value);
        }
        const auto type = type_of(kind_at(index, column));
        return Cell::of_number(type == CellType::logical ? static_cast<double>(value != 0) : value, type);
    }

    GridParts parts_;
};

// True if the grid holds no text, so that its buffer is all of it.
bool is_numeric(const Grid& grid);

} // namespace pyforcalc::codec
