#include "formula/formula_text.hpp"

#include "formula/python_cell.hpp"

#include <algorithm>
#include <utility>

namespace pyforcalc::formula {
namespace {

constexpr std::u16string_view split_start = u"IF(";
constexpr std::u16string_view split_end = u">=\"\";ORG.PYFORCALC.ADDIN.TEXTS();ORG.PYFORCALC.ADDIN.NUMBERS())";
constexpr std::u16string_view marked_end = u"   )";

// An opening bracket, and what has been read since.
struct OpenBracket {
    Token function{}; // its text is empty if the bracket only groups, or starts an inline array
    FunctionTraits traits{};
    std::size_t inside = 0;
    std::size_t first_argument_end = std::u16string_view::npos;
    bool is_inline_array = false;
    bool may_be_skipped = false;
    bool needs_array = false;
    bool has_name = false;
    bool has_name_after_first_argument = false;

    // About the argument that is being read, leaving out what is in brackets of its own.
    std::size_t argument = 0;
    bool has_range = false; // or anything else that may stand for several values
    bool has_operator = false;

    [[nodiscard]] bool only_groups() const { return function.text.empty(); }
    [[nodiscard]] bool may_skip_argument() const { return may_be_skipped || (traits.skips_arguments && argument > 0); }

    void note_name() {
        has_name = true;
        has_name_after_first_argument |= argument > 0;
    }

    // Given a range where it wants one value, a plain formula picks one cell, and an array formula takes each in turn.
    void end_argument() {
        needs_array |= has_range && (has_operator || !(only_groups() || traits.takes_whole_range(argument)));
    }
};

bool stands_alone(std::u16string_view formula, const CallSite& call) {
    const auto before = formula.substr(0, call.begin - (call.is_split ? split_start.size() : 0));
    const auto after = formula.substr(call.end + (call.is_split ? split_end.size() : 0));
    // People who type a leading plus or spare brackets mean the same formula.
    return before.find_first_not_of(u"=+( \t\r\n") == std::u16string_view::npos &&
           after.find_first_not_of(u") \t\r\n") == std::u16string_view::npos;
}

bool may_be_in_reference(const Token& token) {
    using enum TokenKind;
    constexpr std::array kinds{error, file, sheet, cell, range, name, number};
    return std::ranges::count(kinds, token.kind) != 0;
}

class FormulaReader {
public:
    explicit FormulaReader(std::u16string_view formula) : formula_(formula) {}

    FormulaText read() && {
        for (Lexer lexer(formula_); const auto token = lexer.next();) {
            read(*token);
        }
        const auto& calls = text_.calls;
        text_.is_one_call = !calls.empty() && !calls.back().gives_handle && stands_alone(formula_, calls.back());
        text_.needs_array = text_.is_one_call && last_call_needs_array_;
        text_.is_volatile_by_itself = text_.is_one_call && calls.size() == 1 && changes_by_itself_ && !reads_cells_ &&
                                      literal_of(calls.back().code_argument);
        return std::move(text_);
    }

private:
    void read(const Token& token) {
        auto& bracket = open_.back();
        switch (token.kind) {
        case TokenKind::function:
            function_ = token;
            break;
        case TokenKind::open:
        case TokenKind::array_open:
            open(token);
            break;
        case TokenKind::close:
        case TokenKind::array_close:
            close(token);
            break;
        case TokenKind::separator:
            bracket.end_argument();
            bracket.first_argument_end = std::min(bracket.first_argument_end, token.begin);
            bracket.has_range = bracket.has_operator = false;
            ++bracket.argument;
            break;
        case TokenKind::operator_:
            // These three make a range of two references.
            (token.text.find_first_of(u":~!") == 0 ? bracket.has_range : bracket.has_operator) = true;
            break;
        case TokenKind::name:
            if (!is_same_name(token.text, u"TRUE") && !is_same_name(token.text, u"FALSE")) {
                text_.names.emplace_back(token.text);
                bracket.note_name();
                bracket.has_range = reads_cells_ = true;
            }
            break;
        case TokenKind::range:
        case TokenKind::quoted_name:
        case TokenKind::table_part:
            bracket.has_range = reads_cells_ = true;
            break;
        case TokenKind::cell:
            reads_cells_ = true;
            break;
        default:
            break;
        }
    }

    void open(const Token& token) {
        const auto function = std::exchange(function_, {});
        const auto traits = traits_of(function.text);
        text_.calls_us |= own_function(function.text) != nullptr;
        text_.is_volatile |= traits.is_volatile;
        changes_by_itself_ |= traits.changes_by_itself;
        reads_cells_ |= traits.reads_unnamed_cells;
        open_.push_back({.function = function,
                         .traits = traits,
                         .inside = token.end(),
                         .is_inline_array = token.kind == TokenKind::array_open,
                         .may_be_skipped = open_.back().may_skip_argument()});
    }

