#include "codec/utf.hpp"
#include "excel/write/excel_cell.hpp"
#include "excel/write/initialization.hpp"
#include "excel/write/ordinary_formula.hpp"
#include "kernel/handle_text.hpp"
#include "platform/scratch_folder.hpp"

#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>

namespace pyforcalc::excel::write {
namespace {

using testing::HasSubstr;
using testing::Not;

// PY.CELL( and the like, as files spell them.
std::string with_saved_names(const std::string& text) {
    return boost::replace_all_copy(text, "PY.", "ORG.PYFORCALC.ADDIN.");
}

// A workbook of one sheet, S, as Calc writes it, and what becomes of it.
class Rewritten {
public:
    Rewritten(Aim aim, const Facts& facts, const std::string& cells, const std::string& after_cells = "") {
        const auto relation = [](const std::string& kind, const std::string& part) {
            return R"(<Relationships><Relationship Id="rId1" Type="x/)" + kind + R"(" Target=")" + part +
                   R"("/></Relationships>)";
        };
        archive::ZipWriter zip(folder_.path() / "in.xlsx");
        zip.add("[Content_Types].xml", "<Types/>");
        zip.add("_rels/.rels", relation("officeDocument", "xl/workbook.xml"));
        zip.add("xl/_rels/workbook.xml.rels", relation("worksheet", "sheet.xml"));
        zip.add("xl/workbook.xml",
                R"(<workbook xmlns:r="x/relationships"><sheets><sheet name="S" r:id="rId1"/></sheets></workbook>)");
        zip.add("xl/sheet.xml", with_saved_names(R"(<worksheet><sheetData><row r="1">)" + cells + "</row></sheetData>" +
                                                 after_cells + "</worksheet>"));
        zip.finish();
        notes = rewrite_xlsx(folder_.path() / "in.xlsx", folder_.path() / "out.xlsx", aim, facts);
    }

    [[nodiscard]] std::string part(const std::string& name) const {
        return archive::ZipReader(folder_.path() / "out.xlsx").read("xl/" + name + ".xml", 1U << 20U);
    }

    Notes notes;

private:
    platform::ScratchFolder folder_{std::filesystem::temp_directory_path() / "pyforcalc-test-"};
};

std::string python_cell_xml(const std::string& code, const std::string& references = "") {
    return R"(<c r="A1"><f>PY.CELL(")" + code + R"(",0,"v1",PY.AT(A1))" + references + ")</f><v>1</v></c>";
}

std::string obstacle_to(const std::string& text, const Facts& facts = {}) {
    const auto found = python_cell_in(codec::utf16_of(with_saved_names(text)), facts, {u"shared"});
    return std::holds_alternative<Obstacle>(found) ? std::get<Obstacle>(found) : "";
}

TEST(ExcelWrite, FindsCallsOfXlOnlyInCode) {
    const auto calls =
        xl_calls_in(u"# xl('a')\n'''xl('b')''' + o.xl('c') + f\"xl('d') {xl('e')}\" + xl (r'f\\g' , True, "
                    u"tidy = g(1, 2)) + xl('h' + i) + xl('it\\'s')");
    ASSERT_EQ(calls.size(), 3U);
    EXPECT_EQ(calls[0].reference, u"e");
    EXPECT_EQ(calls[1].reference, u"f\\g");
    EXPECT_EQ(calls[1].argument(u"headers", 0)->value, u"True");
    EXPECT_EQ(calls[1].argument(u"tidy", 1)->value, u"g(1, 2)");
    EXPECT_EQ(calls[2].reference, u"it's");
}

TEST(ExcelWrite, TakesCodeThatIsCutOffAnywhere) {
    const std::u16string code = u"xl('''a''', q=f'{xl(\"b\\\\\", [1])}{{') # c\nxl('d')";
    for (std::size_t length = 0; length <= code.size(); ++length) {
        const auto start = code.substr(0, length);
        for (const auto& token : python_tokens(start)) {
            EXPECT_LE(token.end(), length);
        }
        EXPECT_LE(xl_calls_in(start).size(), 3U);
    }
}

