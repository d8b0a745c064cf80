#include "chat/tools/written_cells.hpp"

#include "chat/tools/iso_time.hpp"
#include "chat/tools/reply_text.hpp"
#include "edit/formula_parser.hpp"
#include "edit/script_functions.hpp"
#include "engine/error_codes.hpp"
#include "formula/array_use.hpp"
#include "formula/function_calls.hpp"
#include "office/from_calc.hpp"
#include "office/strings.hpp"

#include <algorithm>
#include <cmath>

namespace pyforcalc::chat {
namespace {

// Such as 12.5, 1,200, $5 or 15%. Digits after a leading zero are a code, and meant as text.
bool looks_like_number(std::string_view text) {
    const bool is_code = text.size() > 1 && text[0] == '0' && text[1] != '.';
    text.remove_prefix(text.starts_with('-') ? 1 : 0);
    return !is_code && text.find_first_not_of("0123456789.,$%") == std::string_view::npos &&
           text.find_first_of("0123456789") != std::string_view::npos;
}

// Such as 2024-03-01 10:30, 3/1/2024 or 9:30.
bool looks_like_time(std::string_view text) {
    return text.find_first_of("0123456789") == 0 &&
           text.find_first_not_of("0123456789-/:.+ TZAPM") == std::string_view::npos &&
           (text.find(':') != std::string_view::npos || std::ranges::count(text, '/') == 2 ||
            (text.find('-') == 4 && std::ranges::count(text, '-') == 2));
}

class CellConverter {
public:
    CellConverter(const ToolCall& call, WrittenCells& cells)
        : call_(call), cells_(cells), null_date_(calc::null_date_of(call.workbook.document().model())) {}

    calc::EntryKind convert(const Json& value, const calc::Position& position, calc::Any& content) {
        if (value.is_null()) {
            return put_text({}, content);
        }
        if (value.is_boolean()) {
            content <<= value.get<bool>() ? 1.0 : 0.0;
            return calc::EntryKind::logical;
        }
        if (value.is_number()) {
            return put_number(value, content);
        }
        if (value.is_string()) {
            return put_string(value.get_ref<const std::string&>(), content);
        }
        if (const auto* text = only_member(value, "text")) {
            return put_text(*text, content);
        }
        if (const auto* formula = only_member(value, "formula")) {
            return put_formula(*formula, position, content);
        }
        if (const auto* error = only_member(value, "error")) {
            cells_.entry.errors.emplace_back(position, error_named(*error));
            content <<= rtl::OUString();
            return calc::EntryKind::formula;
        }
        throw std::invalid_argument(
            value.contains("next_text_offset")
                ? "this text was cut by read_range. Read the rest, and write all of it"
                : R"(a cell is null, a number, a boolean, a string, {"text": ...}, {"formula": ...} or {"error": ...})");
    }

private:
    static const std::string* only_member(const Json& value, const char* key) {
        return value.size() == 1 && value.contains(key) ? value[key].get_ptr<const std::string*>() : nullptr;
    }

    static codec::CellError error_named(const std::string& name) {
        std::string names;
        for (const auto code : engine::calc_error_codes) {
            const auto error = engine::error_of_calc_code(code);
            if (codec::error_name(error) == name) {
                return error;
            }
            names.append(" ").append(codec::error_name(error));
        }
        throw std::invalid_argument("the errors that can be written are" + names);
    }

    calc::EntryKind put_number(const Json& value, calc::Any& content) {
        constexpr std::int64_t most_exact = std::int64_t{1} << 53;
        const bool is_too_long = value.is_number_unsigned()
                                     ? value.get<std::uint64_t>() > most_exact
                                     : value.is_number_integer() && (value > most_exact || value < -most_exact);
        if (is_too_long) {
            cells_.notes.insert("Integers beyond 2^53 were written as text, to keep every digit.");
            return put_text(value.dump(), content);
        }
        // Saving rounds to 15 digits, and the JSON parser has rounded an integer of more than 64 bits already.
        constexpr double least_of_16_digits = 1e15;
        if (std::abs(value.get<double>()) >= least_of_16_digits) {
            cells_.notes.insert("A saved number keeps about 15 digits. To keep every digit, write a string.");
        }
        content <<= value.get<double>();
        return calc::EntryKind::number;
    }

