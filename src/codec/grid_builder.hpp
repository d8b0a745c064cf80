#pragma once

#include "codec/grid.hpp"

#include <vector>

namespace pyforcalc::codec {

// Takes a grid's cells once, in row order, and works out kinds and distinct strings on the way.
class GridBuilder {
public:
    explicit GridBuilder(Shape shape); // throws WireError if no grid can have this shape

    void add(const Cell& cell);
    void add_blank() { push(blank_mark()); }
    void add_text(std::u16string_view text);
    void add_number(double number) {
        surveys_[column_].note(CellType::number, number);
        push(std::isnan(number) ? plain_nan() : number);
    }

    // Throws WireError unless every cell of the shape was added, and no more.
    Grid finish() &&;

private:
    void push(double value) {
        parts_.values.push_back(value);
        column_ = column_ + 1 < surveys_.size() ? column_ + 1 : 0;
    }
    std::uint32_t intern(std::u16string_view text);
    void grow_slots();
    void assign_cell_kinds();

    struct Slot {
        std::uint32_t hash = 0;
        std::uint32_t string_after = 0; // the string's number plus one; 0 if free
    };

    GridParts parts_;
    std::vector<ColumnSurvey> surveys_;
    std::vector<CellType> types_; // only as far as the last number that isn't plain
    std::vector<Slot> slots_;     // open addressing: a node per string would cost more than Calc's hand-over
    std::size_t column_ = 0;
};

} // namespace pyforcalc::codec