TEST(ExcelWrite, TellsWhyExcelCannotHaveAFormula) {
    EXPECT_EQ(obstacle_to(R"x(=PY.PY("x = 1; x"))x"), "");
    EXPECT_EQ(obstacle_to(R"x(=PY.CELL(("a"&_xlfn.UNICHAR(13))))x"), "");
    EXPECT_THAT(obstacle_to(R"x(=PY.PY("shared = 1"))x"), HasSubstr("share the name shared"));
    EXPECT_THAT(obstacle_to(R"x(=PY.PY("rate += 1"))x", {.script = u"rate = 2"}), HasSubstr("share the name rate"));
    EXPECT_EQ(obstacle_to(R"x(=PY.PY("rate + 1"))x", {.script = u"rate = 2"}), "");
    EXPECT_THAT(obstacle_to(R"x(=PY.PY("result = 1"))x"), HasSubstr("result"));
    EXPECT_THAT(obstacle_to(R"x(=PY.PY("1"))x", {.shares_namespace = true}), HasSubstr("shared namespace"));
    EXPECT_THAT(obstacle_to(R"x(=PY.PY(A1))x"), HasSubstr("not plain text"));
    EXPECT_THAT(obstacle_to(R"x(=1+PY.CELL("1"))x"), HasSubstr("larger formula"));
    EXPECT_THAT(obstacle_to(R"x(=PY.CELL("xl('A1', True, True)"))x"), HasSubstr("tidy"));
    EXPECT_THAT(obstacle_to(R"x(=PY.CELL("xl(reference='%ref1%')";0;"v1";PY.AT(A1);PY.AT(B1)))x"),
                HasSubstr("keyword"));
}

TEST(ExcelWrite, GivesEachUseOfAReferenceItsOwnArgument) {
    const Rewritten file(Aim::save, {.follows_excel = true},
                         python_cell_xml("xl('%ref1%') + xl('%ref1%')", ",PY.AT(S!$B$2)"));
    EXPECT_THAT(file.part("sheet"), HasSubstr("PY(0,0,S!$B$2,S!$B$2)<"));
    EXPECT_THAT(file.part("python"), HasSubstr(">xl(%P2%) + xl(%P3%)<"));
}

TEST(ExcelWrite, WritesAStringAsAnArgumentOnlyIfExcelCanReadIt) {
    for (const std::string argument :
         {"#REF!", "S!#REF!", "Gone", "T[[#This Row],[a]]", "OFFSET(A1,1,2)", "{1,2;3,4}"}) {
        const Rewritten file(Aim::save, {.follows_excel = true}, python_cell_xml("xl('" + argument + "')"));
        EXPECT_THAT(file.part("sheet"), HasSubstr("PY(0,0," + argument + ")<"));
    }
    for (const std::string text : {"", "no such thing", "A1)", "A1,B1", "Gone!A1", "[1]S!A1", "T[@a]", "A1+", "{1,"}) {
        const Rewritten file(Aim::save, {.follows_excel = true}, python_cell_xml("xl('" + text + "')"));
        EXPECT_THAT(file.part("python"), HasSubstr(">xl('" + text + "')<"));
    }
}

TEST(ExcelWrite, KeepsTheLabelsOfATablesColumn) {
    const auto cell = python_cell_xml("xl('%ref1%[a]', headers=True), xl('%ref1%')", R"x(,PY.AT(T,"[T]"))x");
    EXPECT_THAT(Rewritten(Aim::excel_copy, {}, cell).part("sheet"), HasSubstr(",T[[#Headers],[#Data],[a]],T[])"));
    EXPECT_THAT(Rewritten(Aim::save, {.follows_excel = true}, cell).part("sheet"), HasSubstr(",T[a],T[])"));
}

TEST(ExcelWrite, LeavesTheTotalsRowOutOfAQuery) {
    const auto cell = python_cell_xml("xl('%ref1%[#All]', query='q')", R"x(,PY.AT(T,"[T]"))x");
    EXPECT_THAT(Rewritten(Aim::save, {.follows_excel = true}, cell).part("sheet"),
                HasSubstr("PY(0,0,T[[#Headers],[#Data]])<"));
}

TEST(ExcelWrite, MakesAPythonCellOfPlainCodeOnlyInACopyAndSaysSo) {
    const auto cells = python_cell_xml("max(1, pow(2, 3))") +
                       R"x(<c r="B1"><f>PY.PY("k = 1; k")</f><v>1</v></c>)x"
                       R"x(<c r="C1"><f>PY.PY("max = 1; max")</f><v>1</v></c>)x"
                       R"x(<c r="D1"><f>PY.PY("from math import e, pow; 1")</f><v>1</v></c>)x";
    const Rewritten saved(Aim::save, {.follows_excel = true}, cells);
    EXPECT_THAT(saved.part("python"), Not(HasSubstr("= 1")));
    ASSERT_EQ(saved.notes.size(), 3U);
    EXPECT_THAT(saved.notes[0].text, HasSubstr("only Python for Calc can compute it"));

    const Rewritten copy(Aim::excel_copy, {.follows_excel = true}, cells);
    EXPECT_THAT(copy.part("python"), HasSubstr("k = 1"));
    ASSERT_EQ(copy.notes.size(), 4U);
    EXPECT_THAT(copy.notes[0].text, HasSubstr("its results may differ"));
    EXPECT_THAT(copy.notes[1].text, HasSubstr("share the name max"));
    EXPECT_THAT(copy.notes[2].text, HasSubstr("share the name pow"));
    EXPECT_THAT(copy.notes[3].text, HasSubstr("its own rules"));
}

