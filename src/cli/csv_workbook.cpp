#include "cli/csv_workbook.hpp"

#include "platform/files.hpp"

#include <algorithm>

namespace pyforcalc::cli {
namespace {

constexpr const char* flat_workbook_start = R"(<?xml version="1.0" encoding="UTF-8"?>
<office:document office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.spreadsheet"
 xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
 xmlns:style="urn:oasis:names:tc:opendocument:xmlns:style:1.0"
 xmlns:number="urn:oasis:names:tc:opendocument:xmlns:datastyle:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0">
<office:automatic-styles>
<number:date-style style:name="N1"><number:year number:style="long"/><number:text>-</number:text>
<number:month number:style="long"/><number:text>-</number:text><number:day number:style="long"/></number:date-style>
<style:style style:name="date" style:family="table-cell" style:data-style-name="N1"/>
<number:date-style style:name="N2"><number:year number:style="long"/><number:text>-</number:text>
<number:month number:style="long"/><number:text>-</number:text><number:day number:style="long"/>
<number:text> </number:text><number:hours number:style="long"/><number:text>:</number:text>
<number:minutes number:style="long"/><number:text>:</number:text><number:seconds number:style="long"/>
</number:date-style>
<number:boolean-style style:name="N3"><number:boolean/></number:boolean-style>
<style:style style:name="moment" style:family="table-cell" style:data-style-name="N2"/>
<style:style style:name="logical" style:family="table-cell" style:data-style-name="N3"/>
<style:style style:name="wide" style:family="table-column">
<style:table-column-properties style:column-width="4cm"/></style:style>
</office:automatic-styles>
<office:body><office:spreadsheet><table:table table:name="Sheet1">)";

std::string paragraphs_of(std::string_view field) {
    std::string xml = "<text:p>";
    for (; !field.empty(); field.remove_prefix(field.starts_with("\r\n") ? 2 : 1)) {
        switch (field[0]) {
        case '&':
            xml += "&amp;";
            break;
        case '<':
            xml += "&lt;";
            break;
        case '>':
            xml += "&gt;";
            break;
        case '\r':
        case '\n':
            xml += "</text:p><text:p>";
            break;
        default:
            xml += field[0];
        }
    }
    return xml + "</text:p>";
}

std::string flat_cell(const CsvValue& value) {
    const std::string start = "<table:table-cell office:value-type=";
    switch (value.type) {
    case CsvValue::Type::number:
        return start + R"("float" office:value=")" + value.text + "\"/>";
    case CsvValue::Type::logical:
        return start + R"("boolean" table:style-name="logical" office:boolean-value=")" + value.text + "\"/>";
    case CsvValue::Type::date:
        return start + R"("date" table:style-name="date" office:date-value=")" + value.text + "\"/>";
    case CsvValue::Type::date_time:
        return start + R"("date" table:style-name="moment" office:date-value=")" + value.text + "\"/>";
    case CsvValue::Type::text:
        break;
    }
    return value.text.empty() ? "<table:table-cell/>"
                              : start + R"("string">)" + paragraphs_of(value.text) + "</table:table-cell>";
}

// A date with a time shows as ### in a column of the usual width.
std::string flat_columns(const CsvTable& table) {
    std::vector<bool> is_wide(1);
    for (const auto& row : table.rows) {
        is_wide.resize(std::max(is_wide.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column) {
            is_wide[column] = is_wide[column] || row[column].type == CsvValue::Type::date_time;
        }
    }
    std::string xml;
    for (const bool wide : is_wide) {
        xml += wide ? R"(<table:table-column table:style-name="wide"/>)" : "<table:table-column/>";
    }
    return xml;
}

} // namespace

std::filesystem::path write_as_workbook(const CsvTable& table, const std::filesystem::path& stem) {
    std::string xml = flat_workbook_start + flat_columns(table);
    for (const auto& row : table.rows) {
        xml += "<table:table-row>";
        for (const auto& value : row) {
            xml += flat_cell(value);
        }
        xml += "</table:table-row>\n";
    }
    auto file = stem.native() + ".fods";
    platform::write_text(file, xml + "</table:table></office:spreadsheet></office:body></office:document>\n");
    return file;
}

} // namespace pyforcalc::cli
