#include "formula/foreign_names.hpp"
#include "formula/formula_display.hpp"
#include "formula/notation.hpp"
#include "formula/spelling.hpp"

#include <gtest/gtest.h>

namespace pyforcalc::formula {
namespace {

std::string spelled(std::u16string_view formula) {
    return ascii(spell_for_calc(formula, [](std::u16string_view name) {
                     return name == u"Data" || name == u"Q1" || name == u"2024" || name == u"v1.2b";
                 }).text);
}

TEST(Spelling, TurnsExcelsSyntaxIntoCalcs) {
    EXPECT_EQ(spelled(u" =SUM(Data!A1:B2,'a b'!A:A,A1:B2!B1)"), "=SUM($'Data'.A1:B2;$'a b'.A:A;A1:B2!B1)");
    EXPECT_EQ(spelled(u"=Q1!A1+2024!$A$1+v1.2b!A1+$Data!A1"), "=$'Q1'.A1+$'2024'.$A$1+$'v1.2b'.A1+$'Data'.A1");
    EXPECT_EQ(spelled(u"=SUM(Data!A1:Q1!B2)"), "=SUM($'Data'.A1:$'Q1'.B2)");
    EXPECT_EQ(spelled(u"=IF(true,{1,\"a,\";2,3},#N/A)&FALSE()"), "=IF(true();{1;\"a,\"|2;3};NA())&FALSE()");
    EXPECT_EQ(spelled(u"=$'a b'.A1:$Data.B2"), "=$'a b'.A1:$Data.B2");
}

TEST(Spelling, NoticesAnotherFileWhereverItIsNamed) {
    for (const auto* formula : {u"='f'#$S.A1", u"=$'f'#$S.A1", u"=A1:'f'#S.B2", u"=S.'f'#S.A1"}) {
        EXPECT_TRUE(spell_for_calc(formula, [](std::u16string_view) { return false; }).names_other_file);
    }
}

TEST(Spelling, RefusesWhatCalcWouldCutOrComplete) {
    for (const auto* formula : {u"=(1", u"=1)", u"=\"a", u"='a", u"={1", u"{=1}", u"=[a]b!A1", u"=#REF!", u"=1\x01"}) {
        EXPECT_THROW(spelled(formula), std::invalid_argument) << ascii(formula);
    }
}

TEST(ForeignNames, AreReplacedOutsideQuotes) {
    constexpr std::u16string_view formula = u"=py (\"PY(\";PY.RANGE('py('.A1))";
    const auto calls = foreign_calls(formula);
    EXPECT_EQ(with_own_names(formula, calls), api(u"=@PY (\"PY(\";@RANGE('py('.A1))"));
    EXPECT_TRUE(is_whole_formula(formula, calls.at(0)) && !is_whole_formula(formula, calls.at(1)));
    EXPECT_TRUE(calls_other_python(u"{=1+org.other.python (1)}"));
    EXPECT_FALSE(calls_other_python(api(u"=@PY(\"PY(\")&COPY(1)&py")));
}

TEST(FormulaDisplay, ShowsWhatWasTyped) {
    EXPECT_EQ(as_written(api(u"=IF(@PY(\"@PY(\";@RANGE(A1)   )>=\"\";@TEXTS();@NUMBERS())")),
              api(u"=PY(\"@PY(\";PY.RANGE(A1))"));
}

} // namespace
} // namespace pyforcalc::formula
