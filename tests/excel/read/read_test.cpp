#include "codec/utf.hpp"
#include "excel/read/calc_spelling.hpp"
#include "excel/read/difference.hpp"
#include "excel/read/py_call.hpp"
#include "excel/read/python_book.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

namespace pyforcalc::excel {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

formula::KnownNames sample_names() {
    return {.sheets = {u"S", u"My data"}, .own_sheet = u"S", .tables = {u"T"}, .names = {{.name = u"Rate"}}};
}

ConvertedCall converted(std::u16string_view script, const std::u16string& references) {
    const Queries queries{{u"a1", {.name = u"Loaded", .table = u"T"}}, {u"b2", {.name = u"Web"}}};
    return convert_call(PyCall::parse(u"_xlfn._xlws.PY(0,0," + references + u")").value(), script, sample_names(),
                        queries);
}

std::string code_of(std::u16string_view script, const std::u16string& references) {
    return codec::utf8_of(converted(script, references).cell.written_code());
}

TEST(ExcelPyCall, IsTheWholeFormula) {
    const auto call = PyCall::parse(u"_xlfn._xlws.PY(12, 1,'a,b'!A1,T[[#All],[x,y]],F({1,2},3))").value();
    EXPECT_EQ(call.script, 12U);
    EXPECT_TRUE(call.is_object);
    EXPECT_THAT(call.references, ElementsAre(u"'a,b'!A1", u"T[[#All],[x,y]]", u"F({1,2},3)"));
    for (const auto* text : {u"_xlfn._xlws.PY(0,0)+1", u"_xlfn._xlws.PY(0)", u"_xlfn._xlws.PY(-1,0)",
                             u"_xlfn._xlws.PY(0,2)", u"_xlfn._xlws.PY(0,0", u"PY(0,0)", u""}) {
        EXPECT_FALSE(PyCall::parse(text)) << codec::utf8_of(text);
    }
}

TEST(ExcelPyCall, GetsOneReferenceForEachDistinctThing) {
    const auto* script = u"xl(%P2%), xl( %P3% ), xl(%P4%), xl(%P5%), xl(%P6%), xl(%P7%)";
    const auto* references = u"'My data'!$A$1:B9,T[#All],T[[a\"b]],_xlfn.ANCHORARRAY(H1),Rate,T[]";
    EXPECT_EQ(code_of(script, references),
              R"x(xl("'My data'!$A$1:B9"), xl( "T[#All]" ), xl("T[[a\"b]]"), xl("H1#"), xl("Rate"), xl("T[#Data]"))x");
    EXPECT_EQ(converted(script, references).cell.references.size(), 4U);
    EXPECT_EQ(converted(script, references).flaw, "");
}

TEST(ExcelPyCall, LeavesStringsAndCommentsAlone) {
    EXPECT_EQ(code_of(u"# it's xl(%P2%)\n'\\'xl(%P2%)', '''' xl(%P2%)''', '#', xl(%P2%)", u"A1"),
              "# it's xl(%P2%)\n'\\'xl(%P2%)', '''' xl(%P2%)''', '#', xl(\"A1\")");
    EXPECT_EQ(code_of(u"f\"{{xl(%P2%)}} {xl(%P2%)}\"", u"A1"), "f\"{{xl(%P2%)}} {xl('A1')}\"");
}

TEST(ExcelPyCall, KeepsAnArgumentThatIsNoReference) {
    EXPECT_EQ(code_of(u"xl(%P2%)", u"INDIRECT(\"A1\")"), R"x(xl("INDIRECT(\"A1\")"))x");
    EXPECT_THAT(converted(u"xl(%P2%)", u"[1]S!A1").flaw, HasSubstr("[1]S!A1"));
    EXPECT_THAT(converted(u"xl(%P3%)", u"A1").flaw, HasSubstr("lacks"));
    EXPECT_THAT(converted(u"print(%P2%)", u"A1").flaw, HasSubstr("outside xl()"));
}

TEST(ExcelPyCall, ReadsTheTableOfAQuery) {
    EXPECT_EQ(code_of(u"xl(%P2%, True)", u"_xlfn.PQSOURCE(\"A1\")"), R"(xl("T[#All]", query="A1", headers=True))");
    EXPECT_EQ(code_of(u"xl(%P2%)", u"_xlfn.PQSOURCE(\"b2\")"), R"(xl("query:Web", query="b2"))");
    EXPECT_THAT(converted(u"xl(%P2%)", u"_xlfn.PQSOURCE(\"b2\")").flaw, HasSubstr("the query Web"));
    EXPECT_THROW(queries_in_mashup(std::string("\0\0\0\0\xFF\xFF\xFF\xFF", 8)), archive::BadFile);
}

TEST(ExcelFormulas, AreRespelledForCalc) {
    const auto respelled = [](std::u16string_view text) {
        return codec::utf8_of(respelled_for_calc(text, {u"Python_str"}, sample_names()));
    };
    EXPECT_EQ(respelled(u"=SUM(_xlfn.anchorarray(D1);;T[#all];{1;2})&\"_fv(\"&NOW()"),
              "=SUM(ORG.PYFORCALC.ADDIN.SPILL(D1);;T[[#All]];{1;2})&\"_fv(\"&NOW()");
    EXPECT_EQ(respelled(u"=_xlfn._df_python_str(_fv(A1;\"a\";TRUE()))"),
              "=ORG.PYFORCALC.ADDIN.CALL(\"excel.field\";ORG.PYFORCALC.ADDIN.CALL(\"excel.field\";"
              "ORG.PYFORCALC.ADDIN.AT(A1);\"a\");\"Python_str\")");
    EXPECT_EQ(respelled(u"=IF(;1;2)"), "=IF(;1;2)");
    EXPECT_EQ(respelled(u"=_fv(A1"), "=_fv(A1");
    EXPECT_FALSE(needs_respelling(u"SUM(T[[#All],[x]])&\"_FV(\""));
}

TEST(ExcelResults, AgreeWithinARelativeTolerance) {
    const auto difference = [](const codec::Cell& cached, const codec::Cell& here) {
        return difference_from({.grid = codec::Grid::of_one(cached)}, codec::Grid::of_one(here), {},
                               [](const formula::Position&) { return false; })
            .value_or("");
    };
    using codec::Cell;
    EXPECT_EQ(difference(Cell::of_number(1e12), Cell::of_number(1e12 + 100)), "");
    EXPECT_EQ(difference(Cell::of_number(1), Cell::of_number(1, codec::CellType::logical)), "");
    EXPECT_EQ(difference({}, Cell::of_text(u"")), "");
    EXPECT_EQ(difference(Cell::of_number(1e-12), Cell::of_number(2e-12)),
              "Excel saved 1e-12, but on opening it gave 2e-12");
    EXPECT_EQ(difference(Cell::of_text(u"a\nb"), Cell::of_error(codec::CellError::num)),
              "Excel saved \"a b\", but on opening it gave #NUM!");
}

class ExcelFile : public testing::Test {
protected:
    void TearDown() override { std::filesystem::remove(path_); }

    static std::string relation(const std::string& kind, const std::string& target) {
        return "<Relationship Id='" + kind + "' Type='x/" + kind + "' Target='" + target + "'/>";
    }

    PythonBook read() const {
        archive::ZipWriter writer(path_);
        for (const auto& [name, content] : parts) {
            writer.add(name, content);
        }
        writer.finish();
        const archive::ZipReader zip(path_);
        EXPECT_TRUE(StoredCode::is_in(zip));
        PartReader reader(zip);
        return PythonBook::read(reader);
    }

    std::map<std::string, std::string> parts{
        {"_rels/.rels", "<r>" + relation("officeDocument", "book") + "</r>"},
        {"_rels/book.rels", "<r>" + relation("worksheet", "sheet") + relation("Python", "code") +
                                relation("sheetMetadata", "metadata") + relation("rdRichValue", "values") +
                                relation("rdRichValueStructure", "structures") + "</r>"},
        {"book", "<b xmlns:r='relationships'><sheet name='S' r:id='worksheet'/></b>"},
        {"code", "<p><initialization><code>a_x000D_\nb</code></initialization><pythonScript/>"
                 "<pythonScript><code>1 &lt; 2</code></pythonScript></p>"},
        {"sheet", "<s><row r='2'><c t='e' vm='1'><f>_xlfn._xlws.PY(1,1)</f><v>#VALUE!</v></c>"
                  "<c><f t='shared' si='0'>_xlfn._DF_Name(A2)</f><v/></c><c><f t='shared' si='0'/></c>"
                  "<c><f>A2_B</f></c></row></s>"},
        {"metadata", "<m><metadataType name='XLRICHVALUE'/><futureMetadata name='XLRICHVALUE'><bk><rvb i='0'/></bk>"
                     "</futureMetadata><valueMetadata><bk><rc t='1' v='0'/></bk></valueMetadata></m>"},
        {"structures", "<x><s t='_python'><k n='preview'/><k n='Python_typeName'/></s></x>"},
        {"values", "<x><rv s='0'><fb>1</fb><v>0</v><v>dict</v></rv></x>"}};

private:
    std::filesystem::path path_ = testing::TempDir() + "excel-" + std::to_string(getpid()) + ".xlsx";
};

TEST_F(ExcelFile, GivesCodeFormulasAndRichValues) {
    const auto book = read();
    EXPECT_EQ(book.code.initialization, u"a\r\nb");
    EXPECT_THAT(book.code.scripts, ElementsAre(u"", u"1 < 2"));
    EXPECT_EQ(book.cells.formulas.size(), 3U);
    EXPECT_TRUE(book.cells.formulas.at({.row = 1}).has_cached_value);
    EXPECT_FALSE(book.cells.formulas.at({.row = 1, .column = 1}).has_cached_value);
    EXPECT_THAT(book.cells.field_names, ElementsAre(u"Name"));
    EXPECT_EQ(book.rich_value_at({.row = 1}).value().name, u"dict");
    EXPECT_EQ(book.rich_values.at(0).kind, RichValue::Kind::other);
}

TEST_F(ExcelFile, KeepsTheRestIfAPartWithoutCodeIsDamaged) {
    parts["values"] = "<x>";
    parts["sheet"].resize(parts["sheet"].size() - 4);
    const auto book = read();
    EXPECT_EQ(book.cells.formulas.size(), 3U);
    EXPECT_THAT(book.sheet_faults.at(0), HasSubstr("sheet is damaged"));
    EXPECT_THAT(book.faults, ElementsAre(HasSubstr("values is damaged")));
}

TEST_F(ExcelFile, IsRefusedIfItsCodeIsHuge) {
    const auto with_script = [&](std::size_t length) {
        parts["code"] = "<pythonScript><code>" + std::string(length, 'x') + "</code></pythonScript>";
    };
    with_script(1'000'001);
    EXPECT_THAT([&] { read(); }, ThrowsMessage<archive::BadFile>(HasSubstr("bytes in one script")));
    with_script(1'000'000);
    parts["sheet"] = "<row>";
    for (int cell = 0; cell < 17; ++cell) {
        parts["sheet"] += "<c><f>_xlfn._xlws.PY(0,0)</f></c>";
    }
    EXPECT_THAT([&] { read(); }, ThrowsMessage<archive::BadFile>(HasSubstr("characters of code")));
}

TEST(ExcelPictures, MustBeOfASizeThatCanBeShown) {
    using namespace std::string_literals;
    const auto start = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR"s;
    EXPECT_EQ(image_of_png(start + "\0\0\0\x60\0\0\0\x30"s).height, 1270U);
    EXPECT_THROW(image_of_png(start + "\0\1\0\0\0\1\0\0"s), archive::BadFile);
    EXPECT_THROW(image_of_png(start), archive::BadFile);
}

} // namespace
} // namespace pyforcalc::excel
