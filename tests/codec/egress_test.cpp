#include "codec/egress.hpp"
#include "codec/samples.hpp"

#include <gmock/gmock.h>

namespace pyforcalc::codec::samples {
namespace {

std::vector<std::vector<Cell>> shown_rows(const Result& result) {
    const auto shape = shown_shape(result);
    std::vector<std::vector<Cell>> rows(shape.rows, std::vector<Cell>(shape.columns, text(u"unvisited")));
    for_each_shown(result, [&](auto row, auto column, const Cell& cell) { rows.at(row).at(column) = cell; });
    return rows;
}

using Rows = std::vector<std::vector<Cell>>;

TEST(Egress, NanAndInfinityAreNumErrorsAndBlankStaysBlank) {
    const auto num = Cell::of_error(CellError::num);
    const Result result = grid_of({{number(plain_nan()), number(-HUGE_VAL), Cell{}, number(-0.0)}});
    EXPECT_EQ(shown_rows(result), (Rows{{num, num, Cell{}, number(-0.0)}}));
}

TEST(Egress, LabelsAreTheFirstRow) {
    const Result result =
        DataFrame{.labels = grid_of({{text(u"a"), number(2024)}}), .body = grid_of({{number(1), text(u"x")}})};
    EXPECT_EQ(shown_rows(result), (Rows{{text(u"a"), number(2024)}, {number(1), text(u"x")}}));
}

TEST(Egress, AnEmptyResultIsOneBlankAndAFailureIsAValueError) {
    EXPECT_EQ(shown_rows(GridBuilder({.rows = 0, .columns = 3}).finish()), (Rows{{Cell{}}}));
    EXPECT_EQ(shown_rows(Failure{.message = "no"}), (Rows{{Cell::of_error(CellError::value)}}));
}

TEST(Messages, TheDocumentedReplyIs42) {
    constexpr std::array<std::uint32_t, 12> payload{1, 0, 0, 0, 1, 2, 1, 1, 1, 0, 0, 0x40450000};
    const auto reply = unpack_reply(std::as_bytes(std::span(payload)));
    EXPECT_EQ(reply.call_id, 1U);
    EXPECT_EQ(shown_rows(reply.result), (Rows{{number(42)}}));
}

} // namespace
} // namespace pyforcalc::codec::samples
