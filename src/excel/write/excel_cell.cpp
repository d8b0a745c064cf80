#include "excel/write/excel_cell.hpp"

#include "codec/utf.hpp"
#include "formula/argument_text.hpp"

#include <algorithm>

namespace pyforcalc::excel::write {
namespace {

namespace own = formula::own;
using formula::PythonCell;
using formula::TokenKind;

// Calc gives the newer functions a prefix in an .xlsx file, and long code has this one for its odd characters.
std::u16string with_plain_unichar(std::u16string_view text) {
    std::u16string plain;
    for (const auto& token : formula::tokens_of(text)) {
        plain += token.kind == TokenKind::function && token.text == u"_xlfn.UNICHAR" ? u"UNICHAR" : token.text;
    }
    return plain;
}

std::size_t count_marks(std::u16string_view code, std::size_t references) {
    std::size_t count = 0;
    for (auto at = code.find(u'%'); at != std::u16string_view::npos; at = code.find(u'%', at + 1)) {
        auto rest = code.substr(at);
        const auto mark = formula::Mark::take(rest);
        count += mark && mark->number <= references ? 1 : 0;
    }
    return count;
}

// The reference that a call's mark stands for, and what follows the mark.
std::optional<std::pair<std::u16string_view, std::u16string_view>> marked_reference(const PythonCell& cell,
                                                                                    const XlCall& call) {
    std::u16string_view tail = call.reference;
    const auto mark = formula::Mark::take(tail);
    if (!mark || mark->number > cell.references.size()) {
        return std::nullopt;
    }
    return std::pair<std::u16string_view, std::u16string_view>(cell.references[mark->number - 1], tail);
}

std::variant<PythonCell, Obstacle> checked_python_cell(PythonCell cell) {
    std::size_t marked = 0;
    for (const auto& call : xl_calls_in(cell.code)) {
        if (call.argument(u"tidy", 1) != nullptr) {
            return "Excel's xl has no tidy";
        }
        marked += marked_reference(cell, call) ? 1 : 0;
    }
    if (marked != count_marks(cell.code, cell.references.size())) {
        return "Excel needs each reference as the first argument of xl, without a keyword";
    }
    return cell;
}

// The words that the code's own statements may bind.
Words words_bound_by(std::u16string_view code) {
    const auto tokens = python_tokens(code);
    Words bound;
    int depth = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const auto text_at = [&](std::size_t index) { return index < tokens.size() ? tokens[index].text : u""; };
        const auto before = text_at(at - 1);
        depth += tokens[at].text == u"(" ? 1 : tokens[at].text == u")" ? -1 : 0;
        const bool is_assigned = text_at(at + 1) == u"," || (text_at(at + 1) == u"=" && text_at(at + 2) != u"=") ||
                                 (text_at(at + 2) == u"=" && text_at(at + 1).find_first_of(u"+-*/|&%") == 0);
        if (tokens[at].kind == PythonToken::Kind::word && depth == 0 && before != u"." &&
            (is_assigned || before == u"for" || before == u"def" || before == u"class")) {
            bound.emplace(tokens[at].text);
        }
    }
    return bound;
}

// With those that it imports, unless that is a module under its own name.
Words words_brought_by(std::u16string_view code) {
    auto words = words_bound_by(code);
    std::u16string_view before;
    bool is_from_module = false;
    for (const auto& token : python_tokens(code)) {
        if (token.kind == PythonToken::Kind::word &&
            (before == u"as" || (is_from_module && (before == u"import" || before == u",")))) {
            words.emplace(token.text);
        }
        is_from_module |= token.text == u"from";
        before = token.text;
    }
    return words;
}

std::variant<PythonCell, Obstacle> checked_plain_code(std::u16string code, const Facts& facts,
                                                      const Words& shared_words, const Words& read_words) {
    if (facts.shares_namespace) {
        return "it runs in the shared namespace, in an order that Excel doesn't keep";
    }
    const auto of_script = words_bound_by(facts.script);
    const auto bound = words_bound_by(code);
    const auto brought = words_brought_by(code);
    for (const auto& word : words_in(code)) {
        if (word == u"result" || word == u"ranges") {
            return "it uses " + codec::utf8_of(word) + ", which Excel's Python cells don't have";
        }
        if (shared_words.contains(word) || (bound.contains(word) && of_script.contains(word)) ||
            (brought.contains(word) && read_words.contains(word))) {
            return "in Excel it would share the name " + codec::utf8_of(word) + " with other code";
        }
    }
    return PythonCell{.code = std::move(code)};
}

// 'First:Last sheet'
bool is_range_of_sheets(std::u16string_view text, const XlsxBook& book) {
    const auto colon = text.find(u':');
    const auto is_sheet = [&](const std::u16string& quoted) {
        return Area::parse(quoted + u"!A1", Syntax::xlsx, book.sheet_names(), 0).has_value();
    };
    const std::u16string quote = text.starts_with(u'\'') ? u"'" : u"";
    return colon != std::u16string_view::npos && is_sheet(std::u16string(text.substr(0, colon)) + quote) &&
           is_sheet(quote + std::u16string(text.substr(colon + 1)));
}

// Excel refuses a whole file for one formula that it can't read, so anything doubtful stays a string in the code.
bool is_excel_argument(std::u16string_view text, const XlsxBook& book) {
    if (text.starts_with(u'{') && text.ends_with(u'}')) {
        auto items = std::u16string(text.substr(1, text.size() - 2));
        std::ranges::replace(items, u';', u',');
        return items.find(u'{') == std::u16string::npos && is_excel_argument(u'(' + items + u')', book);
    }
    const auto tokens = formula::tokens_without_spaces(text);
    int depth = 0;
    bool follows_operand = false;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const auto& [kind, part, begin] = tokens[at];
        const bool is_sheet = at + 1 < tokens.size() && tokens[at + 1].text == u"!";
        if (is_sheet && !is_range_of_sheets(part, book) &&
            !Area::parse(std::u16string(part) + u"!A1", Syntax::xlsx, book.sheet_names(), 0)) {
            return false;
        }
        depth += kind == TokenKind::open ? 1 : kind == TokenKind::close ? -1 : 0;
        const bool is_operand = is_sheet || kind == TokenKind::number || kind == TokenKind::cell ||
                                kind == TokenKind::range || kind == TokenKind::name ||
                                (kind == TokenKind::error && part.starts_with(u'#')) ||
                                (kind == TokenKind::string && formula::is_closed(tokens[at]));
        const bool is_operator =
            (kind == TokenKind::operator_ && part.find_first_of(u"!:+-*/^&") == 0) || (part == u"," && depth > 0);
        const bool ends_operand = (kind == TokenKind::close && depth >= 0) ||
                                  (kind == TokenKind::table_part && part.ends_with(u']') && !part.starts_with(u"[@"));
        const bool starts_operand =
            is_operand || kind == TokenKind::function || kind == TokenKind::open || part == u"-";
        // A3:F would be a cell and a name.
        const bool is_half_a_range = kind == TokenKind::name && !is_sheet && at > 0 && tokens[at - 1].text == u":";
        if (is_half_a_range || !(follows_operand ? is_operator || ends_operand : starts_operand)) {
            return false;
        }
        follows_operand = is_operand || ends_operand;
    }
    return follows_operand && depth == 0;
}

