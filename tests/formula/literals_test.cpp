#include "formula/literals.hpp"
#include "formula/notation.hpp"

#include <gtest/gtest.h>

namespace pyforcalc::formula {
namespace {

TEST(Literals, KeepAnyText) {
    for (const auto& text : {std::u16string(), std::u16string(u"a\"\"b\x01_x0041_"), std::u16string(40'000, u'"')}) {
        EXPECT_EQ(literal_of(literal_for(text)), text);
    }
    EXPECT_EQ(literal_of(u" (\"a\" & UNICHAR(10))&\"b\""), u"a\nb");
    for (const auto* other :
         {u"", u"\"a", u"\"a\"&", u"(\"a\"", u"\"a\"&A1", u"UNICHAR(65536)", u"UNICHAR(1.5)", u"1"}) {
        EXPECT_FALSE(literal_of(other)) << ascii(other);
    }
}

TEST(Literals, ReadNumbersButNotNames) {
    EXPECT_EQ(number_of(u" -1.5E+3 "), -1500);
    EXPECT_EQ(number_of(u"+.5"), 0.5);
    for (const auto* other : {u"", u"inf", u"-nan", u"1+1", u"E5", u"1E999", u"\"1\"", u"0x10"}) {
        EXPECT_FALSE(number_of(other)) << ascii(other);
    }
}

TEST(Literals, GiveTheTextThatPicturesAreNamedBy) {
    EXPECT_EQ(strings_in(u"=F(\"a\"\"b\";A1;\"c\")"), u"abc");
    EXPECT_EQ(strings_in(u"=F(\"a\";'x\"y'.A1)"), u"ay'.A1)");
}

} // namespace
} // namespace pyforcalc::formula
