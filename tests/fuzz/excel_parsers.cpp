// The parsers of src/archive and src/excel/read. calc_parsers.cpp brings most of src/formula.

#include "archive/saved_cells.cpp"
#include "archive/saved_in_ods.cpp"
#include "archive/saved_in_xlsx.cpp"
#include "archive/xlsx_parts.cpp"
#include "archive/xml_reader.cpp"
#include "archive/zip.cpp"
#include "excel/read/calc_spelling.cpp"
#include "excel/read/linked_drawings.cpp"
#include "excel/read/part_reader.cpp"
#include "excel/read/placeholders.cpp"
#include "excel/read/py_call.cpp"
#include "excel/read/python_book.cpp"
#include "excel/read/queries.cpp"
#include "excel/read/rich_values.cpp"
#include "excel/read/sheet_scan.cpp"
#include "excel/read/stored_code.cpp"
#include "formula/address.cpp"
#include "formula/python_cell.cpp"
#include "formula/xl_reference.cpp"
#include "fuzz/parser.hpp"

namespace pyforcalc::fuzz {
namespace {

using archive::BadFile;

formula::KnownNames known_names() {
    return {.sheets = {u"S", u"a b"}, .own_sheet = u"S", .tables = {u"T"}, .names = {{.name = u"N"}}};
}

std::vector<formula::Block> wanted_blocks() {
    return {{.first = {}, .rows = 3, .columns = 2}, {.first = {.row = 4, .column = 1}}};
}

void read_workbook(const std::filesystem::path& file) {
    allowing<BadFile>([&] { expect(archive::saved_in_xlsx(archive::ZipReader(file), wanted_blocks()).size() == 2); });
    allowing<BadFile>([&] {
        const archive::ZipReader zip(file);
        excel::PartReader reader(zip);
        if (!excel::StoredCode::is_in(zip)) {
            return;
        }
        const auto book = excel::PythonBook::read(reader);
        for (const auto& [position, number] : book.cells.rich_cells) {
            allowing<BadFile>(
                [&, own = number] { excel::image_of_png(reader.read_bytes(book.rich_values.at(own).image_part)); });
        }
    });
}

// Checksums would stop a mutated zip file at the door. So the input is the parts, each as "|name|content".
std::filesystem::path zipped(std::string_view bytes) {
    auto file = file_holding("parts.xlsx", "");
    archive::ZipWriter writer(file);
    const auto take = [&] {
        bytes.remove_prefix(bytes.empty() ? 0 : 1);
        const auto field = bytes.substr(0, bytes.find('|'));
        bytes.remove_prefix(field.size());
        return field;
    };
    while (!bytes.empty()) {
        const std::string name(take().substr(0, 100));
        writer.add(name, take(), false);
    }
    writer.finish();
    return file;
}

std::string list_of_parts(const std::string& owner, std::initializer_list<std::string> kinds) {
    auto text = "|_rels/" + owner + ".rels|<r>";
    for (const auto& kind : kinds) {
        text.append("<Relationship Id='")
            .append(kind)
            .append("' Type='")
            .append(kind)
            .append("' Target='")
            .append(kind) += "'/>";
    }
    return text + "</r>";
}

std::string sample_parts() {
    return list_of_parts("", {"officeDocument"}) +
           list_of_parts("officeDocument",
                         {"worksheet", "python", "sheetMetadata", "rdRichValue", "rdRichValueStructure", "richValueRel",
                          "customXml", "connections", "sharedStrings"}) +
           list_of_parts("worksheet", {"drawing", "table"}) + list_of_parts("table", {"queryTable"}) +
           list_of_parts("richValueRel", {"image"}) +
           "|officeDocument|<b xmlns:r='relationships'><sheet name='S' r:id='worksheet'/>"
           "<definedName>_xlfn._DF_a(A1)</definedName></b>"
           "|python|<p><initialization><code>_x000D_</code></initialization><pythonScript><code>1</code></"
           "pythonScript></p>"
           "|worksheet|<row r='1'><c r='A1' t='e' vm='1' "
           "cm='1'><f>_xlfn._xlws.PY(0,1,_xlfn.PQSOURCE(\"a\"))</f><v>#N/A</v>"
           "</c><c t='s'><f t='shared' si='0'>_FV(A1,\"x\")</f><v>0</v></c></row>"
           "|sharedStrings|<si><t>a</t><rPh><t>b</t></rPh></si>"
           "|sheetMetadata|<m><metadataType name='XLRICHVALUE'/><futureMetadata name='XLRICHVALUE'><bk><rvb "
           "i='0'/></bk>"
           "</futureMetadata><valueMetadata><bk><rc t='1' v='0'/></bk></valueMetadata></m>"
           "|rdRichValueStructure|<s t='_python'><k n='preview'/><k n='image'/><k n='_rvRel:LocalImageIdentifier'/></s>"
           "|rdRichValue|<rv s='0'><v>0</v><v>0</v><v>0</v></rv>|richValueRel|<rel id='image'/>|image|PNG"
           "|drawing|<pic><cNvPr name='a'/><imageFormula formula=\"'S'!$A$1\"/></pic>"
           "|table|<table displayName='T'/>|queryTable|<queryTable connectionId='1'/>"
           "|connections|<connection id='1'><dbPr command='SELECT * FROM []'/></connection>"
           "|customXml|<DataMashup>AAAAAAAAAAAAAAAADAAAAAAAAAAEAAAAPGEvPg==</DataMashup>";
}

// One part, named a, that holds nothing.
std::string sample_zip() {
    using namespace std::string_literals;
    const std::string zeros(20, '\0');
    return "PK\3\4\12\0"s + zeros + "\1\0\0\0a"s + "PK\1\2\12\0\12\0"s + zeros + "\1\0"s + zeros.substr(4) + "a" +
           "PK\5\6\0\0\0\0\1\0\1\0\x2F\0\0\0\x1F\0\0\0\0\0"s;
}

std::string sample_mashup() {
    const std::string list = "<a><ItemPath>S/a%20b</ItemPath><Entry Type='QueryID' Value='s{A}'/></a>";
    const auto number = [](std::size_t value) { return static_cast<char>(value) + std::string(3, '\0'); };
    return std::string(12, '\0') + number(list.size() + 8) + number(0) + number(list.size()) + list;
}

const Parser zip_file("zip_file", {sample_zip()}, [](std::string_view bytes) {
    allowing<BadFile>([&] {
        constexpr std::uint64_t most_bytes = 1U << 20U;
        const archive::ZipReader zip(file_holding("any.zip", bytes));
        for (const auto& name : zip.names()) {
            allowing<BadFile>([&] { expect(zip.read(name, most_bytes).size() <= most_bytes); });
        }
    });
});

const Parser workbook_parts("excel_parts", {sample_parts()},
                            [](std::string_view bytes) { read_workbook(zipped(bytes)); });

const Parser ods_content(
    "ods_values",
    {"<d xmlns:o='urn:oasis:names:tc:opendocument:xmlns:office:1.0'><spreadsheet><table><table-row "
     "number-rows-repeated='2'><table-cell o:value-type='date' o:date-value='2024-01-02T03:04:05'/><table-cell "
     "o:value-type='string' number-columns-repeated='3'><p>a<s c='2'/></p></table-cell></table-row><table-row>"
     "<table-cell o:value-type='time' o:time-value='PT1H2M3S'/></table-row></table></spreadsheet></d>"},
    [](std::string_view bytes) {
        allowing<BadFile>([&] {
            expect(archive::saved_in_ods([&](const archive::TakeBytes& take) { take(bytes); }, wanted_blocks(), 0)
                       .size() == 2);
        });
    });

const Parser mashup("excel_queries", {sample_mashup()},
                    [](std::string_view bytes) { allowing<BadFile>([&] { excel::queries_in_mashup(bytes); }); });

// The formula, then its script.
const Parser py_call("excel_call",
                     {"_xlfn._xlws.PY(0,1,'a b'!A1:B2,T[],_xlfn.ANCHORARRAY(A1),_xlfn.PQSOURCE(\"q\"))|"
                      "xl(%P2%) # '\nf'''{xl(%P3%)}''' + xl(%P4%) + xl(%P5%, True)"},
                     [](std::string_view bytes) {
                         const auto text = units_of(bytes);
                         const auto bar = text.find(u'|');
                         if (const auto call = excel::PyCall::parse(text.substr(0, bar))) {
                             const auto converted = excel::convert_call(*call, text.substr(bar + 1), known_names(),
                                                                        {{u"q", {.name = u"Q", .table = u"T"}}});
                             expect(converted.cell.references.size() <= call->references.size());
                             expect(std::ranges::all_of(converted.cell.references, formula::is_place));
                         }
                     });

const Parser spelling("excel_spelling", {"=SUM(_xlfn.anchorarray(A1);T[#all];{1;2};_fv(_xlfn._df_a(N);\"b\";1))"},
                      [](std::string_view bytes) {
                          const auto text = units_of(bytes);
                          const auto respelled = excel::respelled_for_calc(text, {u"A"}, known_names());
                          expect(excel::needs_respelling(text) || respelled == text);
                      });

} // namespace
} // namespace pyforcalc::fuzz
