#include "cli/csv_records.hpp"

#include "cli/text.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

namespace pyforcalc::cli {
namespace {

constexpr std::size_t sheet_rows = 1'048'576;
constexpr std::size_t sheet_columns = 16'384;
constexpr std::size_t sampled_lines = 1'000;
// Of two that fit equally well, the earlier is less likely to be part of a text.
constexpr std::string_view usual_separators = "\t;,|";

[[noreturn]] void refuse_csv(const std::string& cause) {
    throw std::runtime_error(cause + ". Open it in LibreOffice, save it as .ods, and use that");
}

// The first lines that aren't empty, with one quote in place of each quoted field.
std::vector<std::string> bare_lines(std::string_view text) {
    std::vector<std::string> lines;
    std::string line;
    for (std::size_t at = 0; at <= text.size() && lines.size() < sampled_lines; ++at) {
        if (at == text.size() || text[at] == '\r' || text[at] == '\n') {
            if (line.find_first_not_of(' ') != std::string::npos) {
                lines.push_back(line);
            }
            line.clear();
            continue;
        }
        // A quote within a field is a letter like any other, as in 5" disk.
        const auto before = line.find_last_not_of(' ');
        if (text[at] == '"' &&
            (before == std::string::npos || usual_separators.find(line[before]) != std::string::npos)) {
            auto end = text.find('"', at + 1);
            while (end != std::string_view::npos && text.substr(end).starts_with("\"\"")) {
                end = text.find('"', end + 2);
            }
            at = std::min(end, text.size() - 1);
        }
        line += text[at];
    }
    return lines;
}

// As in "Meier, Jo" and "1,5".
bool has_only_commas_of_prose(std::string_view line) {
    const auto is_digit = [&](std::size_t at) { return at < line.size() && line[at] >= '0' && line[at] <= '9'; };
    for (auto at = line.find(','); at != std::string_view::npos; at = line.find(',', at + 1)) {
        if (!line.substr(at).starts_with(", ") && !(is_digit(at - 1) && is_digit(at + 1))) {
            return false;
        }
    }
    return true;
}

using LinesByWidth = std::map<std::size_t, std::size_t>;

std::pair<std::size_t, std::size_t> commonest_width(const LinesByWidth& widths) {
    std::pair<std::size_t, std::size_t> commonest;
    for (const auto& width : widths) {
        if (width.second >= commonest.second) {
            commonest = width;
        }
    }
    return commonest;
}

struct SeparatorFit {
    char separator;
    LinesByWidth widths{}; // of the lines that it splits
    std::size_t split_lines = 0;
    std::size_t score = 0;

