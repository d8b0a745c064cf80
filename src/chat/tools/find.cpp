#include "chat/tools/formula_json.hpp"
#include "chat/tools/table_json.hpp"
#include "codec/egress.hpp"
#include "edit/address.hpp"
#include "formula/formula_display.hpp"
#include "office/strings.hpp"
#include "office/typed_range.hpp"

#include <com/sun/star/i18n/XCharacterClassification.hpp>

#include <algorithm>
#include <set>
#include <stdexcept>

namespace pyforcalc::chat {
namespace {

constexpr std::size_t most_matches = 100;
constexpr std::int32_t cells_searched_at_once = 50'000;

// What is looked for. It is plain text, never a pattern.
class SoughtText {
public:
    explicit SoughtText(const ToolCall& call)
        : letters_(calc::create<css::i18n::XCharacterClassification>(call.office.context(),
                                                                     "com.sun.star.i18n.CharacterClassification")),
          matches_case_(call.arguments.value("match_case", false)),
          is_whole_cell_(call.arguments.value("whole_cell", false)) {
        const auto text = call.arguments.at("text").get<std::string>();
        if (text.empty()) {
            throw std::invalid_argument("The text to find is empty");
        }
        text_ = folded(calc::from_utf8(text));
        could_be_in_number_ = text.find_first_not_of("0123456789.eE+-") == std::string::npos;
        number_ = calc::number_in<double>(text);
    }

    [[nodiscard]] bool is_in(std::u16string_view text) const {
        const auto candidate = folded(calc::from_utf16(text));
        return is_whole_cell_ ? candidate == text_ : candidate.indexOf(text_) >= 0;
    }

    // Anything but text is compared in the form that read_range gives.
    [[nodiscard]] bool is_in(const CellTable& table, std::int32_t row, std::int32_t column) const {
        const auto cell = table.at(row, column);
        if (codec::is_shown_as_text(cell)) {
            return !cell.text.empty() && is_in(cell.text);
        }
        if (cell.type == codec::CellType::number && (cell.number == number_ || !could_be_in_number_)) {
            return cell.number == number_;
        }
        const auto value = table.value(row, column);
        const auto& plain = value.is_object() ? value.at("error") : value;
        return is_in(calc::view_of(calc::from_utf8(plain.is_string() ? plain.get<std::string>() : plain.dump())));
    }

private:
    // Upper case, because it has one sigma where lower case has two.
    [[nodiscard]] calc::OUString folded(const calc::OUString& text) const {
        if (matches_case_) {
            return text;
        }
        const bool is_ascii = std::ranges::all_of(calc::view_of(text), [](char16_t unit) { return unit < 0x80; });
        return is_ascii ? text.toAsciiUpperCase()
                        : letters_->toUpper(text, 0, text.getLength(), css::lang::Locale("en", "US", ""));
    }

    calc::Reference<css::i18n::XCharacterClassification> letters_;
    bool matches_case_;
    bool is_whole_cell_;
    calc::OUString text_;
    std::optional<double> number_;
    bool could_be_in_number_ = false;
};

// Reading blanks is cheaper than asking where they are, unless a stray cell far away makes billions of them.
std::vector<calc::Block> areas_to_search(const calc::Document& document, const calc::Block& block) {
    constexpr std::int64_t most_cells_read_blindly = 5'000'000;
    const auto used = calc::used_part(document, block);
    if (std::int64_t{used.rows} * used.columns <= most_cells_read_blindly) {
        return {used};
    }
    return filled_areas_in_order(document, used);
}

class CellSearch {
public:
    explicit CellSearch(const ToolCall& call)
        : call_(call), document_(call.workbook.document()), sought_(call), to_skip_(count_argument(call, "offset")),
          in_values_(call.arguments.value("in", "both") != "formulas"),
          in_formulas_(call.arguments.value("in", "both") != "values") {}

    void search(const calc::Block& scope) {
        for (const auto& area : has_more_ ? std::vector<calc::Block>() : areas_to_search(document_, scope)) {
            const auto end = area.first.row + area.rows;
            for (auto band = area; band.first.row < end && !has_more_; band.first.row += band.rows) {
                if (call_.is_cancelled()) {
                    throw std::runtime_error("The search was cancelled");
                }
                band.rows = std::min(end - band.first.row, cells_searched_at_once / area.columns + 1);
                search_band(band, scope);
            }
        }
    }

    [[nodiscard]] const Json& matches() const { return matches_; }
    [[nodiscard]] bool has_more() const { return has_more_; }

private:
    void search_band(const calc::Block& band, const calc::Block& scope) {
        const auto table = CellTable::read(call_, band);
        // An array formula is found once, in its first cell within the scope.
        std::set<calc::Position> formula_hits;
        for (const auto& formula : in_formulas_ ? document_.formulas_in(band) : std::vector<calc::Formula>()) {
            if (const auto& first = formula.block.first; sought_.is_in(calc::as_written(formula.text))) {
                formula_hits.insert({.sheet = first.sheet,
                                     .row = std::max(first.row, scope.first.row),
                                     .column = std::max(first.column, scope.first.column)});
            }
        }
        for (std::int32_t row = 0; row < band.rows; ++row) {
            for (std::int32_t column = 0; column < band.columns && !has_more_; ++column) {
                const calc::Position position{
                    .sheet = band.first.sheet, .row = band.first.row + row, .column = band.first.column + column};
                if (formula_hits.contains(position) || (in_values_ && sought_.is_in(table, row, column))) {
                    note_match(position, table.value(row, column));
                }
            }
        }
    }

    void note_match(const calc::Position& position, const Json& value) {
        if (to_skip_ > 0) {
            --to_skip_;
            return;
        }
        Json match{{"cell", document_.name_of({.first = position})}, {"value", value}};
        if (const auto formula = document_.formula_at(position)) {
            auto entry = formula_json(document_, *formula, {});
            entry.erase("cell");
            match.update(entry);
        }
        has_more_ = matches_.size() == most_matches || !room_.take(match);
        if (!has_more_) {
            matches_.push_back(std::move(match));
        }
    }

    const ToolCall& call_;
    const calc::Document& document_;
    SoughtText sought_;
    std::int32_t to_skip_;
    bool in_values_;
    bool in_formulas_;
    Json matches_ = Json::array();
    ReplyRoom room_;
    bool has_more_ = false;
};

} // namespace

ToolReply find(const ToolCall& call) {
    call.workbook.settle();
    const auto& document = call.workbook.document();
    CellSearch cells(call);
    if (call.arguments.contains("range")) {
        cells.search(block_at(document, call.arguments.at("range").get<std::string>()));
    } else {
        for (std::int32_t sheet = 0; sheet < document.sheet_count(); ++sheet) {
            cells.search(document.whole_sheet(sheet));
        }
    }
    Json reply{{"matches", cells.matches()}};
    if (has_cut_text(reply)) {
        add_note(reply, "Long text is cut; read_range on its cell gives it all.");
    }
    if (cells.has_more()) {
        reply["next"] = call.arguments;
        reply["next"]["offset"] = count_argument(call, "offset") + cells.matches().size();
        add_note(reply, "More cells match. Call find with the arguments in `next`.");
    }
    return {.value = std::move(reply)};
}

} // namespace pyforcalc::chat