    calc::EntryKind put_string(const std::string& text, calc::Any& content) {
        if (const auto time = iso_time_of(text, null_date_)) {
            content <<= time->days;
            return time->kind;
        }
        if (text.starts_with('=')) {
            cells_.notes.insert(R"(Strings that start with = were written as text. A formula is {"formula": "=..."}.)");
        } else if (looks_like_number(text)) {
            cells_.notes.insert("Strings that look like numbers were written as text, which SUM leaves out. For a "
                                "number, pass a JSON number.");
        } else if (looks_like_time(text)) {
            cells_.notes.insert("Strings that look like dates or times were written as text. A date or time must be "
                                "valid, and exactly like 2024-02-29, 2024-02-29T13:45:00 or 13:45:00.");
        }
        return put_text(text, content);
    }

    calc::EntryKind put_text(const std::string& text, calc::Any& content) {
        if (std::ranges::any_of(text, [](unsigned char byte) { return byte < ' ' && byte != '\n'; })) {
            cells_.notes.insert("Calc may drop tabs and other control characters from text, at the latest on saving.");
        }
        content <<= calc::from_utf8(text);
        return text.empty() ? calc::EntryKind::blank : calc::EntryKind::text;
    }

    calc::EntryKind put_formula(const std::string& formula, const calc::Position& position, calc::Any& content) {
        if (!parser_) {
            parser_.emplace(call_.workbook.document(),
                            call_.is_trusted ? calc::Reach::anywhere : calc::Reach::workbook);
            functions_ = calc::ScriptFunctions::of(call_.workbook.session());
        }
        const auto parsed = parse(calc::view_of(calc::from_utf8(formula)), position);
        content <<= parsed.tokens;
        if (calc::seems_to_need_array(calc::view_of(calc::from_utf8(formula)))) {
            cells_.notes.insert("Check the result: these are no array formulas, and nothing spills. Where one value is "
                                "expected, as in SUM(A1:A9*B1:B9), Calc takes just one cell of a range. Use "
                                "SUMPRODUCT, SUMIFS or set_python_cell.");
        }
        cells_.runs_python |= parsed.runs_python;
        cells_.calls_us |= parsed.calls_us;
        cells_.formulas.push_back(position);
        return calc::EntryKind::formula;
    }

    [[nodiscard]] calc::ParsedFormula parse(std::u16string_view formula, const calc::Position& position) const {
        try {
            return parser_.value().parse(calc::with_functions_called(formula, functions_.names), position);
        } catch (const std::invalid_argument& error) {
            if (functions_.fault.empty()) {
                throw;
            }
            throw std::invalid_argument(std::string(error.what()) + ". The script's functions are not known: " +
                                        shortened(functions_.fault, 2 * brief_text));
        }
    }

    const ToolCall& call_;
    WrittenCells& cells_;
    std::int32_t null_date_;
    std::optional<calc::FormulaParser> parser_;
    calc::ScriptFunctions functions_;
};

} // namespace

WrittenCells WrittenCells::of(const ToolCall& call, const calc::Block& block, const Json& rows) {
    WrittenCells cells{.entry = {.block = block, .contents = calc::AnyRows(block.rows)}};
    CellConverter converter(call, cells);
    for (std::int32_t row = 0; row < block.rows; ++row) {
        auto& contents = cells.entry.contents.getArray()[row];
        contents.realloc(block.columns);
        for (std::int32_t column = 0; column < block.columns; ++column) {
            const calc::Position position{block.first.sheet, block.first.row + row, block.first.column + column};
            try {
                cells.entry.kinds.push_back(
                    converter.convert(rows.at(row).at(column), position, contents.getArray()[column]));
            } catch (const std::invalid_argument& error) {
                throw calc::EntryRefused("for " + call.workbook.document().name_of({.first = position}) + ", " +
                                         error.what());
            }
        }
    }
    return cells;
}

} // namespace pyforcalc::chat
