#include "formula/argument_text.hpp"
#include "formula/formula_text.hpp"
#include "formula/notation.hpp"

#include <gtest/gtest.h>

namespace pyforcalc::formula {
namespace {

using Texts = std::vector<std::u16string>;

FormulaText parsed(std::u16string_view formula) {
    return FormulaText::parse(api(formula));
}

void expect_flag(bool FormulaText::* flag, bool expected, const Texts& formulas) {
    for (const auto& formula : formulas) {
        EXPECT_EQ(parsed(formula).*flag, expected) << ascii(formula);
    }
}

Texts calls_with(Texts arguments) {
    for (auto& argument : arguments) {
        argument.insert(0, u"=@PY(\"x\";").append(u")");
    }
    return arguments;
}

TEST(FormulaText, FindsCallsOutsideQuotesOnly) {
    expect_flag(&FormulaText::calls_us, true, {u"=@ERROR(A1)", u"=1+org.pyforcalc.AddIn.py (A1", u"@RANGE(A1)"});
    expect_flag(&FormulaText::calls_us, false, {u"=\"@PY(1)\"", u"='@PY('.A1", u"=X.@PY(1)", u"=PY(1)", u""});
    const auto text = parsed(u"=SUM(@PY( \"a;\" ;@OBJECT(A1)))");
    ASSERT_EQ(text.calls.size(), 2U);
    EXPECT_TRUE(text.calls[0].gives_handle && text.makes_handles && text.calls[1].text_is_moot);
    EXPECT_EQ(text.calls[1].code_argument, u"\"a;\"");
}

TEST(FormulaText, KnowsAFormulaThatIsOneCall) {
    expect_flag(&FormulaText::is_one_call, true, {u"=@PY(A1)", u"@PYTHON(A1)", u"=+( @PY(A1;@PY(A2)) )"});
    expect_flag(&FormulaText::is_one_call, false, {u"=@PY(A1)+1", u"=@OBJECT(A1)", u"=SUM(@PY(A1))", u"=@PY(A1"});
}

TEST(FormulaText, RestylesACallAndReadsItBack) {
    auto formula = api(u"=@PY(\"x\";A1:A4)");
    for (const int style : {1, 3, 2, 0}) {
        formula = restyled(formula, FormulaText::parse(formula).calls.back(), style % 2 == 1, style >= 2);
        const auto text = FormulaText::parse(formula);
        EXPECT_TRUE(text.is_one_call && !text.needs_array && !text.calls.back().may_be_skipped);
        EXPECT_EQ(text.has_spill_mark(), style % 2 == 1);
        EXPECT_EQ(text.calls.back().is_split, style >= 2);
    }
    EXPECT_EQ(formula, api(u"=@PY(\"x\";A1:A4)"));
}

TEST(FormulaText, ListsNamesAndTypedRanges) {
    const auto text = parsed(u"=@PY(\"a\";@RANGE( $'b c'.A1:B2 );Rate*LEN(S.local);@RANGE(table);TRUE;A:A;1E5)");
    EXPECT_EQ(text.names, (Texts{u"Rate", u"local", u"table"}));
    EXPECT_EQ(text.typed_ranges, (Texts{u"$'b c'.A1:B2", u"table"}));
}

TEST(FormulaText, KnowsVolatileFormulas) {
    const Texts alone =
        calls_with({u"NOW()", u"1+RAND()*2;\"a\"", u"COM.SUN.STAR.SHEET.ADDIN.ANALYSIS.GETRANDBETWEEN(1;6)"});
    const Texts others =
        calls_with({u"TODAY()", u"NOW();A1", u"RAND()*rate", u"NOW();INDIRECT(\"A1\")", u"@PY(\"1\";NOW())"});
    expect_flag(&FormulaText::is_volatile, true, alone);
    expect_flag(&FormulaText::is_volatile, true, others);
    expect_flag(&FormulaText::is_volatile, false, {u"=@PY(\"NOW()\")", u"='NOW()'.A1", u"=SNOW()"});
    expect_flag(&FormulaText::is_volatile_by_itself, true, alone);
    expect_flag(&FormulaText::is_volatile_by_itself, false, others);
    expect_flag(&FormulaText::is_volatile_by_itself, false,
                {u"=@PY(\"\"&NOW())", u"=@PY(\"1\")+NOW()", u"=@PY(\"1\")"});
}

TEST(FormulaText, KnowsArgumentsThatNeedAnArrayFormula) {
    expect_flag(&FormulaText::needs_array, true,
                calls_with({u"A1:A4*2", u"IF(A1:A4>1;1;0)", u"LEN(A1:A4)", u"SUM(A1:A4*2)", u"-(A:A)", u"LEN({1;2})",
                            u"rate", u"SUM(rate)", u"OFFSET(A1;0;0;4)*2", u"MATCH(A1:A2;B1:B9;0)", u"A1:INDEX(A:A;4)&1",
                            u"LEN(@PY(\"y\"))", u"A1:A4*2;1"}));
    expect_flag(&FormulaText::needs_array, false,
                calls_with({u"A1*2", u"A1:A4;B1+1", u"$S.A1:A4", u"(A1:A4)", u"{1;-2|3;4}", u"SUM(A1:A4)*2",
                            u"@RANGE(A1:A4)", u"VLOOKUP(A1;B1:C9;2;0)", u"@PY(\"y\";A1:A4)", u"\"A1:A4*2\""}));
    expect_flag(&FormulaText::needs_array, false, {u"=@PY(code;A1)", u"=@PY(A1:A3)", u"=1+@PY(\"x\";A1:A4*2)"});
}

TEST(FormulaText, KnowsCallsThatCalcMaySkip) {
    for (const auto* formula : {u"=IF(A1;@PY(A2))", u"=IFERROR(1;SUM(1;(@PY(A2))))", u"=CHOOSE(1;2;IF(@PY(A2);1))"}) {
        EXPECT_TRUE(parsed(formula).calls.at(0).may_be_skipped) << ascii(formula);
    }
    for (const auto* formula :
         {u"=IF(@PY(A2);1)", u"=SUM(1;@PY(A2))", u"=IF(1;2)+@PY(A2)", u"=IFNA({1;2}+@PY(A2);0)"}) {
        EXPECT_FALSE(parsed(formula).calls.at(0).may_be_skipped) << ascii(formula);
    }
}

TEST(FormulaText, WritesWhatIsLeftOfAReferenceAsAPlainError) {
    for (const std::u16string lost : {u"#REF!3:#REF!8", u"Data.A#REF!:B#REF!", u"$#REF!.A1:B2", u"$#REF!.A:B",
                                      u"$'My data'.$#REF!$1:$#REF!$1048576", u"#REF!"}) {
        const auto first = u"=F(\"#REF!3\";A1:B2;" + lost;
        const auto second = u")+" + lost;
        EXPECT_EQ(with_plain_ref_errors(std::u16string(first).append(second).append(u":G(1)")),
                  u"=F(\"#REF!3\";A1:B2;#REF!)+#REF!:G(1)");
    }
}

TEST(ArgumentText, SplitsAtTheCallsOwnSemicolons) {
    const auto formula = api(u"=@PY(\";\"; {1;2} ;;SUM(1;';)'.A1))");
    EXPECT_EQ(arguments_of(formula, FormulaText::parse(formula).calls.at(0)),
              (std::vector<std::u16string_view>{u"\";\"", u"{1;2}", u"", u"SUM(1;';)'.A1)"}));
}

TEST(ArgumentText, AddsAndRemovesTyping) {
    EXPECT_EQ(with_typing(u" A1:B2", true), api(u"@RANGE(A1:B2)"));
    EXPECT_EQ(with_typing(api(u" @RANGE(A1:B2) "), false), u"A1:B2");
    EXPECT_FALSE(inside_typed(api(u"@RANGE(A1)&@RANGE(A2)")));
    EXPECT_FALSE(inside_typed(api(u"@RANGE(")));
}

} // namespace
} // namespace pyforcalc::formula
