#include "archive/saved_cells.hpp"
#include "archive/xlsx_parts.hpp"
#include "codec/utf.hpp"
#include "platform/scratch_folder.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

namespace pyforcalc::archive {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class Archives : public testing::Test {
protected:
    ZipReader zipped(const std::map<std::string, std::string>& parts) {
        ZipWriter writer(file);
        for (const auto& [name, bytes] : parts) {
            writer.add(name, bytes);
        }
        writer.finish();
        return ZipReader(file);
    }

    platform::ScratchFolder folder{std::filesystem::temp_directory_path() / "archive-"};
    std::filesystem::path file = folder.path() / "book.zip";
};

auto is_refused_with(const char* words) {
    return ThrowsMessage<BadFile>(HasSubstr(words));
}

// Cells with bars between, and _ for a blank.
std::string cells_of(const codec::Grid& grid) {
    std::ostringstream text;
    grid.for_each([&](std::uint32_t, std::uint32_t, const codec::Cell& cell) {
        if (cell.is_numeric()) {
            text << cell.number;
        } else if (cell.type == codec::CellType::error) {
            text << codec::error_name(cell.error);
        } else {
            text << (cell.type == codec::CellType::blank ? "_" : codec::utf8_of(cell.text));
        }
        text << '|';
    });
    return text.str();
}

TEST_F(Archives, GiveBackWhatWasWrittenWhateverTheCase) {
    const auto zip = zipped({{"xl/Book.xml", std::string(200'000, 'x')}, {"empty", ""}});
    EXPECT_THAT(zip.names(), testing::ElementsAre("empty", "xl/Book.xml"));
    EXPECT_EQ(zip.read("XL/book.xml", 200'000), std::string(200'000, 'x'));
    EXPECT_EQ(zip.read("empty", 0), "");
    EXPECT_THAT([&] { return zip.read("xl/Book.xml", 199'999); }, is_refused_with("xl/Book.xml is larger than"));
    EXPECT_THAT([&] { return zip.read("other", 1); }, is_refused_with("other is missing"));
}

TEST_F(Archives, RefuseDamage) {
    zipped({{"part", "some text that is long enough to be hit"}});
    std::fstream(file, std::ios::in | std::ios::out).seekp(45).put('\0');
    EXPECT_THAT([&] { return ZipReader(file).read("part", 100); }, is_refused_with("part is damaged"));
    std::filesystem::resize_file(file, 50);
    EXPECT_THAT([&] { return ZipReader(file); }, is_refused_with("no zip archive"));
}

TEST_F(Archives, RefuseXmlThatIsMalformedOrPastALimit) {
    std::string deep;
    for (int level = 0; level < 1000; ++level) {
        deep += "<a>";
    }
    const auto zip = zipped({{"cut", "<a><b>"},
                             {"deep", deep},
                             {"entities", "<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>"},
                             {"wide", "<a b='" + std::string(std::size_t{9} << 20U, 'c') + "'/>"}});
    for (const auto& [part, words] : std::map<std::string, const char*>{{"cut", "is damaged"},
                                                                        {"deep", "256 levels"},
                                                                        {"entities", "DOCTYPE"},
                                                                        {"wide", "tag of more than 8 MB"}}) {
        EXPECT_THAT(([&, name = part] { read_xml(zip, name, largest_other_part, {}); }), is_refused_with(words));
    }
}

TEST_F(Archives, HoldTheValuesOfAWorkbookFromExcel) {
    const auto zip = zipped({
        {"_rels/.rels",
         "<Relationships><Relationship Id='a' Type='x/officeDocument' Target='/xl/book.xml'/></Relationships>"},
        {"xl/_rels/book.xml.rels", "<Relationships><Relationship Id='b' Type='x/worksheet' Target='sheets/../one.xml'/>"
                                   "<Relationship Id='c' Type='x/sharedStrings' Target='text.xml'/></Relationships>"},
        {"xl/book.xml",
         "<workbook xmlns:r='x/relationships'><sheet name='Gone' r:id='z'/><sheet name='S' r:id='b'/></workbook>"},
        {"xl/text.xml", "<sst><si><t>no</t></si><si><r><t>a </t></r><r><t>b</t></r><rPh><t>no</t></rPh></si></sst>"},
        {"xl/one.xml", "<sheetData><row r='2'><c><v>9</v></c><c><f>1</f><v>1.5</v></c><c t='s'><v>1</v></c></row>"
                       "<row><c r='B3' t='e'><v>#NUM!</v></c><c t='b'><v>1</v></c></row>"
                       "<row><c r='C4' t='inlineStr'><is><t>x_x000A__x005F_x0041_</t></is></c></row></sheetData>"},
    });
    const auto block = block_named("B2:C4", 1).value();
    EXPECT_EQ(cells_of(saved_in_xlsx(zip, {block}).at(block.first)), "1.5|a b|#NUM!|1|_|x\n_x0041_|");
}

TEST(OpenDocuments, HoldValuesInRepeatedRowsAndColumns) {
    constexpr std::string_view content =
        "<body xmlns:o='urn:office:1' xmlns:c='calcext'><table/><table><shapes><table/></shapes>"
        "<table-row number-rows-repeated='2'><table-cell/>"
        "<table-cell number-columns-repeated='999999999' o:value-type='float' o:value='7'/></table-row>"
        "<table-row><covered-table-cell/><table-cell o:value-type='date' o:date-value='1970-01-03T12:00:00'/>"
        "<table-cell number-columns-repeated='2' o:value-type='time' o:time-value='-PT36H00M00S'/></table-row>"
        "<table-row><table-cell/><table-cell o:value-type='string'><annotation><p>no</p></annotation>"
        "<p>a<s c='2'/><span>b</span></p><p>c</p></table-cell>"
        "<table-cell o:value-type='string' o:string-value='' c:value-type='error'><p>#DIV/0!</p></table-cell>"
        "<table-cell o:value-type='boolean' o:boolean-value='true'/></table-row></table></body>";
    const auto block = block_named("B2:D5", 1).value();
    const auto grids = saved_in_ods([&](const TakeBytes& take) { take(content); }, {block}, -10);
    EXPECT_EQ(cells_of(grids.at(block.first)), "7|7|7|12.5|-1.5|-1.5|a  b\nc|#DIV/0!|1|_|_|_|");
}

} // namespace
} // namespace pyforcalc::archive
