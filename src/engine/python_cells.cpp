#include "engine/python_cells.hpp"

#include "codec/utf.hpp"
#include "engine/error_codes.hpp"
#include "formula/python_cell.hpp"

#include <algorithm>

namespace pyforcalc::engine {
namespace {

std::optional<std::string> fault_in_reference(const Sheets& sheets, std::u16string_view address) {
    const auto tokens = tokens_of(address);
    const auto has = [&](TokenKind kind) { return std::ranges::count(tokens, kind, &Token::kind) != 0; };
    if (has(TokenKind::error)) {
        return "A reference is lost (#REF!): its cells or its sheet were deleted";
    }
    if (has(TokenKind::file)) {
        return "A reference is to another workbook, which Python can't read: " + codec::utf8_of(address);
    }
    if (tokens.empty() || tokens.back().kind != TokenKind::name) {
        return std::nullopt;
    }
    const auto name = tokens.back().text;
    const auto is_it = [&](const std::u16string& other) { return is_same_name(other, name); };
    const auto names = sheets.names();
    const auto found = std::ranges::find_if(names, is_it, &NamedExpression::name);
    if (found == names.end() && std::ranges::none_of(sheets.table_names(), is_it)) {
        return "A reference is lost: the workbook has no name or table " + codec::utf8_of(name);
    }
    if (found != names.end() && found->content.find(u"#REF!") != std::u16string::npos) {
        return "A reference is lost (#REF!): the cells named " + codec::utf8_of(name) + " were deleted";
    }
    return std::nullopt;
}

} // namespace

std::optional<std::string> fault_in_references(const Sheets& sheets, const PyFormula& cell) {
    for (const auto& address : cell.text.places) {
        if (auto fault = fault_in_reference(sheets, address)) {
            return fault;
        }
    }
    return std::nullopt;
}

AnswerPtr own_answer_of(Parts& parts, const PyFormula& cell, const Shown& shown) {
    const auto code = cell.text.is_python_cell() ? cell.codes.back() : std::nullopt;
    const auto* run = code ? parts.runs.find(cell.position(), *code) : nullptr;
    if (run == nullptr) {
        return nullptr;
    }
    // With precision as shown, a cell's number is not the result's.
    const bool is_shown = shown.error == 0 ? run->answer->first_cell().type != codec::CellType::error
                                           : run->answer->face == face_of(shown);
    return is_shown ? run->answer : nullptr;
}

VariablesOfCell variables_at(Parts& parts, const Position& position) {
    using State = VariablesOfCell::State;
    auto formula = parts.sheets.formula_at(position);
    const auto cell = PyFormula::of(formula && formula->block.first == position ? std::move(*formula) : Formula{});
    const auto code = cell.text.is_python_cell() ? cell.codes.back() : std::nullopt;
    if (!code) {
        return {.state = State::unknown};
    }
    const auto shown = parts.sheets.shown(position);
    if (shown.error == circular_reference_error) {
        return {.state = State::circular};
    }
    const auto* run = parts.runs.search(position, *code);
    // A spill that is blocked has its variables all the same.
    const bool may_be_blocked =
        shown.error == calc_code_of(codec::CellError::ref) && !fault_in_references(parts.sheets, cell);
    if (run != nullptr && run->answer->failure() == nullptr && (may_be_blocked || own_answer_of(parts, cell, shown))) {
        const auto& remarks = run->answer->outcome->remarks;
        if (run->answer->outcome->stands_in_for) {
            return {.state = State::saved};
        }
        if (!remarks || !remarks->is_held) {
            return {.state = State::unknown};
        }
        if (!parts.runner.is_stale_handle(remarks->handle)) {
            return {.state = State::ready, .handle = remarks->handle};
        }
    } else if (shown.error != 0) {
        return {.state = parts.background.is_busy() ? State::waiting : State::failed};
    }
    parts.runs.forget(position);
    return {.state = State::unknown};
}

std::string with_addresses(const PyFormula& cell, const std::string& text) {
    const auto* site = cell.text.python_cell();
    const auto stored = site != nullptr ? PythonCell::of(cell.formula.text, *site) : std::nullopt;
    return stored ? codec::utf8_of(stored->with_addresses(codec::utf16_of(text))) : text;
}

} // namespace pyforcalc::engine
