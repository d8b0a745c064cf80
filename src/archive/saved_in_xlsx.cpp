#include "archive/saved_cells.hpp"
#include "archive/xlsx_parts.hpp"

#include <charconv>
#include <utility>

namespace pyforcalc::archive {
namespace {

using SharedStringUses = std::multimap<std::size_t, WantedCells::Value*>;

// Gathers the text of <v> and <t>, without the readings that Japanese text has in <rPh>.
class TextGatherer {
public:
    explicit TextGatherer(WantedCells& wanted) : wanted_(wanted) {}

    void start(std::string_view tag) {
        is_in_reading_ |= tag == "rPh";
        is_in_text_ = !is_in_reading_ && (tag == "v" || tag == "t");
    }
    void end(std::string_view tag) {
        is_in_reading_ &= tag != "rPh";
        is_in_text_ = false;
    }
    void add(std::string_view piece) {
        if (is_in_text_) {
            wanted_.count_text(piece.size());
            text_ += piece;
        }
    }
    std::string take() { return std::exchange(text_, {}); }

private:
    WantedCells& wanted_;
    std::string text_;
    bool is_in_text_ = false;
    bool is_in_reading_ = false;
};

void store_xlsx_value(WantedCells::Value& value, std::string_view type, const std::string& text,
                      SharedStringUses& uses) {
    if (text.empty()) {
        return;
    }
    if (std::size_t number = 0;
        type == "s" && std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc{}) {
        uses.emplace(number, &value);
    } else if (type == "e") {
        value = WantedCells::error_named(text);
    } else if (type == "b") {
        value = text == "1" || text == "true" ? 1.0 : 0.0;
    } else {
        value = type.empty() || type == "n" ? WantedCells::number_in(text) : unescaped(text);
    }
}

void read_sheet(const ZipReader& zip, const std::string& part, std::int32_t sheet, WantedCells& wanted,
                SharedStringUses& uses) {
    // A row or a cell that doesn't give its place follows the last one.
    formula::Position at{.sheet = sheet, .row = -1};
    WantedCells::Value* value = nullptr;
    std::string type;
    TextGatherer text(wanted);
    const auto on_start = [&](const XmlTag& tag) {
        text.start(tag.name());
        if (tag.name() == "row") {
            const auto first = block_named("A" + std::string(tag["r"]), sheet);
            at = {.sheet = sheet, .row = first ? first->first.row : at.row + 1, .column = -1};
        } else if (tag.name() == "c") {
            const auto named = block_named(tag["r"], sheet);
            at = named ? named->first : formula::Position{.sheet = sheet, .row = at.row, .column = at.column + 1};
            const auto found = wanted.within({.first = at});
            value = found.empty() ? nullptr : found.front();
            type = tag["t"];
        }
    };
    const auto on_end = [&](std::string_view name) {
        text.end(name);
        if (name == "c" && value != nullptr) {
            store_xlsx_value(*std::exchange(value, nullptr), type, text.take(), uses);
        }
    };
    const auto on_text = [&](std::string_view piece) { text.add(value != nullptr ? piece : ""); };
    read_xml(zip, part, largest_sheet_part, {on_start, on_end, on_text});
}

void read_shared_strings(const ZipReader& zip, const std::string& part, WantedCells& wanted,
                         const SharedStringUses& uses) {
    std::size_t number = 0;
    auto next = uses.begin();
    TextGatherer text(wanted);
    const auto is_wanted = [&] { return next != uses.end() && next->first == number; };
    const auto on_end = [&](std::string_view name) {
        text.end(name);
        if (name == "si") {
            for (const auto string = unescaped(text.take()); is_wanted(); ++next) {
                wanted.count_text(string.size());
                *next->second = string;
            }
            ++number;
        }
    };
    read_xml(zip, part, largest_sheet_part,
             {.on_start = [&](const XmlTag& tag) { text.start(tag.name()); },
              .on_end = on_end,
              .on_text = [&](std::string_view piece) { text.add(is_wanted() ? piece : ""); }});
}

} // namespace

SavedGrids saved_in_xlsx(const ZipReader& zip, const std::vector<formula::Block>& blocks) {
    const auto parts = XlsxParts::of(zip);
    WantedCells wanted(blocks);
    SharedStringUses uses;
    for (std::int32_t sheet = 0; std::cmp_less(sheet, parts.sheets.size()); ++sheet) {
        if (wanted.has_any_on(sheet)) {
            read_sheet(zip, parts.sheets[sheet].part, sheet, wanted, uses);
        }
    }
    if (const auto strings = parts.part_of_kind("sharedstrings"); strings && !uses.empty()) {
        read_shared_strings(zip, *strings, wanted, uses);
    }
    return std::move(wanted).finish();
}

} // namespace pyforcalc::archive
