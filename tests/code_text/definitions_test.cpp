#include "code_text/definitions.hpp"

#include <gtest/gtest.h>

namespace pyforcalc::code_text {
namespace {

using Definitions = std::vector<Definition>;

TEST(Definitions, HaveTheirSignaturesOnOneLine) {
    EXPECT_EQ(
        definitions_in(u"def gross(\r\n    net: float,  # before tax: (\r\n    sep='):  ', by={1: 2},\r\n"
                       u") -> dict[str, int]:\r\n    pass\r\nasync def größe (x=(1,)): return x"),
        (Definitions{{u"gross", u"(net: float, sep='):  ', by={1: 2}) -> dict[str, int]"}, {u"größe", u"(x=(1,))"}}));
}

TEST(Definitions, AreForFormulasIfTheyAreMarked) {
    EXPECT_EQ(definitions_in(u"@pyforcalc.function()\n@cache\ndef a(): 1\ndef b(): 1\n@functions\ndef c(): 1\n"
                             u"@pyforcalc.function # note\n\ndef d(): 1"),
              (Definitions{{u"a", u"()", true}, {u"b", u"()"}, {u"c", u"()"}, {u"d", u"()", true}}));
}

TEST(Definitions, OfScriptsHaveTheFirstLineOfTheirDocstring) {
    EXPECT_EQ(definitions_in(
                  u"@pyforcalc.script\r\ndef a(book: 'Book'):  # why\r\n    r'''\r\n    Sums up.\r\n\r\n    More.'''\n"
                  u"@script()\ndef b(): x = 'no'\ndef c(): 'Plain.'\n@script\ndef d(): ''"),
              (Definitions{{u"a", u"(book: 'Book')", false, true, u"Sums up."},
                           {u"b", u"()", false, true},
                           {u"c", u"()"},
                           {u"d", u"()", false, true}}));
}

TEST(Definitions, LeaveOutWhatOtherCodeCannotCall) {
    EXPECT_EQ(definitions_in(u"def f(old): 1\n'''\ndef quoted(): 1\n'''\nclass A:\n    def method(self): 1\n"
                             u"# def comment(): 1\ndef f(new): 1\ndef no_colon()\ndef \ndef open(a,"),
              (Definitions{{u"f", u"(new)"}}));
}

} // namespace
} // namespace pyforcalc::code_text