// With headers=True, our xl takes a table's labels from its header row, and Excel's from the reference's first row.
std::u16string with_header_row(std::u16string_view part) {
    if (part.empty() || formula::is_same_name(part, u"[#Data]")) {
        return u"[[#Headers],[#Data]]";
    }
    if (part.starts_with(u"[#") || formula::starts_with_name(part, u"[[#All]") ||
        formula::starts_with_name(part, u"[[#Headers]") || formula::starts_with_name(part, u"[[#Totals]")) {
        return std::u16string(part);
    }
    const std::u16string columns(part.starts_with(u"[[") ? part.substr(1, part.size() - 2) : part);
    return (formula::starts_with_name(columns, u"[#Data]") ? u"[[#Headers]," : u"[[#Headers],[#Data],") + columns +
           u']';
}

class CellTranslator {
public:
    CellTranslator(const PythonCell& cell, const Surroundings& surroundings) : cell_(cell), around_(surroundings) {}

    ExcelCell translate() && {
        for (const auto& call : xl_calls_in(cell_.code)) {
            if (const auto argument = call.string.begin >= done_ ? argument_for(call) : std::nullopt) {
                excel_.arguments.push_back(*argument);
                replace(call.string.begin, call.string.end(),
                        codec::utf16_of("%P" + std::to_string(excel_.arguments.size() + 1) + "%"));
                drop_query(call);
            }
        }
        excel_.script += cell_.code.substr(done_);
        return std::move(excel_);
    }

private:
    static constexpr std::size_t never_positional = SIZE_MAX;

    void replace(std::size_t begin, std::size_t end, std::u16string_view text) {
        excel_.script.append(cell_.code, done_, begin - done_).append(text);
        done_ = end;
    }

