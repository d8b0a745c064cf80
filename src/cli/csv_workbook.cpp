#include "cli/csv_workbook.hpp"

#include "cli/text.hpp"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <set>
#include <stdexcept>
#include <vector>

#include <boost/algorithm/string/case_conv.hpp>

namespace pyforcalc::cli {
namespace {

using CsvRecord = std::vector<std::string>;

constexpr std::size_t sheet_rows = 1'048'576;
constexpr std::size_t sheet_columns = 16'384;
constexpr std::size_t exact_digits = 15;

constexpr const char* flat_workbook_start = R"(<?xml version="1.0" encoding="UTF-8"?>
<office:document office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.spreadsheet"
 xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
 xmlns:style="urn:oasis:names:tc:opendocument:xmlns:style:1.0"
 xmlns:number="urn:oasis:names:tc:opendocument:xmlns:datastyle:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0">
<office:automatic-styles>
<number:date-style style:name="N1"><number:year/><number:text>-</number:text><number:month/>
<number:text>-</number:text><number:day/></number:date-style>
<style:style style:name="date" style:family="table-cell" style:data-style-name="N1"/>
</office:automatic-styles>
<office:body><office:spreadsheet><table:table table:name="Sheet1">)";

[[noreturn]] void refuse_csv(const std::string& cause) {
    throw std::runtime_error(cause + ". Open it in LibreOffice, save it as .ods, and serve that");
}

// The commonest one outside quotes, in the first lines.
char separator_in(std::string_view text) {
    std::string bare;
    bool is_quoted = false;
    for (const char letter : text.substr(0, 4'096)) {
        is_quoted = is_quoted != (letter == '"');
        if (!is_quoted && letter == '\n' && bare.find_first_of(",;\t") != std::string::npos) {
            break;
        }
        bare.append(is_quoted ? 0 : 1, letter);
    }
    return std::ranges::max({',', ';', '\t'}, {}, [&](char choice) { return std::ranges::count(bare, choice); });
}

void take_quoted(std::string_view& text, std::string& field) {
    while (text.starts_with('"')) {
        const auto end = text.find('"', 1);
        if (end == std::string_view::npos) {
            refuse_csv("a quote is never closed");
        }
        field += text.substr(1, end - 1);
        text.remove_prefix(end + 1);
        field.append(text.starts_with('"') ? 1 : 0, '"');
    }
}

std::vector<CsvRecord> records_in(std::string_view text, char separator) {
    const std::string field_ends{separator, '\r', '\n'};
    std::vector<CsvRecord> records;
    for (bool starts_record = true; !text.empty();) {
        auto& record = starts_record ? records.emplace_back() : records.back();
        auto& field = record.emplace_back();
        const bool is_quoted = text.starts_with('"');
        take_quoted(text, field);
        const auto end = std::min(text.find_first_of(field_ends), text.size());
        if (is_quoted && end > 0) {
            refuse_csv("text follows a closing quote in row " + std::to_string(records.size()));
        }
        if (records.size() > sheet_rows || record.size() > sheet_columns) {
            throw std::runtime_error("it has more rows or columns than a sheet. Split it");
        }
        field += text.substr(0, end);
        text.remove_prefix(end);
        starts_record = !text.starts_with(separator);
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    }
    return records;
}

bool is_digits(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

// Digits that a number would lose.
bool is_code(std::string_view field) {
    return is_digits(field) && (field.size() > exact_digits || (field.size() > 1 && field[0] == '0'));
}

// Where semicolons part the fields, 1.234 may well be a thousand and more.
bool is_plain_number(std::string_view field, char separator) {
    field.remove_prefix(field.starts_with('-') ? 1 : 0);
    const auto whole = field.substr(0, field.find_first_not_of("0123456789"));
    const auto rest = field.substr(whole.size());
    // 12E3 is more often an id than a number.
    const bool has_fraction = rest.starts_with('.') || rest.find_first_of("+-") == 1;
    double number = 0;
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), number);
    return error == std::errc() && end == field.data() + field.size() && !whole.empty() && !is_code(whole) &&
           (rest.empty() || (has_fraction && separator != ';'));
}

// 2024-02-29, or that with 13:45:00.
bool is_iso_date(std::string_view field) {
    std::string shape(field.substr(0, 20));
    std::ranges::replace_if(shape, [](char letter) { return letter >= '0' && letter <= '9'; }, '0');
    if (shape != "0000-00-00" && shape != "0000-00-00 00:00:00" && shape != "0000-00-00T00:00:00") {
        return false;
    }
    const auto part = [&](std::size_t start, std::size_t size) {
        return start < field.size() ? std::stoi(std::string(field.substr(start, size))) : 0;
    };
    return part(0, 4) >= 1900 && (std::chrono::year(part(0, 4)) / part(5, 2) / part(8, 2)).ok() && part(11, 2) < 24 &&
           part(14, 2) < 60 && part(17, 2) < 60;
}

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

std::string flat_cell(std::string field, bool is_number) {
    const std::string start = "<table:table-cell office:value-type=";
    if (field.empty()) {
        return "<table:table-cell/>";
    }
    if (is_number) {
        return start + R"("float" office:value=")" + field + "\"/>";
    }
    if (is_iso_date(field)) {
        std::ranges::replace(field, ' ', 'T');
        return start + R"("date" table:style-name="date" office:date-value=")" + field + "\"/>";
    }
    return start + R"("string">)" + paragraphs_of(field) + "</table:table-cell>";
}

} // namespace

bool is_csv_name(const std::filesystem::path& file) {
    const auto extension = boost::to_lower_copy(file.extension().string());
    return extension == ".csv" || extension == ".tsv";
}

std::string workbook_of_csv(std::string_view text) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    const auto is_control = [](unsigned char byte) {
        return byte < ' ' && byte != '\t' && byte != '\r' && byte != '\n';
    };
    if (!is_utf8(text) || std::ranges::any_of(text, is_control)) {
        refuse_csv("it isn't plain text in UTF-8");
    }
    const char separator = separator_in(text);
    const auto records = records_in(text, separator);
    std::set<std::size_t> columns_of_codes;
    for (const auto& record : records) {
        for (std::size_t column = 0; column < record.size(); ++column) {
            if (is_code(record[column])) {
                columns_of_codes.insert(column);
            }
        }
    }
    std::string xml = flat_workbook_start;
    for (const auto& record : records) {
        xml += "<table:table-row>";
        for (std::size_t column = 0; column < record.size(); ++column) {
            const auto& field = record[column];
            xml += flat_cell(field, !columns_of_codes.contains(column) && is_plain_number(field, separator));
        }
        xml += "</table:table-row>\n";
    }
    return xml + "</table:table></office:spreadsheet></office:body></office:document>\n";
}

} // namespace pyforcalc::cli
