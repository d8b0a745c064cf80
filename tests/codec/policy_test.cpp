#include "codec/policy.hpp"
#include "codec/samples.hpp"
#include "codec/wire_error.hpp"

#include <gmock/gmock.h>

namespace pyforcalc::codec::samples {
namespace {

using testing::ElementsAre;

TEST(CellCount, RefusesShapesThatOverflow) {
    EXPECT_EQ(cell_count(1'048'576, 5), 5'242'880U);
    EXPECT_EQ(cell_count(most_cells, 1), most_cells);
    EXPECT_EQ(cell_count(0, 3), 0U);
    EXPECT_EQ(cell_count(most_cells + 1, 1), std::nullopt);
    EXPECT_EQ(cell_count(65536, 65536), std::nullopt);
    EXPECT_EQ(cell_count(1ULL << 32U, 1ULL << 32U), std::nullopt);
    EXPECT_EQ(cell_count(0, longest_empty_side + 1), std::nullopt);
}

TEST(ChooseEncoding, FollowsModeAndThresholdAndSaysWhy) {
    EXPECT_FALSE(choose_encoding(63, {}).binary);
    EXPECT_TRUE(choose_encoding(64, {}).binary);
    EXPECT_TRUE(choose_encoding(0, binary).binary);
    EXPECT_FALSE(choose_encoding(most_cells, nested).binary);
    EXPECT_EQ(choose_encoding(63, {}).reason, "below the threshold");
    EXPECT_EQ(choose_encoding(63, binary).reason, "the mode is always");
}

TEST(ColumnKinds, ComeFromTheNumbersAlone) {
    const auto date = [](double days) { return Cell::of_number(days, CellType::date); };
    const auto yes = Cell::of_number(1, CellType::logical);
    const auto grid = grid_of({
        {text(u"a"), text(u"b"), number(1), number(0x1p53 + 2), date(1), date(1), yes, yes},
        {Cell{}, number(-0x1p53), number(0.5), Cell{}, date(2), date(2.5), Cell::of_error(CellError::na), number(2)},
    });
    EXPECT_THAT(grid.parts().column_kinds, ElementsAre(Kind::none, Kind::integer, Kind::real, Kind::real, Kind::date,
                                                       Kind::datetime, Kind::logical, Kind::mixed));
    EXPECT_EQ(grid.at(7), yes);
    EXPECT_EQ(grid.at(15), number(2));
}

TEST(NumericGrid, AllowsBlanksAndErrorsButNoText) {
    EXPECT_TRUE(is_numeric(grid_of({{number(1), Cell{}, Cell::of_error(CellError::div0)}})));
    EXPECT_FALSE(is_numeric(grid_of({{number(1), text(u"1")}})));
}

TEST(GridBuilder, RefusesRaggedRows) {
    EXPECT_THROW(grid_of({{number(1), number(2)}, {number(3)}}), WireError);
    EXPECT_THROW(grid_of({{number(1)}, {number(2), number(3)}}), WireError);
    EXPECT_THROW(grid_of({{}, {number(2)}}), WireError);
}

TEST(GridBuilder, KeepsEachStringOnce) {
    std::vector<std::u16string> words;
    words.reserve(3000);
    std::vector<Cell> row;
    for (std::size_t index = 0; index < 3000; ++index) {
        words.emplace_back(1, static_cast<char16_t>(index % 1000));
    }
    std::ranges::transform(words, std::back_inserter(row), text);
    const auto grid = grid_of({row});
    EXPECT_EQ(grid.parts().string_ends.size(), 1000U);
    EXPECT_EQ(grid.at(2999), text(words.back()));
}

TEST(GridBuilder, ANumberNeverBecomesAMark) {
    const auto grid = grid_of({{number(blank_mark()), number(error_mark(CellError::na))}});
    EXPECT_EQ(grid, grid_of({{number(plain_nan()), number(plain_nan())}}));
}

} // namespace
} // namespace pyforcalc::codec::samples