    std::optional<std::u16string> argument_for(const XlCall& call) {
        const auto marked = marked_reference(cell_, call);
        if (!marked) {
            if (call.argument(u"query", never_positional) != nullptr) {
                excel_.notes.emplace_back("it reads a Power Query, which Calc doesn't keep, so it fails in Excel too");
                return std::nullopt;
            }
            return around_.follows_excel && is_excel_argument(call.reference, around_.book)
                       ? std::optional(call.reference)
                       : std::nullopt;
        }
        const auto& [reference, tail] = *marked;
        const auto address = formula::address_in(reference);
        if (formula::is_whole_table(formula::detail_in(reference)) && !address.starts_with(u'#')) {
            const std::u16string table(address.substr(0, address.find(u'[')));
            // A totals row is the table's own, and no row of the query.
            if (call.argument(u"query", never_positional) != nullptr) {
                return table + with_header_row({});
            }
            const auto* headers = call.argument(u"headers", 0);
            const bool needs_labels = !around_.follows_excel && headers != nullptr && headers->value == u"True";
            return table + (needs_labels ? with_header_row(tail) : std::u16string(tail.empty() ? u"[]" : tail));
        }
        return tail == formula::whole_spill ? around_.whole_spill(address) : closed(address);
    }

    // Excel has no open ranges: it reads every row, with or without values.
    std::u16string closed(std::u16string_view address) {
        const auto area = around_.book.area_of(address, around_.sheet);
        if (!area || (!area->reaches_last_row() && !area->reaches_last_column())) {
            return std::u16string(address);
        }
        if (around_.aim == Aim::save) {
            excel_.notes.push_back("Excel will read all of " + codec::utf8_of(address) + ", not just the part in use");
            return std::u16string(address);
        }
        auto used = area->text_for(around_.book.in_use(*area), Syntax::xlsx);
        excel_.notes.push_back(codec::utf8_of(address) + " became " + codec::utf8_of(used) +
                               ", the range in use, which won't grow");
        return used;
    }

    void drop_query(const XlCall& call) {
        const auto* query = call.argument(u"query", never_positional);
        if (query == nullptr) {
            return;
        }
        // A positional argument comes before `query`, and `headers` is the first of those.
        replace(query->begin, query->end, call.argument(u"headers", 0) == nullptr ? u", headers=True" : u"");
        excel_.notes.push_back("it reads the table " + codec::utf8_of(excel_.arguments.back()) +
                               " in place of its Power Query, which Calc doesn't keep");
    }

    const PythonCell& cell_;
    const Surroundings& around_;
    ExcelCell excel_{};
    std::size_t done_ = 0;
};

} // namespace

std::variant<PythonCell, Obstacle> python_cell_in(std::u16string_view text, const Facts& facts,
                                                  const Words& shared_words, const Words& read_words) {
    const auto plain = with_plain_unichar(text);
    const auto parsed = formula::FormulaText::parse(plain);
    if (parsed.is_python_cell()) {
        auto cell = PythonCell::of(plain, parsed.calls.back());
        return cell ? checked_python_cell(std::move(*cell))
                    : "its code is not plain text, or it is from a later version of Python for Calc";
    }
    const auto call = std::ranges::find_if(parsed.calls.rbegin(), parsed.calls.rend(),
                                           [](const auto& each) { return each.function != &own::spill; });
    if (call == parsed.calls.rend()) {
        return "Excel lacks a function that it calls";
    }
    if (call->function == &own::call) {
        return "Excel's formulas can't call a Python function";
    }
    if (call->function == &own::object) {
        return "Excel has no PY.OBJECT";
    }
    if (!parsed.is_one_call || call != parsed.calls.rbegin()) {
        return "Excel allows no Python inside a larger formula";
    }
    auto code = formula::literal_of(call->code_argument);
    if (!code || formula::arguments_of(plain, *call).size() > 1) {
        return code ? "Excel's PY takes no arguments" : "its code is not plain text";
    }
    return checked_plain_code(std::move(*code), facts, shared_words, read_words);
}

Words names_taken_by(std::u16string_view text) {
    const auto plain = with_plain_unichar(text);
    const auto parsed = formula::FormulaText::parse(plain);
    const auto cell = parsed.python_cell() != nullptr ? PythonCell::of(plain, *parsed.python_cell()) : std::nullopt;
    Words names;
    for (const auto& link : cell.value_or(PythonCell{}).links) {
        names.merge(words_in(link.names));
    }
    return names;
}

Words words_read_by(std::u16string_view text) {
    const auto plain = with_plain_unichar(text);
    const auto parsed = formula::FormulaText::parse(plain);
    if (parsed.python_cell() != nullptr) {
        return words_in(PythonCell::of(plain, *parsed.python_cell()).value_or(PythonCell{}).code);
    }
    const auto code = parsed.is_one_call ? formula::literal_of(parsed.calls.back().code_argument).value_or(u"") : u"";
    auto words = words_in(code);
    for (const auto& word : words_brought_by(code)) {
        words.erase(word);
    }
    return words;
}

ExcelCell excel_cell_for(const PythonCell& cell, const Surroundings& surroundings) {
    return CellTranslator(cell, surroundings).translate();
}

} // namespace pyforcalc::excel::write
