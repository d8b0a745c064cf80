#include "cli/csv_table.hpp"

#include "cli/failure.hpp"
#include "cli/run_files.hpp"
#include "platform/files.hpp"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <span>
#include <utility>

#include <boost/algorithm/string.hpp>

namespace pyforcalc::cli {
namespace {

constexpr std::size_t exact_digits = 15;
constexpr std::size_t longest_example = 40;
constexpr std::size_t most_named_columns = 8;

bool is_digits(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

// Digits that a number would lose.
bool is_code(std::string_view field) {
    return is_digits(field) && (field.size() > exact_digits || (field.size() > 1 && field[0] == '0'));
}

bool is_plain_number(std::string_view field) {
    field.remove_prefix(field.starts_with('-') ? 1 : 0);
    const auto whole = field.substr(0, field.find_first_not_of("0123456789"));
    const auto rest = field.substr(whole.size());
    // 12E3 is more often an id than a number.
    const bool has_fraction = rest.starts_with('.') || rest.find_first_of("+-") == 1;
    double number = 0;
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), number);
    return error == std::errc() && end == field.data() + field.size() && !whole.empty() && !is_code(whole) &&
           (rest.empty() || has_fraction);
}

// Such as 1.234 or -12.345.678, if `sign` is the point.
bool is_in_thousands(std::string_view field, char sign) {
    field.remove_prefix(field.starts_with('-') ? 1 : 0);
    const auto size = field.size();
    for (; field.size() > 4 && field[field.size() - 4] == sign && is_digits(field.substr(field.size() - 3));) {
        field.remove_suffix(4);
    }
    return field.size() < size && field.size() <= 3 && is_digits(field) && field[0] != '0';
}

// With a decimal point, and with no signs for thousands.
std::string respelled_number(const std::string& field, char decimal_sign) {
    const char thousands_sign = decimal_sign == ',' ? '.' : ',';
    const auto end = std::min(field.find(decimal_sign), field.size());
    auto whole = field.substr(0, end);
    if (is_in_thousands(whole, thousands_sign)) {
        std::erase(whole, thousands_sign);
    }
    if (whole.find(thousands_sign) != std::string::npos) {
        return {};
    }
    return end == field.size() ? whole : whole + "." + field.substr(end + 1);
}

bool has_decimal_comma(const std::string& field) {
    return field.find(',') != std::string::npos && !is_in_thousands(field, ',') &&
           is_plain_number(respelled_number(field, ','));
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

std::string bare_field(const std::string& field) {
    return boost::trim_copy_if(field, [](char letter) { return letter == ' '; });
}

bool is_logical(const std::string& field) {
    return field == "TRUE" || field == "FALSE" || field == "True" || field == "False" || field == "true" ||
           field == "false";
}

// What the rest of a column says about how to read one of its fields.
struct ColumnFacts {
    bool has_codes = false;
    std::size_t filled = 0;
    std::size_t logicals = 0;
};

class FieldReader {
public:
    FieldReader(const CsvRecords& records, const CsvDialect& dialect)
        : decimal_sign_(dialect.decimal_sign), has_semicolons_(records.separator == ';') {
        for (const auto& row : records.rows) {
            columns_.resize(std::max(columns_.size(), row.size()));
            for (std::size_t column = 0; column < row.size(); ++column) {
                const auto field = bare_field(row[column]);
                columns_[column].has_codes |= is_code(field);
                columns_[column].filled += field.empty() ? 0 : 1;
                columns_[column].logicals += is_logical(field) ? 1 : 0;
                has_decimal_commas_ |= has_decimal_comma(field);
            }
        }
    }

    [[nodiscard]] CsvValue read(const std::string& written, std::size_t column) const {
        using enum CsvValue::Type;
        const auto& facts = columns_.at(column);
        auto field = bare_field(written);
        if (const auto digits = decimal_sign_ ? respelled_number(field, *decimal_sign_) : field;
            !facts.has_codes && is_plain_number(digits) && !is_point_in_doubt(field)) {
            return {number, digits};
        }
        if (is_iso_date(field)) {
            std::ranges::replace(field, ' ', 'T');
            return {field.find('T') == std::string::npos ? date : date_time, field};
        }
        // Among other words, True is a word.
        if (is_logical(field) && 2 * facts.logicals >= facts.filled) {
            return {logical, boost::to_lower_copy(field)};
        }
        return {text, written};
    }

private:
    // Where semicolons part the fields, or commas are decimal signs, 1.234 may well be a thousand and more.
    [[nodiscard]] bool is_point_in_doubt(const std::string& field) const {
        return !decimal_sign_ && ((has_semicolons_ && field.find('.') != std::string::npos) ||
                                  (has_decimal_commas_ && is_in_thousands(field, '.')));
    }

    std::optional<char> decimal_sign_;
    bool has_semicolons_;
    bool has_decimal_commas_ = false;
    std::vector<ColumnFacts> columns_;
};

bool is_converted(const CsvValue& value) {
    return value.type != CsvValue::Type::text;
}

// For each column, how many more of its values were converted than stay text.
std::vector<std::ptrdiff_t> converted_majorities(std::span<const std::vector<CsvValue>> rows) {
    std::vector<std::ptrdiff_t> majorities;
    for (const auto& values : rows) {
        majorities.resize(std::max(majorities.size(), values.size()));
        for (std::size_t column = 0; column < values.size(); ++column) {
            if (!values[column].text.empty()) {
                majorities[column] += is_converted(values[column]) ? 1 : -1;
            }
        }
    }
    return majorities;
}

void doubt_text_columns(CsvTable& table) {
    // Titles and headers come before it.
    const auto body =
        std::ranges::find_if(table.rows, [](const auto& row) { return std::ranges::any_of(row, is_converted); });
    const auto majorities = converted_majorities({body, table.rows.end()});
    const auto is_odd_one_out = [&](std::size_t row, std::size_t column) {
        const auto& value = table.rows[row][column];
        return std::cmp_greater_equal(row, body - table.rows.begin()) && majorities[column] > 0 &&
               !is_converted(value) && !bare_field(value.text).empty();
    };
    std::vector<std::string> examples;
    std::vector<bool> is_named;
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        const auto& values = table.rows[row];
        is_named.resize(std::max(is_named.size(), values.size()));
        for (std::size_t column = 0; column < values.size(); ++column) {
            if (!is_named[column] && (values[column].is_doubtful() || is_odd_one_out(row, column))) {
                is_named[column] = true;
                const auto& text = values[column].text;
                examples.push_back((text.size() > longest_example ? "a long text" : '"' + text + '"') + " (row " +
                                   std::to_string(row + 1) + ", column " + std::to_string(column + 1) + ")");
            }
        }
    }
    if (examples.size() > most_named_columns) {
        examples[most_named_columns] = "more in other columns";
        examples.resize(most_named_columns + 1);
    }
    if (!examples.empty()) {
        table.doubts.push_back("Values like these stay text, which sums leave out: " + boost::join(examples, ", ") +
                               ". Only plain numbers and dates like 2024-02-29 are converted, and no column with codes "
                               "like 007. For 1,5 or 1.234, name the decimal sign with --decimal.");
    }
}

} // namespace

