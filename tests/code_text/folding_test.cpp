#include "code_text/folding.hpp"

#include <gtest/gtest.h>

namespace pyforcalc::code_text {
namespace {

TEST(Folding, LeavesWhatFits) {
    EXPECT_EQ(folded_to(9, u"if a:\n\n    f(a)\n"), u"if a:\n\n    f(a)\n");
    EXPECT_EQ(folded_to(0, u""), u"");
}

TEST(Folding, NeedsABackslashOnlyOutsideBrackets) {
    EXPECT_EQ(folded_to(22, u"    total(first, second, third)"), u"    total(first,\n      second, third)");
    EXPECT_EQ(folded_to(22, u"sales.groupby('a b').units.sum()"), u"sales.groupby('a b') \\\n  .units.sum()");
    EXPECT_EQ(folded_to(8, u"[\none + another]"), u"[\none +\n  another]");
}

TEST(Folding, KeepsStringsNumbersAndCommentsWhole) {
    for (const auto* code :
         {u"'one, two. (three)'", u"'''\none, two three\n'''", u"1234.5678e-10", u"x  # a long comment"}) {
        EXPECT_EQ(folded_to(5, code), code);
    }
}

} // namespace
} // namespace pyforcalc::code_text