TEST(ExcelWrite, WritesBackOnlyTheCodeThatWasKept) {
    const Rewritten file(
        Aim::save, {.follows_excel = true, .kept_scripts = {{7, {.code = u"xl(%P2%)", .tables = {u"", u"T[#All]"}}}}},
        R"x(<c r="A1"><f>_xlfn._xlws.py(7,1,_xlfn.anchorarray(C1),#NAME?#all)</f></c>)x"
        R"x(<c r="B1"><f>_xlfn._xlws.py(0,0)</f></c>)x");
    EXPECT_THAT(file.part("sheet"), HasSubstr(">_xlfn._xlws.PY(0,1,_xlfn.ANCHORARRAY(C1),T[#All])<"));
    EXPECT_THAT(file.part("sheet"), HasSubstr(">_xlfn._xlws.PY(1,0)<"));
    EXPECT_THAT(file.part("python"), HasSubstr(">xl(%P2%)<"));
    ASSERT_EQ(file.notes.size(), 1U);
    EXPECT_EQ(file.notes[0].place, "S.B1");
}

TEST(ExcelWrite, KeepsAnArrayDynamicIfItIsReadWholeOrHasADynamicFunction) {
    const Rewritten file(Aim::save, {.follows_excel = true},
                         R"x(<c r="A1"><f t="array" ref="A1:A3">_xlfn.unique(H1:H3)</f></c>)x"
                         R"x(<c r="B1"><f t="array" ref="B1:B3">H1:H3*2</f></c>)x"
                         R"x(<c r="C1"><f t="array" ref="C1:C3">H1:H3*3</f></c>)x"
                         R"x(<c r="D1"><f>SUM(PY.SPILL(B1))</f></c>)x");
    EXPECT_THAT(file.part("sheet"), HasSubstr(R"(<c r="A1" cm="1">)"));
    EXPECT_THAT(file.part("sheet"), HasSubstr(R"(<c r="B1" cm="1">)"));
    EXPECT_THAT(file.part("sheet"), HasSubstr(R"(<c r="C1">)"));
}

TEST(ExcelWrite, LeavesNoEmptyListOfRules) {
    const Rewritten file(Aim::values_copy, {}, "",
                         R"x(<conditionalFormatting sqref="A1"><cfRule><formula>PY.PY("1")</formula></cfRule>)x"
                         R"x(</conditionalFormatting><dataValidations count="2"><dataValidation sqref="B1">)x"
                         R"x(<formula1>PY.PY("1")</formula1></dataValidation><dataValidation sqref="C1"/>)x"
                         R"x(</dataValidations>)x");
    EXPECT_THAT(file.part("sheet"),
                HasSubstr(R"(</sheetData><dataValidations count="1"><dataValidation sqref="C1"/>)"));
    ASSERT_EQ(file.notes.size(), 2U);
    EXPECT_EQ(file.notes[1].place, "The validity rule of S.B1");
}

TEST(ExcelWrite, KnowsWhereARangeNeedsAnArrayFormula) {
    const auto needs_array = [](const std::string& text) {
        const Replacements range{.spill = [](std::u16string_view) { return u"A1:A3"; }};
        return as_ordinary(codec::utf16_of(with_saved_names(text)), range).value().needs_array;
    };
    EXPECT_FALSE(needs_array("=VLOOKUP(1; PY.SPILL(A1); 2)+SUM(PY.SPILL(A1))"));
    EXPECT_TRUE(needs_array("=SUM(PY.SPILL(A1)*2)"));
    EXPECT_TRUE(needs_array("=VLOOKUP(PY.SPILL(A1); B1:B2; 2)"));
}

TEST(ExcelWrite, ChangesAScriptFromExcelOnlyOnce) {
    EXPECT_EQ(initialization_for(u"x = math.pi", true, {u"re"}), u"x = math.pi");
    const auto once = initialization_for(u"@pyforcalc.function\ndef f(): pass", true, {});
    EXPECT_THAT(codec::utf8_of(once), HasSubstr("except ImportError"));
    EXPECT_EQ(initialization_for(once, true, {}), once);
    const auto native = codec::utf8_of(initialization_for(u"x = a.json # csv", false, {u"sm"}));
    EXPECT_THAT(native, HasSubstr("\nimport statsmodels.api as sm\n\nx = "));
    EXPECT_THAT(native, Not(HasSubstr("import json")));
}

TEST(ExcelWrite, TakesOnlyWholeTokensOutOfText) {
    const auto handle = codec::utf8_of(kernel::handle_text(u"x\u2074", kernel::random_handle_id()));
    EXPECT_EQ(without_handle_tokens("f\u2061(" + handle + handle + ")"), "f\u2061(x\u2074x\u2074)");
    EXPECT_EQ(escaped(u"a\r\n_x0041_ _x41_ _x0041"), "a_x000D_\n_x005F_x0041_ _x41_ _x0041");
}

} // namespace
} // namespace pyforcalc::excel::write
