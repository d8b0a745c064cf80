// A misused function says so itself, before it reads out of bounds or misuses another.

#include "codec/egress.hpp"
#include "codec/frame.hpp"
#include "codec/grid_builder.hpp"
#include "contract/contract.hpp"

#include <gmock/gmock.h>

namespace pyforcalc::codec {
namespace {

auto misses_precondition_of(const std::string& function) {
    return testing::ThrowsMessage<contract::Violation>(
        testing::AllOf(testing::HasSubstr("precondition"), testing::HasSubstr("::" + function + "(")));
}

TEST(Precondition, AnEnvelopeStartsAtAMultipleOfEight) {
    Writer writer;
    writer.number<std::uint32_t>(0);
    const DataFrame frame{Grid::of_one({}), Grid::of_one({})};
    EXPECT_THAT([&] { pack_handle(writer, {}); }, misses_precondition_of("pack_handle"));
    EXPECT_THAT([&] { pack_calc_range(writer, {}, {}); }, misses_precondition_of("pack_calc_range"));
    EXPECT_THAT([&] { pack_multi_data(writer, {}, {}); }, misses_precondition_of("pack_multi_data"));
    EXPECT_THAT([&] { pack_dataframe(writer, frame, {}); }, misses_precondition_of("pack_dataframe"));
}

TEST(Precondition, ARangeHasTwoDimensions) {
    const CalcRange range{u"", GridBuilder({.rows = 0, .columns = 1, .is_vector = true}).finish()};
    Writer writer;
    EXPECT_THAT([&] { pack_multi_data(writer, {range}, {}); }, misses_precondition_of("pack_multi_data"));
    EXPECT_THAT([&] { pack_call(0, {.code = u"", .arguments = {range}}, {}); }, misses_precondition_of("pack_call"));
    EXPECT_THAT([&] { pack_hold(0, {}, {range}, {}); }, misses_precondition_of("pack_hold"));
}

TEST(Precondition, AShownFrameHasALabelForEachColumn) {
    const Result frame = DataFrame{Grid::of_one({}), GridBuilder({.rows = 0, .columns = 2}).finish()};
    EXPECT_THAT([&] { shown_kind(frame, 0, 1); }, misses_precondition_of("shown_kind"));
    EXPECT_THAT([&] { shown_contents(frame); }, misses_precondition_of("shown_contents"));
}

TEST(Precondition, APatchStaysInsideTheWritersOwnBytes) {
    const std::string borrowed(40'000, 'a');
    Writer writer;
    writer.counted(borrowed);
    EXPECT_THAT([&] { writer.patch(SIZE_MAX, 0); }, misses_precondition_of("patch"));
    EXPECT_THAT([&] { end_frame(writer); }, misses_precondition_of("end_frame"));
}

} // namespace
} // namespace pyforcalc::codec
