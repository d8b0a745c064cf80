#include "engine/plan.hpp"

#include "codec/grid_builder.hpp"
#include "formula/notation.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace pyforcalc::engine {
namespace {

PyCell plain_call() {
    return PyCell(PyFormula::of({.block = {}, .text = formula::api(u"=@PY(\"x\")")}));
}

Answer answer_with(codec::Result result) {
    return {1, 1, {}, std::make_shared<const kernel::Outcome>(kernel::Outcome{.result = std::move(result)})};
}

TEST(Plan, SplitsACallOnlyIfItGivesTextAndNumbers) {
    const auto is_split = [](const codec::Cell& second) {
        codec::GridBuilder column({.rows = 2, .columns = 1});
        column.add(codec::Cell::of_number(1));
        column.add(second);
        const auto wanted = wanted_formula(plain_call(), answer_with(std::move(column).finish()).demand, {});
        return FormulaText::parse(wanted.text).calls.back().is_split;
    };
    EXPECT_TRUE(is_split(codec::Cell::of_text(u"a")));
    EXPECT_FALSE(is_split(codec::Cell::of_number(2)));
}

TEST(Plan, PlacesEachPictureOnce) {
    auto cell = plain_call();
    const auto places = [&](const Answer& answer) {
        return std::ranges::any_of(plan(cell, answer, {}).edits,
                                   [](const Edit& edit) { return std::holds_alternative<PlacePicture>(edit); });
    };
    const auto first = answer_with(codec::Image{.width = 1, .height = 1, .bytes = "first"});
    EXPECT_TRUE(places(first));
    cell.picture = first.outcome;
    EXPECT_FALSE(places(first));
    EXPECT_TRUE(places(answer_with(codec::Image{.width = 1, .height = 1, .bytes = "second"})));
}

} // namespace
} // namespace pyforcalc::engine
