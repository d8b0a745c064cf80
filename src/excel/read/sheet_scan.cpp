#include "excel/read/sheet_scan.hpp"

#include "excel/read/calc_spelling.hpp"
#include "excel/read/py_call.hpp"

#include <algorithm>
#include <utility>

namespace pyforcalc::excel {
namespace {

// Excel allows 8,192 characters.
constexpr std::size_t longest_formula_bytes = 64'000;
constexpr std::size_t most_found_cells = 500'000;
constexpr std::size_t most_formula_text = 32'000'000;

// A quick test, which spares most formulas the lexer.
bool may_be_special(std::string_view text) {
    return text.find_first_of("_[") != std::string_view::npos;
}

void add_field_names(SheetScan& scan, std::u16string_view text, const std::string& part) {
    constexpr std::size_t most_field_names = 1000;
    std::ranges::move(field_names_in(text), std::inserter(scan.field_names, scan.field_names.end()));
    check_count(scan.field_names.size(), most_field_names, part, "names of fields");
}

class SheetScanner {
public:
    SheetScanner(SheetScan& scan, const std::string& part, std::int32_t sheet)
        : scan_(scan), part_(part), at_{.sheet = sheet, .row = -1} {}

    // A row or a cell that doesn't give its place follows the last one.
    void start(const archive::XmlTag& tag) {
        const auto name = tag.name();
        is_in_formula_ = name == "f";
        if (name == "row") {
            const auto first = archive::block_named("A" + std::string(tag["r"]), at_.sheet);
            at_.row = first ? first->first.row : next_after(at_.row);
            at_.column = -1;
        } else if (name == "c") {
            const auto named = archive::block_named(tag["r"], at_.sheet);
            at_.row = named ? named->first.row : at_.row;
            at_.column = named ? named->first.column : next_after(at_.column);
            cell_ = {.rich_number = tag["t"] == "e" ? index_in(tag["vm"]) : std::nullopt,
                     .is_dynamic = tag.find("cm").has_value(),
                     .is_text = tag["t"] == "str"};
        } else if (is_in_formula_) {
            cell_.has_formula = true;
            cell_.shared_number = tag["t"] == "shared" ? index_in(tag["si"]) : std::nullopt;
        }
        is_in_value_ = name == "v";
        // Programs that compute nothing write an empty <v/>.
        cell_.has_value |= name == "is" || (is_in_value_ && cell_.is_text);
    }

    void add_text(std::string_view piece) {
        cell_.has_value |= is_in_value_;
        if (is_in_formula_) {
            check_count(cell_.text.append(piece).size(), longest_formula_bytes, part_, "bytes in one formula");
        }
    }

    void end(std::string_view name) {
        is_in_formula_ = is_in_value_ = false;
        if (name == "c") {
            keep(std::exchange(cell_, {}));
        }
    }

private:
    struct ScannedCell {
        std::optional<std::size_t> rich_number{};
        bool is_dynamic = false;
        bool is_text = false;
        bool has_formula = false;
        bool has_value = false;
        std::optional<std::size_t> shared_number{};
        std::string text{};
    };

    static std::int32_t next_after(std::int32_t index) { return std::min(index, INT32_MAX - 1) + 1; }

    void keep(const ScannedCell& cell) {
        if (cell.rich_number) {
            scan_.rich_cells[at_] = *cell.rich_number;
            if (!cell.has_formula) {
                scan_.rich_constants.insert(at_);
            }
        }
        const auto text = may_be_special(cell.text) ? archive::unescaped(cell.text) : u"";
        const bool is_python = calls_excel_python(text);
        // Only the first cell of a shared formula has its text.
        if (is_python || needs_respelling(text) || (cell.shared_number && shared_.contains(*cell.shared_number))) {
            check_count(scan_.text_length += is_python ? text.size() : 0, most_formula_text, part_,
                        "characters in Python formulas");
            scan_.formulas[at_] = {
                .py_call = is_python ? text : u"", .is_dynamic = cell.is_dynamic, .has_cached_value = cell.has_value};
            add_field_names(scan_, text, part_);
            if (cell.shared_number) {
                shared_.insert(*cell.shared_number);
            }
        }
        check_count(std::max({scan_.formulas.size(), scan_.rich_cells.size(), shared_.size()}), most_found_cells, part_,
                    "cells to convert");
    }

    SheetScan& scan_;
    const std::string& part_;
    formula::Position at_;
    ScannedCell cell_;
    std::set<std::size_t> shared_;
    bool is_in_formula_ = false;
    bool is_in_value_ = false;
};

} // namespace

void SheetScan::add_sheet(PartReader& reader, const std::string& part, std::int32_t sheet) {
    SheetScanner scanner(*this, part, sheet);
    reader.read_sheet(part, {.on_start = [&](const archive::XmlTag& tag) { scanner.start(tag); },
                             .on_end = [&](std::string_view name) { scanner.end(name); },
                             .on_text = [&](std::string_view piece) { scanner.add_text(piece); }});
}

void SheetScan::add_defined_names(PartReader& reader, const std::string& workbook_part) {
    std::string text;
    const auto on_end = [&](std::string_view name) {
        add_field_names(*this, name == "definedName" ? archive::unescaped(text) : u"", workbook_part);
    };
    reader.read_xml(
        workbook_part,
        {.on_start = [&](const archive::XmlTag&) { text.clear(); },
         .on_end = on_end,
         .on_text = [&](std::string_view piece) { text += piece.substr(0, longest_formula_bytes - text.size()); }});
}

} // namespace pyforcalc::excel
