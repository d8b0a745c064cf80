#include "codec/envelopes.hpp"
#include "codec/frame.hpp"
#include "codec/samples.hpp"

#include <gmock/gmock.h>

namespace pyforcalc::codec::samples {
namespace {

// One kind of damage: a byte of a good envelope set to another value.
struct Corruption {
    const char* name;
    Bytes good;
    std::function<void(Reader&)> unpack;
    std::size_t offset;
    std::uint8_t value;
    const char* complaint;
};

std::vector<Corruption> corruptions() {
    const auto grid = grid_of({{text(u"ab"), text(u"c")}});
    // Head 0, kinds 24, values 32, text indexes 48, string numbers 56, offsets 64, text 72.
    const auto split = packed(pack_split_grid, grid);
    const auto list = packed(pack_nested_grid, grid_of({{number(1), text(u"c")}}));
    const auto mixed = packed(pack_split_grid, grid_of({{number(1)}, {Cell::of_number(1, CellType::date)}}));
    const auto empty = GridBuilder({.rows = 0, .columns = 2}).finish();
    const auto frame = packed(pack_dataframe, DataFrame{.labels = grid, .body = empty}, nested);
    const auto range = packed(pack_calc_range, CalcRange{.address = {}, .grid = Grid::of_one({})}, nested);
    const auto image = packed(pack_image, Image{.width = 1, .height = 1, .bytes = "\x89PNG\r\n\x1a\n"});
    const auto header = begin_frame(FrameType::reply).joined();
    const auto unpack_header = [](Reader& reader) { unpack_frame_header(reader.array<Bytes>(frame_header_size)); };
    return {
        {"UnknownTag", split, unpack_grid, 0, 99, "expected the tag of a split_grid, found 99"},
        {"ThreeDimensions", split, unpack_grid, 4, 3, "expected 1 or 2 dimensions, found 3"},
        {"VectorOfTwoColumns", split, unpack_grid, 4, 1, "one column in a 1-D grid"},
        {"ShapeOverflows", split, unpack_grid, 11, 0xFF, "at most 2147483647 cells"},
        {"BufferShorterThanShape", split, unpack_grid, 10, 1, "more bytes"},
        {"UnknownColumnKind", split, unpack_grid, 24, 9, "a column kind up to 8"},
        {"DirtyPadding", split, unpack_grid, 31, 1, "zero padding"},
        {"RepeatedTextIndex", split, unpack_grid, 52, 0, "a text index above 0"},
        {"TextIndexOutsideGrid", split, unpack_grid, 52, 2, "inside the grid"},
        {"StringNumberOutsideTable", split, unpack_grid, 60, 2, "inside the table"},
        {"FallingOffsets", split, unpack_grid, 64, 4, "never fall"},
        {"TextPastTheEnd", split, unpack_grid, 71, 1, "more bytes"},
        {"MixedAsCellKind", mixed, unpack_grid, 48, 8, "a cell kind up to 7"},
        {"UnknownNestedKind", list, unpack_grid, 16, 10, "a cell kind up to 7, or 9"},
        {"LengthOnANumber", list, unpack_grid, 20, 1, "a zero field"},
        {"VectorAsRange", range, unpack_calc_range, 20, 1, "2 dimensions"},
        {"HugeAddress", range, unpack_calc_range, 15, 0xFF, "more bytes"},
        {"TooFewLabels", frame, unpack_dataframe, frame.size() - 4, 3, "a label for each of 3 columns"},
        {"UnknownImageFormat", image, unpack_image, 4, 3, "image format"},
        {"ImageWithoutWidth", image, unpack_image, 8, 0, "an image side"},
        {"NotAPng", image, unpack_image, 24, 'G', "an image of the format named"},
        {"WrongMagic", header, unpack_header, 0, 'X', "starts with PYFC"},
        {"LaterVersion", header, unpack_header, 4, 2, "wire version 1, found 2"},
        {"UnknownFrameType", header, unpack_header, 6, 99, "a known frame type"},
    };
}

class Damage : public testing::TestWithParam<Corruption> {};

TEST_P(Damage, IsRefusedByName) {
    auto bytes = GetParam().good;
    const auto unpack = [&] {
        Reader reader(bytes);
        GetParam().unpack(reader);
    };
    unpack();
    bytes.at(GetParam().offset) = std::byte{GetParam().value};
    EXPECT_THAT(unpack, testing::ThrowsMessage<WireError>(testing::HasSubstr(GetParam().complaint)));
}

INSTANTIATE_TEST_SUITE_P(Wire, Damage, testing::ValuesIn(corruptions()),
                         [](const auto& instance) { return instance.param.name; });

} // namespace
} // namespace pyforcalc::codec::samples
