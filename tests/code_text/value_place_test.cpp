#include "code_text/value_place.hpp"
#include "codec/utf.hpp"

#include <gtest/gtest.h>

namespace pyforcalc::code_text {
namespace {

// The code with V where a value would go, given | for the caret.
std::string with_value(std::string_view marked) {
    auto code = codec::utf16_of(marked);
    const auto caret = code.find(u'|');
    code.erase(caret, 1);
    const auto place = place_for_value(Source(code), Span::at(caret));
    return place ? codec::utf8_of(code.replace(place->begin, place->size(), u"V")) : "nowhere";
}

TEST(ValuePlace, IsWhereTheCodeLacksAValue) {
    for (std::string marked : {"|", "x = |", "f(1, |)", "|.sum()", "# note\n  |\nx", "for x in |:", "[| for x in y]",
                               "x = |  # note", "'a' + |"}) {
        const auto found = with_value(marked);
        EXPECT_EQ(found, marked.replace(marked.find('|'), 1, "V"));
    }
}

TEST(ValuePlace, TakesInACallThatWasBegun) {
    for (const auto* marked : {"1 + xl(|", "1 + xl(|)", "1 + xl(\"|", "1 + xl('|')"}) {
        EXPECT_EQ(with_value(marked), "1 + V") << marked;
    }
    EXPECT_EQ(with_value("my_xl(|)"), "my_xl(V)");
}

TEST(ValuePlace, IsNeverInTextOrBesideAValue) {
    for (const auto* marked : {"|x = 1", "x|", "x |", "f()|", "x.|", "1 + |2", "'a, |'", "# see: |", "'''\n|\n'''",
                               "xl(|'A1')", "xl('|A1')", "begin |", "|  if x:"}) {
        EXPECT_EQ(with_value(marked), "nowhere") << marked;
    }
    EXPECT_FALSE(place_for_value(Source(u"a\nb"), {.begin = 0, .end = 3}));
}

} // namespace
} // namespace pyforcalc::code_text
