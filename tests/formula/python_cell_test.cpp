#include "formula/formula_display.hpp"
#include "formula/function_calls.hpp"
#include "formula/notation.hpp"
#include "formula/python_cell.hpp"

#include <gtest/gtest.h>

namespace pyforcalc::formula {
namespace {

constexpr std::u16string_view stored_cell =
    u"=@CELL(\"xl('%ref1%') + xl('%ref2!%#') * k\";1;\"v1\";@AT(H9);@AT(A3:F$1048576);@AT($Data.D1;\"#\");@AT($H$1;\"j "
    u"k\"))";

std::optional<PythonCell> python_cell_in(std::u16string_view notation) {
    const auto formula = api(notation);
    return PythonCell::of(formula, FormulaText::parse(formula).calls.at(0));
}

std::string shown_with(std::u16string_view address, std::u16string_view text) {
    return ascii(PythonCell{.references = {place_argument(address)}}.with_addresses(text));
}

TEST(PythonCellFormula, IsReadAsTyped) {
    const auto cell = python_cell_in(u"=@CELL(\"a = \"\"x\"\"\"&\"; a\")").value();
    EXPECT_EQ(ascii(cell.code), "a = \"x\"; a");
    EXPECT_TRUE(cell.own_address.empty() && !cell.is_object);
    EXPECT_TRUE(python_cell_in(u"=@CELL(\"1\";TRUE())").value().is_object);
    EXPECT_FALSE(python_cell_in(u"=@CELL(\"1\";0)").value().is_object);
}

TEST(PythonCellFormula, IsReadAsStoredAndWrittenBackTheSame) {
    const auto cell = python_cell_in(stored_cell).value();
    EXPECT_EQ(ascii(cell.own_address), "H9");
    EXPECT_EQ(cell.references.size(), 2U);
    ASSERT_EQ(cell.links.size(), 1U);
    EXPECT_EQ(ascii(cell.links[0].address + u' ' + cell.links[0].names), "$H$1 j k");
    const auto typed = api(u"=@CELL(\"\")");
    EXPECT_EQ(cell.in_place_of(typed, FormulaText::parse(typed).calls.at(0)), api(stored_cell));
}

TEST(PythonCellFormula, IsNoOtherFormOrVersion) {
    for (const auto* formula : {u"=@PY(\"1\")", u"=@CELL(A1)", u"=@CELL(\"1\";A1)", u"=@CELL(\"1\";0;A1)",
                                u"=@CELL(\"1\";0;\"v1\")", u"=@CELL(\"1\";0;\"v2\";@AT(A1))"}) {
        EXPECT_FALSE(python_cell_in(formula)) << ascii(formula);
    }
}

TEST(PythonCellFormula, ShowsTodaysAddressesForItsMarks) {
    const auto cell = python_cell_in(stored_cell).value();
    EXPECT_EQ(ascii(cell.written_code()), "xl('A3:F') + xl('Data!D1#') * k");
    EXPECT_EQ(ascii(cell.with_addresses(u"%ref3% failed")), "H1 failed");
    EXPECT_EQ(shown_with(u"$'My data'.A1", u"xl('%ref1%') xl(\"%ref1!%\")"),
              R"(xl('\'My data\'.A1') xl("'My data'!A1"))");
    EXPECT_EQ(shown_with(u"#REF!3:#REF!8", u"%ref1%"), "#REF!");
}

TEST(PythonCellFormula, LeavesWhatIsNoMarkOfItsOwn) {
    for (const auto* text : {u"%ref2%", u"%ref0%", u"%ref%", u"%ref1", u"%ref1!", u"%ref18446744073709551617%"}) {
        EXPECT_EQ(shown_with(u"A1", text), ascii(text));
    }
}

const KnownNames& names_of_a_workbook() {
    static const KnownNames known{
        .sheets = {u"Data", u"Data.2", u"Bob's data"},
        .own_sheet = u"Data",
        .tables = {u"Sales"},
        .names = {{.name = u"Rates", .is_range = true}, {.name = u"Latest"}, {.name = u"Own", .sheet = u"Data.2"}}};
    return known;
}

TEST(XlReferences, BecomeArguments) {
    const std::vector<std::pair<std::u16string_view, XlReference>> cases{
        {u" $B$2 ", {api(u"@AT($B$2)")}},
        {u"A:F", {api(u"@AT(A:F;\":\")")}},
        {u"A3:F", {api(u"@AT(A3:F$1048576;\":\")")}},
        {u"data!A1:C9", {api(u"@AT($'Data'.A1:C9;\":\")"), true}},
        {u"$Data.A1:Data.C9", {api(u"@AT($'Data'.A1:C9;\":\")")}},
        {u"Data.2.A1", {api(u"@AT($'Data.2'.A1)")}},
        {u"'Bob''s data'!A1", {api(u"@AT($'Bob''s data'.A1)"), true}},
        {u"Bob's data.A1", {api(u"@AT($'Bob''s data'.A1)")}},
        {u"D1#", {api(u"@AT(D1;\"#\")"), false, u"#"}},
        {u"sales", {api(u"@AT(Sales;\"[Sales]\")")}},
        {u"Sales[#All]", {api(u"@AT(Sales;\"[Sales]\")"), false, u"[#All]"}},
        {u"RATES", {api(u"IF(ISREF(Rates);@AT(Rates;\":\");Rates)")}},
        {u"Data!Latest", {api(u"IF(ISREF(Latest);@AT(Latest);Latest)"), true}},
        {u"Data.2.Own", {api(u"IF(ISREF($'Data.2'.Own);@AT($'Data.2'.Own);$'Data.2'.Own)")}},
        {u"Latest", {api(u"IF(ISREF(Latest);@AT(Latest);Latest)")}},
    };
    for (const auto& [text, reference] : cases) {
        EXPECT_EQ(resolve_xl_reference(text, names_of_a_workbook()), reference) << ascii(text);
    }
}

TEST(XlReferences, AreNothingButWhatTheWorkbookHas) {
    for (const auto* text : {u"", u"#", u"Data.", u"Gone!A1", u"Gone.A1", u"Unknown", u"Own", u"A1:", u"A1:B2#",
                             u"A1[x]", u"Sales[x", u"A1+1", u"A1);NOW(", u"Data.A1:Data.2.B2", u"'f'#$Data.A1"}) {
        EXPECT_FALSE(resolve_xl_reference(text, names_of_a_workbook())) << ascii(text);
    }
}

TEST(FunctionCalls, AreWrittenOutAtAnyDepthButNotInText) {
    EXPECT_EQ(with_functions_called(u"=gross(GROSS (A1);\"gross(1)\")+now_()+gross+net(1)", {u"Gross", u"now_"}),
              api(u"=@CALL(\"Gross\";@CALL(\"Gross\";A1);\"gross(1)\")+@CALL(\"now_\")+gross+net(1)"));
}

TEST(FunctionCalls, PassThePlacesOfReferencesOnly) {
    const std::vector<std::pair<std::u16string, std::u16string>> cases{
        {u"$Data.A1", u"@AT($Data.A1)"},
        {u"(A1)", u"@AT((A1))"},
        {u"$Data.A1:$Data.A3", u"@AT($Data.A1:$Data.A3;\":\")"},
        {u"Rates", u"IF(ISREF(Rates);@AT(Rates;\":\");Rates)"},
        {u"Sales[x]", u"@AT(Sales[x])"},
        {u"INDEX(A1:A3;MATCH(1;B:B;0))", u"@AT(INDEX(A1:A3;MATCH(1;B:B;0)))"},
        {u"A1:INDEX(A:A;3)", u"@AT(A1:INDEX(A:A;3);\":\")"},
        {u"OFFSET(A1;0;0;3)", u"@AT(OFFSET(A1;0;0;3))"},
        {u"@CALL(\"g\";A1)", u"@CALL(\"g\";@AT(A1))"},
        {u"", u""},
        {u"A1+1", u"A1+1"},
        {u"A1#", u"A1#"},
        {u"(A1)+(A2)", u"(A1)+(A2)"},
        {u"INDEX({1;2};1)", u"INDEX({1;2};1)"},
        {u"INDEX(A:A;1)+INDEX(A:A;2)", u"INDEX(A:A;1)+INDEX(A:A;2)"},
        {u"-INDEX(A:A;1)", u"-INDEX(A:A;1)"},
        {u"$Data.A1:$Other.A3", u"$Data.A1:$Other.A3"},
    };
    const auto call = [](const std::u16string& argument) {
        return api(u"=@CALL(\"f\";" + argument + u";1)&@PY(\"1\";A1)");
    };
    for (const auto& [typed, stored] : cases) {
        EXPECT_EQ(ascii(with_places_passed(call(typed), names_of_a_workbook())), ascii(call(stored)));
        EXPECT_EQ(ascii(with_places_passed(call(stored), names_of_a_workbook())), ascii(call(stored)));
        EXPECT_EQ(ascii(without_places_passed(call(stored))), ascii(call(typed)));
    }
    EXPECT_EQ(with_places_passed(call(u"@AT(A1;\":\")"), names_of_a_workbook()), call(u"@AT(A1)"));
    const auto for_a_number = [&](const std::u16string& argument) {
        return with_places_passed(call(argument), names_of_a_workbook(),
                                  [](const CellArgument& cell) { return cell.function != u"f" || cell.index != 0; });
    };
    EXPECT_EQ(for_a_number(u"$Data.A1"), call(u"$Data.A1"));
    EXPECT_EQ(for_a_number(u"@AT(A1)"), call(u"@AT(A1)"));
    EXPECT_EQ(for_a_number(u"A1:A2"), call(u"@AT(A1:A2;\":\")"));
}

TEST(FormulaDisplay, ShowsPythonCellsAndFunctionsAsTyped) {
    const auto shown = [](std::u16string_view formula) { return ascii(as_written(api(formula))); };
    EXPECT_EQ(shown(stored_cell), "=PY.CELL(\"xl('A3:F') + xl('Data!D1#') * k\";1)");
    EXPECT_EQ(shown(u"=IF(@CELL(\"k\";0;\"v1\";@AT(B1);@AT($A$1;\"k\")   )>=\"\";@TEXTS();@NUMBERS())"),
              "=PY.CELL(\"k\")");
    EXPECT_EQ(shown(u"=1+@CALL(\"gross\";@AT(A2);2)+SUM(@SPILL(D1))"), "=1+PY.CALL(\"gross\";A2;2)+SUM(PY.SPILL(D1))");
    const std::u16string long_code(3000, u'x');
    EXPECT_EQ(shown(u"=@CELL(" + literal_for(long_code) + u";0;\"v1\";@AT(B1))"),
              "=PY.CELL(\"" + ascii(long_code) + "\")");
}

} // namespace
} // namespace pyforcalc::formula
