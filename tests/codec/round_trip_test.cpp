#include "codec/detectors.hpp"
#include "codec/envelopes.hpp"
#include "codec/samples.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace pyforcalc::codec::samples {
namespace {

template <typename Number>
Number below(Number end) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<Number>(0, end));
}

// By bit pattern: the usual generator gives no NaN, infinity, subnormal or -0.
double any_double() {
    const auto bits = *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>());
    return std::array{std::bit_cast<double>(bits), std::bit_cast<double>(bits | plain_nan_bits), -0.0, HUGE_VAL,
                      static_cast<double>(bits % 100)}
        .at(below(5U));
}

Cell any_cell() {
    constexpr std::array<std::u16string_view, 5> texts{u"", u"abc", u"日本😀", {u"a\0b", 3}, u"\xD800"};
    const auto type = static_cast<CellType>(below(8));
    switch (type) {
    case CellType::blank:
        return {};
    case CellType::error:
        return Cell::of_error(static_cast<CellError>(below(7) + 1));
    case CellType::text:
        return text(texts.at(below(texts.size())));
    case CellType::logical:
        return Cell::of_number(below(2), type);
    default:
        const double value = any_double();
        return std::isnan(value) ? number(plain_nan()) : Cell::of_number(value, type);
    }
}

Grid any_grid(std::uint32_t rows, std::uint32_t columns) {
    GridBuilder builder({.rows = rows, .columns = columns});
    std::vector<Cell> cells(std::size_t{rows} * columns);
    for (auto& cell : cells) {
        builder.add(cell = any_cell());
    }
    auto grid = std::move(builder).finish();
    for (std::size_t index = 0; index < cells.size(); ++index) {
        RC_ASSERT(grid.at(index) == cells[index]);
    }
    return grid;
}

template <typename Value, typename Pack, typename Unpack>
void assert_round_trip(const Value& value, Pack pack, Unpack unpack) {
    for (const auto policy : {binary, nested}) {
        const auto bytes = packed(pack, value, policy);
        Reader reader(bytes);
        const auto copy = unpack(reader);
        RC_ASSERT(reader.remaining() == 0U);
        RC_ASSERT(copy == value);
        RC_ASSERT(packed(pack, copy, policy) == bytes);
    }
}

RC_GTEST_PROP(RoundTripProperty, EveryEnvelopeKeepsItsCellsInBothEncodings, ()) {
    const auto grid = any_grid(below(5U), below(5U));
    const CalcRange range{.address = u"Sheet1.A1", .grid = grid};
    assert_round_trip(grid, pack_grid, unpack_grid);
    assert_round_trip(range, pack_calc_range, unpack_calc_range);
    MultiData arguments(below(3U), range);
    arguments.insert(arguments.begin(), below(3U), HandleId{.high = below(UINT64_MAX), .low = below(UINT64_MAX)});
    assert_round_trip(arguments, pack_multi_data, unpack_multi_data);
    assert_round_trip(DataFrame{.labels = any_grid(1, grid.shape().columns), .body = grid}, pack_dataframe,
                      unpack_dataframe);
}

RC_GTEST_PROP(RoundTripProperty, AChangedByteIsRefusedOrGivesAReadableGrid, ()) {
    auto bytes = packed(pack_grid, any_grid(below(4U), below(4U)), below(2) == 0 ? binary : nested);
    bytes[below(bytes.size())] = static_cast<std::byte>(below(256));
    if (is_split_grid(bytes) || is_nested_grid(bytes)) {
        Reader reader(bytes);
        const auto grid = unpack_grid(reader);
        std::size_t visited = 0;
        grid.for_each([&](auto, auto, const Cell& cell) { RC_ASSERT(cell == grid.at(visited++)); });
        RC_ASSERT(visited == grid.shape().cells());
    }
}

TEST(RoundTrip, ALargeBufferIsBorrowedAndArrivesWhole) {
    GridBuilder builder({.rows = 10'001, .columns = 1, .is_vector = true});
    for (int row = 0; row < 10'001; ++row) {
        builder.add(row % 2 == 0 ? text(u"x") : number(row));
    }
    const auto grid = std::move(builder).finish();
    Writer writer;
    pack_split_grid(writer, grid);
    bool borrowed = false;
    writer.for_each_piece(
        [&](ByteView piece) { borrowed |= piece.data() == std::as_bytes(std::span(grid.parts().values)).data(); });
    EXPECT_TRUE(borrowed);
    const auto bytes = writer.joined();
    Reader reader(bytes);
    EXPECT_EQ(unpack_split_grid(reader), grid);
}

TEST(RoundTrip, AKindPerCellHoldsInEveryColumn) {
    auto parts = grid_of({{number(1), number(2)}, {Cell::of_number(3, CellType::date), number(4)}}).parts();
    parts.cell_kinds.at(1) = Kind::time;
    EXPECT_EQ(Grid::verify(parts).at(1), Cell::of_number(2, CellType::time));
}

TEST(Detectors, EachAcceptsItsOwnWholeEnvelopeAlone) {
    const auto grid = grid_of({{text(u"a"), number(1)}});
    const CalcRange range{.address = {}, .grid = grid};
    const std::array detectors{is_nested_grid, is_split_grid, is_calc_range, is_multi_data,
                               is_dataframe,   is_image,      is_handle};
    const std::array envelopes{
        packed(pack_nested_grid, grid),
        packed(pack_split_grid, grid),
        packed(pack_calc_range, range, binary),
        packed(pack_multi_data, MultiData{range, range}, nested),
        packed(pack_dataframe, DataFrame{.labels = grid, .body = grid}, binary),
        packed(pack_image, Image{.format = ImageFormat::svg, .width = 1, .height = 1, .bytes = "<svg/>"}),
        packed(pack_handle, HandleId{.high = 1, .low = 2}),
    };
    for (std::size_t own = 0; own < envelopes.size(); ++own) {
        auto bytes = envelopes.at(own);
        for (std::size_t other = 0; other < detectors.size(); ++other) {
            EXPECT_EQ(detectors.at(other)(bytes), other == own) << other << " on " << own;
        }
        for (std::size_t size = 0; size < bytes.size(); ++size) {
            EXPECT_FALSE(detectors.at(own)(ByteView(bytes).first(size))) << own << " cut to " << size;
        }
        bytes.resize(bytes.size() + 8);
        EXPECT_FALSE(detectors.at(own)(bytes)) << own << " with bytes to spare";
    }
}

} // namespace
} // namespace pyforcalc::codec::samples