CsvValue CsvValue::of(const std::string& field, const CsvDialect& dialect) {
    return FieldReader({.rows = {{field}}}, dialect).read(field, 0);
}

bool CsvValue::is_doubtful() const {
    if (type != Type::text || text.size() > longest_example || text.find_first_of("0123456789") == std::string::npos) {
        return false;
    }
    constexpr std::size_t longest_unit = 4;
    if (const auto space = text.find(' '); space != std::string::npos && text.size() - space - 1 <= longest_unit &&
                                           is_plain_number(std::string_view(text).substr(0, space))) {
        return true;
    }
    auto rest = boost::to_lower_copy(text);
    for (const char* part :
         {"€",       "£",        "¥",        "−",        "’",     "\u00a0", "\u202f", "\u2009", "usd",    "eur",
          "gbp",     "chf",      "january",  "february", "march", "april",  "june",   "july",   "august", "september",
          "october", "november", "december", "jan",      "feb",   "mar",    "apr",    "may",    "jun",    "jul",
          "aug",     "sep",      "oct",      "nov",      "dec",   "am",     "pm",     "utc"}) {
        boost::erase_all(rest, part);
    }
    // The letters of 1e5 and of 2024-02-29T13:45Z come after a digit.
    return rest.find_first_not_of("0123456789 .,'+-/:%$()=\"etz") == std::string::npos &&
           rest.find_first_of("0123456789") < rest.find_first_of("etz");
}

CsvTable CsvTable::read(const std::filesystem::path& file, const CsvDialect& dialect) {
    const auto text = platform::read_text(checked_workbook(file));
    const bool is_tsv = boost::iends_with(file.native(), ".tsv") && text.find('\t') != std::string::npos;
    try {
        const auto records = CsvRecords::of(text, is_tsv ? dialect.separator.value_or('\t') : dialect.separator);
        const FieldReader reader(records, dialect);
        CsvTable table{.rows = {}, .separator = records.separator, .doubts = records.doubts};
        for (const auto& record : records.rows) {
            auto& row = table.rows.emplace_back();
            for (const auto& field : record) {
                row.push_back(reader.read(field, row.size()));
            }
        }
        doubt_text_columns(table);
        return table;
    } catch (const std::runtime_error& fault) {
        throw BadInput("cannot open " + file.string() + ": " + fault.what());
    }
}

std::string CsvTable::account(const std::filesystem::path& file) const {
    return file.filename().string() +
           (separator == no_separator ? " was read as one column."
                                      : " was split at " + separator_name(separator) + ".") +
           (doubts.empty() ? "" : " ") + boost::join(doubts, " ");
}

bool is_csv_name(const std::filesystem::path& file) {
    const auto extension = boost::to_lower_copy(file.extension().string());
    return extension == ".csv" || extension == ".tsv" || extension == ".txt";
}

} // namespace pyforcalc::cli