    SeparatorFit(char candidate, const std::vector<std::string>& lines) : separator(candidate) {
        LinesByWidth convincing;
        for (const auto& line : lines) {
            const auto width = static_cast<std::size_t>(std::ranges::count(line, separator)) + 1;
            if (width == 1) {
                continue;
            }
            ++widths[width];
            ++split_lines;
            if (separator != ',' || line.find_first_of("\t;|") == std::string::npos ||
                !has_only_commas_of_prose(line)) {
                ++convincing[width];
                ++score;
            }
        }
        score += commonest_width(convincing).second;
    }
};

char find_separator(const std::vector<std::string>& lines, std::vector<std::string>& doubts) {
    std::vector<SeparatorFit> fits;
    for (const char candidate : usual_separators) {
        fits.emplace_back(candidate, lines);
    }
    const auto& best = *std::ranges::max_element(fits, {}, &SeparatorFit::score);
    if (best.split_lines == 0) {
        return no_separator;
    }
    const bool may_be_prose = best.separator == ',' && std::ranges::all_of(lines, has_only_commas_of_prose);
    const bool is_like_a_table = best.widths.size() == 1 && !best.widths.contains(2);
    const bool splits_few = best.separator != ',' && best.split_lines == 1 && lines.size() > 2;
    if (splits_few || (may_be_prose && best.split_lines < lines.size() && !is_like_a_table)) {
        doubts.push_back("Only some rows have " + separator_name(best.separator) +
                         ", so they were kept as text; if they part columns, pass --separator.");
        return no_separator;
    }
    if (may_be_prose && best.widths.contains(2)) {
        doubts.emplace_back(
            "The commas could also be decimal signs or text in one column; if so, pass --separator none.");
    }
    for (const auto& other : fits) {
        if (&other != &best && commonest_width(other.widths).second >= commonest_width(best.widths).second) {
            doubts.push_back("It would split as evenly at " + separator_name(other.separator) +
                             "; if that is meant, pass --separator.");
        }
    }
    return best.separator;
}

// As in "a, b, c", where the spaces belong to no field.
bool is_always_spaced(const std::vector<std::string>& lines, char separator) {
    return separator != ' ' && separator != no_separator && std::ranges::all_of(lines, [&](const std::string& line) {
               return std::ranges::adjacent_find(
                          line, [&](char first, char next) { return first == separator && next != ' '; }) == line.end();
           });
}

void take_quoted(std::string_view& text, std::string& field, std::size_t row) {
    while (text.starts_with('"')) {
        const auto end = text.find('"', 1);
        if (end == std::string_view::npos) {
            refuse_csv("a quote in row " + std::to_string(row) + " is never closed");
        }
        field += text.substr(1, end - 1);
        text.remove_prefix(end + 1);
        field.append(text.starts_with('"') ? 1 : 0, '"');
    }
}

std::vector<CsvRecord> records_in(std::string_view text, char separator, bool is_spaced) {
    const std::string field_ends{separator, '\r', '\n'};
    std::vector<CsvRecord> records;
    for (bool starts_record = true; !text.empty() || !starts_record;) {
        auto& record = starts_record ? records.emplace_back() : records.back();
        auto& field = record.emplace_back();
        const auto spaces = separator == ' ' ? 0 : std::min(text.find_first_not_of(' '), text.size());
        const bool is_quoted = text.substr(spaces).starts_with('"');
        text.remove_prefix(is_quoted || (is_spaced && !starts_record) ? spaces : 0);
        take_quoted(text, field, records.size());
        const auto end = std::min(text.find_first_of(field_ends), text.size());
        if (is_quoted && text.find_first_not_of(' ') < end) {
            refuse_csv("text follows a closing quote in row " + std::to_string(records.size()) +
                       ", when it is split at " + separator_name(separator));
        }
        if (records.size() > sheet_rows || record.size() > sheet_columns) {
            throw std::runtime_error("it has more rows or columns than a sheet. Split it");
        }
        field += text.substr(0, is_quoted ? 0 : end);
        text.remove_prefix(end);
        starts_record = separator == no_separator || !text.starts_with(separator);
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    }
    return records;
}

void doubt_uneven_rows(CsvRecords& records) {
    const auto is_blank = [](const CsvRecord& row) { return std::ranges::all_of(row, &std::string::empty); };
    LinesByWidth widths;
    for (const auto& row : records.rows) {
        if (!is_blank(row)) {
            ++widths[row.size()];
        }
    }
    if (widths.size() < 2) {
        return;
    }
    const auto usual = commonest_width(widths).first;
    const auto is_odd = [&](const CsvRecord& row) { return row.size() != usual && !is_blank(row); };
    const auto odd = std::ranges::find_if(records.rows, is_odd);
    const auto others = std::ranges::count_if(records.rows, is_odd) - 1;
    records.doubts.push_back("Most rows have " + std::to_string(usual) + " fields, but row " +
                             std::to_string(odd - records.rows.begin() + 1) + " has " + std::to_string(odd->size()) +
                             (others > 0 ? ", and " + std::to_string(others) + " more differ" : "") +
                             ": look for a title, a footer or a separator that lacks quotes.");
}

// Excel's way to name the separator: a first line such as sep=;
std::optional<char> take_declared_separator(std::string_view& text) {
    constexpr std::string_view start = "sep=";
    if (!text.starts_with(start) || text.find_first_of("\r\n") != start.size() + 1) {
        return std::nullopt;
    }
    const char separator = text[start.size()];
    text.remove_prefix(start.size() + 1);
    text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
    return separator;
}

} // namespace

CsvRecords CsvRecords::of(std::string_view text, std::optional<char> separator) {
    text = without_byte_order_mark(text);
    const auto is_control = [](unsigned char byte) {
        return byte < ' ' && byte != '\t' && byte != '\r' && byte != '\n';
    };
    if (!is_utf8(text)) {
        refuse_csv("it isn't plain text in UTF-8");
    }
    if (const auto* control = std::ranges::find_if(text, is_control); control != text.end()) {
        refuse_csv("it isn't plain text in UTF-8: line " + std::to_string(std::count(text.begin(), control, '\n') + 1) +
                   " holds the control character " + printable({control, 1}));
    }
    const auto declared = take_declared_separator(text);
    separator = separator ? separator : declared;
    const auto lines = bare_lines(text);
    CsvRecords records;
    records.separator = separator ? *separator : find_separator(lines, records.doubts);
    records.rows = records_in(text, records.separator, is_always_spaced(lines, records.separator));
    doubt_uneven_rows(records);
    return records;
}

std::string separator_name(char separator) {
    const std::map<char, std::string> names{
        {',', "commas"}, {';', "semicolons"}, {'\t', "tabs"}, {' ', "spaces"}, {no_separator, "line ends"}};
    return names.contains(separator) ? names.at(separator) : std::string{'"', separator, '"'};
}

} // namespace pyforcalc::cli