    void close(const Token& token) {
        if (open_.size() == 1) {
            return;
        }
        auto bracket = open_.back();
        open_.pop_back();
        bracket.end_argument();
        auto& outer = open_.back();
        outer.needs_array |= bracket.needs_array;
        outer.has_range |=
            bracket.is_inline_array || bracket.traits.may_give_range || (bracket.only_groups() && bracket.has_range);
        const auto* function = own_function(bracket.function.text);
        if (bracket.has_name && function != &own::at) {
            outer.note_name();
        }
        if (function == &own::spill || (function == &own::at && is_read(bracket, token))) {
            text_.places.push_back(trimmed(bracket.inside, std::min(bracket.first_argument_end, token.begin)));
        }
        text_.makes_handles |= function != nullptr && function->gives_handle;
        if (function == &own::range) {
            text_.typed_ranges.push_back(trimmed(bracket.inside, token.begin));
        } else if (function != nullptr && function->runs_code) {
            text_.calls.push_back(call_site(bracket, token, *function));
            last_call_needs_array_ =
                function != &own::cell && (bracket.needs_array || bracket.has_name_after_first_argument);
        }
    }

    // A Python cell doesn't read its own cell, or those from which it takes names.
    [[nodiscard]] bool is_read(const OpenBracket& place, const Token& close) const {
        constexpr std::size_t own_cell_argument = 3;
        if (place.argument == 0) {
            return own_function(open_.back().function.text) != &own::cell || open_.back().argument != own_cell_argument;
        }
        const auto detail = literal_of(trimmed(place.first_argument_end + 1, close.begin));
        return !is_link_detail(detail.value_or(u""));
    }

    [[nodiscard]] CallSite call_site(const OpenBracket& bracket, const Token& close,
                                     const OwnFunction& function) const {
        const auto& outer = open_.back();
        const auto before = formula_.substr(0, bracket.function.begin);
        const auto after = formula_.substr(close.end());
        const bool is_whole_argument =
            (without_spaces(before).ends_with(u'(') || without_spaces(before).ends_with(u';')) &&
            (without_spaces(after).starts_with(u')') || without_spaces(after).starts_with(u';'));
        return {.function = &function,
                .begin = bracket.function.begin,
                .end = close.end(),
                .code_argument = &function == &own::spill
                                     ? as_string(function.short_name)
                                     : trimmed(bracket.inside, std::min(bracket.first_argument_end, close.begin)),
                .gives_handle = function.gives_handle,
                .is_split =
                    outer.function.text == u"IF" && before.ends_with(split_start) && after.starts_with(split_end),
                .text_is_moot = is_whole_argument && outer.traits.compares_no_text,
                .has_spill_mark = formula_.substr(0, close.end()).ends_with(marked_end),
                .may_be_skipped = bracket.may_be_skipped};
    }

    [[nodiscard]] std::u16string trimmed(std::size_t begin, std::size_t end) const {
        return std::u16string(without_spaces(formula_.substr(begin, end - begin)));
    }

    std::u16string_view formula_;
    FormulaText text_;
    std::vector<OpenBracket> open_{OpenBracket{}}; // the first stands for the formula itself
    Token function_;                               // the one whose bracket comes next
    bool last_call_needs_array_ = false;
    bool changes_by_itself_ = false;
    bool reads_cells_ = false;
};

} // namespace

bool calls_python(std::u16string_view formula) {
    for (Lexer lexer(formula); const auto token = lexer.next();) {
        if (token->kind == TokenKind::function && own_function(token->text) != nullptr) {
            return true;
        }
    }
    return false;
}

FormulaText FormulaText::parse(std::u16string_view formula) {
    return FormulaReader(formula).read();
}

const CallSite* FormulaText::python_cell() const {
    return std::ranges::count(calls, &own::cell, &CallSite::function) == 1
               ? &*std::ranges::find(calls, &own::cell, &CallSite::function)
               : nullptr;
}

std::u16string with_call_split(std::u16string_view formula, const CallSite& call) {
    std::u16string text(formula);
    return text.insert(call.end, split_end).insert(call.begin, split_start);
}

std::u16string with_plain_ref_errors(std::u16string_view formula) {
    constexpr std::u16string_view ref_error = u"#REF!";
    if (formula.find(ref_error) == std::u16string_view::npos) {
        return std::u16string(formula);
    }
    const auto tokens = tokens_of(formula);
    std::u16string text;
    for (auto start = tokens.begin(); start != tokens.end();) {
        auto end = start + 1;
        while (may_be_in_reference(*start) && end != tokens.end() &&
               (may_be_in_reference(*end) ||
                (end->text == u":" && end + 1 != tokens.end() && may_be_in_reference(end[1])))) {
            ++end;
        }
        const bool is_lost = std::ranges::find(start, end, ref_error, &Token::text) != end;
        text += is_lost ? ref_error : formula.substr(start->begin, end[-1].end() - start->begin);
        start = end;
    }
    return text;
}

std::u16string restyled(std::u16string_view formula, const CallSite& call, bool spill_mark, bool split) {
    std::u16string text(formula);
    if (call.is_split != split) {
        text.replace(call.end, call.is_split ? split_end.size() : 0, split ? split_end : u"");
    }
    if (call.has_spill_mark != spill_mark) {
        const auto last_argument_end = text.find_last_not_of(u' ', call.end - 2) + 1;
        text.replace(last_argument_end, call.end - last_argument_end, spill_mark ? marked_end : u")");
    }
    if (call.is_split != split) {
        const auto old_start = call.is_split ? split_start.size() : 0;
        text.replace(call.begin - old_start, old_start, split ? split_start : u"");
    }
    return text;
}

} // namespace pyforcalc::formula
