#include "archive/saved_cells.hpp"
#include "archive/xml_reader.hpp"
#include "codec/utf.hpp"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <utility>

namespace pyforcalc::archive {
namespace {

constexpr double seconds_in_a_day = 86'400;
// Far past a sheet's end, and small enough to add two of.
constexpr std::int32_t most_repeats = 1 << 29;

std::int32_t count_in(std::string_view text) {
    std::int32_t count = 1;
    std::from_chars(text.data(), text.data() + text.size(), count);
    return std::clamp(count, 1, most_repeats);
}

// The numbers between the letters and signs of "2024-02-15T08:30:00" or "PT36H30M00S".
std::vector<double> numbers_in(std::string_view text) {
    std::vector<double> numbers;
    for (auto at = text.find_first_of("0123456789"); at != std::string_view::npos;
         at = text.find_first_of("0123456789", at)) {
        const auto parsed = std::from_chars(text.data() + at, text.data() + text.size(), numbers.emplace_back(),
                                            std::chars_format::fixed);
        at = static_cast<std::size_t>(parsed.ptr - text.data());
    }
    return numbers;
}

double days_in(double hours, double minutes, double seconds) {
    return ((hours * 60 + minutes) * 60 + seconds) / seconds_in_a_day;
}

WantedCells::Value serial_of_date(std::string_view text, std::int32_t null_date) {
    auto parts = numbers_in(text);
    if (parts.size() < 3 || parts[0] > 32'767 || parts[1] > 12 || parts[2] > 31) {
        return codec::CellError::num;
    }
    parts.resize(6);
    using namespace std::chrono;
    const sys_days date = year(static_cast<int>(text.starts_with('-') ? -parts[0] : parts[0])) /
                          month(static_cast<unsigned>(parts[1])) / day(static_cast<unsigned>(parts[2]));
    return static_cast<double>(date.time_since_epoch().count() - null_date) + days_in(parts[3], parts[4], parts[5]);
}

WantedCells::Value serial_of_duration(std::string_view text) {
    const auto parts = numbers_in(text);
    if (parts.size() != 3) {
        return codec::CellError::num;
    }
    return (text.starts_with('-') ? -1 : 1) * days_in(parts[0], parts[1], parts[2]);
}

class OdsReader {
public:
    OdsReader(WantedCells& wanted, std::int32_t null_date) : wanted_(wanted), null_date_(null_date) {}

    void start(const XmlTag& tag) {
        const auto name = tag.name();
        // Comments, shapes and charts have paragraphs and tables of their own.
        if (skipped_depth_ > 0 || name == "shapes" || name == "dde-links" ||
            (is_in_cell_ && !is_in_paragraph_ && name != "p")) {
            ++skipped_depth_;
        } else if (is_in_cell_) {
            start_text(tag);
        } else if (name == "table") {
            cells_.first = {.sheet = cells_.first.sheet + 1};
        } else if (name == "table-row") {
            cells_.first.column = 0;
            cells_.rows = count_in(tag["number-rows-repeated"]);
        } else if (is_cell(name)) {
            start_cell(tag);
        }
    }

    void end(std::string_view name) {
        if (skipped_depth_ > 0) {
            --skipped_depth_;
        } else if (name == "p") {
            is_in_paragraph_ = false;
        } else if (is_cell(name)) {
            end_cell();
        } else if (name == "table-row") {
            cells_.first.row = std::min(cells_.first.row + cells_.rows, most_repeats);
        }
    }

    void add_text(std::string_view piece) {
        if (is_in_paragraph_ && skipped_depth_ == 0 && !targets_.empty()) {
            wanted_.count_text(piece.size());
            *text_ += piece;
        }
    }

private:
    static bool is_cell(std::string_view name) { return name == "table-cell" || name == "covered-table-cell"; }

    void start_text(const XmlTag& tag) {
        if (tag.name() == "p") {
            is_in_paragraph_ = true;
            const bool is_first = !text_;
            text_ = text_.value_or("");
            add_text(is_first ? "" : "\n");
        } else if (tag.name() == "s") {
            add_text(std::string(std::min(count_in(tag["c"]), 1 << 16), ' '));
        } else if (tag.name() == "tab" || tag.name() == "line-break") {
            add_text(tag.name() == "tab" ? "\t" : "\n");
        }
    }

    void start_cell(const XmlTag& tag) {
        is_in_cell_ = true;
        cells_.columns = count_in(tag["number-columns-repeated"]);
        const auto type = tag.find("value-type", ":office:").value_or("");
        is_error_ = tag.find("value-type", "calcext") == "error";
        targets_ = type.empty() && !is_error_ ? std::vector<WantedCells::Value*>() : wanted_.within(cells_);
        value_ = {};
        if (targets_.empty()) {
            return;
        }
        if (type == "date") {
            value_ = serial_of_date(tag["date-value"], null_date_);
        } else if (type == "time") {
            value_ = serial_of_duration(tag["time-value"]);
        } else if (type == "boolean" && !tag.find("value")) {
            value_ = tag["boolean-value"] == "true" ? 1.0 : 0.0;
        } else if (type != "string") {
            value_ = WantedCells::number_in(tag["value"]);
        } else if (const auto text = tag.find("string-value")) {
            value_ = codec::utf16_of(*text);
        }
    }

    void end_cell() {
        const auto text = std::exchange(text_, std::nullopt).value_or("");
        if (is_error_) {
            value_ = WantedCells::error_named(text);
        } else if (std::holds_alternative<std::monostate>(value_)) {
            value_ = codec::utf16_of(text);
        }
        for (auto* target : std::exchange(targets_, {})) {
            const auto* string = std::get_if<std::u16string>(&value_);
            wanted_.count_text(string != nullptr ? string->size() : 0);
            *target = value_;
        }
        is_in_cell_ = is_in_paragraph_ = false;
        cells_.first.column = std::min(cells_.first.column + cells_.columns, most_repeats);
    }

    WantedCells& wanted_;
    std::int32_t null_date_;
    formula::Block cells_{.first = {.sheet = -1}}; // that the open cell stands for
    std::vector<WantedCells::Value*> targets_;
    WantedCells::Value value_;
    std::optional<std::string> text_;
    std::size_t skipped_depth_ = 0;
    bool is_in_cell_ = false;
    bool is_in_paragraph_ = false;
    bool is_error_ = false;
};

} // namespace

SavedGrids saved_in_ods(const std::function<void(const TakeBytes&)>& content, const std::vector<formula::Block>& blocks,
                        std::int32_t null_date) {
    WantedCells wanted(blocks);
    OdsReader reader(wanted, null_date);
    read_xml("content.xml", content,
             {.on_start = [&](const XmlTag& tag) { reader.start(tag); },
              .on_end = [&](std::string_view name) { reader.end(name); },
              .on_text = [&](std::string_view piece) { reader.add_text(piece); }});
    return std::move(wanted).finish();
}

} // namespace pyforcalc::archive
