#include "engine/function_binder.hpp"

#include "codec/egress.hpp"
#include "codec/utf.hpp"
#include "engine/reference_writer.hpp"
#include "formula/function_calls.hpp"

#include <algorithm>

namespace pyforcalc::engine {
namespace {

// Calc writes the name of a function that it knows in capitals, and any other in small letters.
bool has_unknown_function(std::u16string_view formula) {
    const auto is_capital = [](char16_t unit) { return unit >= u'A' && unit <= u'Z'; };
    const auto may_end_one = [&](char16_t unit, char16_t next) { return next == u'(' && !is_capital(unit); };
    // The first test only spares most formulas the lexer.
    return std::ranges::adjacent_find(formula, may_end_one) != formula.end() &&
           std::ranges::any_of(tokens_of(formula), [&](const Token& token) {
               return token.kind == TokenKind::function && std::ranges::none_of(token.text, is_capital);
           });
}

bool is_defined_in(std::u16string_view script, std::u16string_view function) {
    constexpr std::u16string_view keyword = u"def ";
    for (auto at = script.find(keyword); at != std::u16string_view::npos; at = script.find(keyword, at + 1)) {
        if (starts_with_name(script.substr(at + keyword.size()), function)) {
            return true;
        }
    }
    return false;
}

} // namespace

const std::vector<std::u16string>& FunctionBinder::functions() {
    static const std::vector<std::u16string> none;
    if (!functions_ && !parts_.background.is_busy()) {
        const auto reply = parts_.runner.ask({.service = u"functions"}).result;
        if (!std::holds_alternative<codec::Failure>(reply)) {
            const auto names = kernel::names_in(codec::utf8_of(codec::first_shown(reply).text));
            std::ranges::transform(names, std::back_inserter(functions_.emplace()), codec::utf16_of);
        }
    }
    return functions_ ? *functions_ : none;
}

// Where the script can't run, formulas stay as they were saved. It has been tried for any call that Calc has made, and
// Calc makes none only if an argument is an error.
bool FunctionBinder::needs_place(std::int32_t sheet, const CellArgument& argument) {
    if (parts_.runner.function_named(argument.function) == nullptr && may_define_functions(script_) &&
        !parts_.calculation.is_on_hold()) {
        if (const auto cell = parts_.sheets.block_in(sheet, argument.address);
            cell && parts_.sheets.shown(cell->first).error != 0) {
            functions();
        }
    }
    const auto* function = parts_.runner.function_named(argument.function);
    return function != nullptr && !function->takes_number(argument.index);
}

// Calc makes no call for a formula whose argument is an error, so only its text can tell of it.
bool FunctionBinder::is_new_call(std::u16string_view formula) {
    constexpr std::size_t most_remembered = 2'000'000;
    if (seen_calls_.size() > most_remembered) {
        seen_calls_.clear();
    }
    return formula.find(own::call.api_name) != std::u16string_view::npos &&
           seen_calls_.insert(std::hash<std::u16string_view>{}(formula)).second;
}

// Newer offices load a name that Excel has marked as unknown in capitals, as if they knew it.
bool FunctionBinder::has_loaded_unknown_function(const Formula& formula) const {
    return std::ranges::any_of(tokens_of(formula.text), [&](const Token& token) {
        return token.kind == TokenKind::function && is_defined_in(script_, token.text) &&
               parts_.sheets.calls_unknown(formula.block.first, token.text);
    });
}

bool FunctionBinder::bind(std::vector<Block> suspects) {
    auto script = parts_.runner.initialization_script();
    const bool looks_everywhere = std::exchange(is_outdated_, false) || script != script_;
    if (looks_everywhere) {
        seen_calls_.clear();
        script_ = std::move(script);
        functions_.reset();
        suspects = parts_.sheets.used_blocks();
    }
    std::map<Position, std::pair<Formula, std::u16string>> changes;
    // Reading formulas after each edit is slow, but asking would start Python for a workbook that may never need it.
    const auto& fresh = parts_.answers.fresh();
    const bool is_cheap_to_ask = functions_ || (!fresh.empty() && fresh.back()->failure() == nullptr);
    const bool may_have_any = may_define_functions(script_) && (!is_cheap_to_ask || !functions().empty());
    for (const auto& block : may_have_any ? suspects : std::vector<Block>()) {
        for (const auto& formula : parts_.sheets.formulas_in(block)) {
            if (has_unknown_function(formula.text) || (looks_everywhere && has_loaded_unknown_function(formula))) {
                changes[formula.block.first] = {formula, with_functions_called(formula.text, functions())};
            } else if (is_new_call(formula.text)) {
                changes[formula.block.first] = {formula, formula.text};
            }
        }
    }
    for (const auto& [position, cell] : parts_.index.cells()) {
        if (std::ranges::count(cell.text.calls, &own::call, &CallSite::function) != 0) {
            changes.try_emplace(position, cell.formula, cell.formula.text);
        }
    }
    bool has_entered = false;
    std::map<std::int32_t, KnownNames> known;
    for (const auto& [position, change] : changes) {
        if (!known.contains(position.sheet)) {
            known[position.sheet] = known_names(parts_.sheets, position.sheet);
        }
        const auto& formula = change.first;
        const auto text = with_places_passed(change.second, known[position.sheet], [&](const CellArgument& argument) {
            return needs_place(formula.block.first.sheet, argument);
        });
        if (text != formula.text && !parts_.sheets.is_frozen(formula)) {
            has_entered = true;
            // The same text may be typed again.
            seen_calls_.erase(std::hash<std::u16string_view>{}(formula.text));
            parts_.host.contain([&] { entries_.rewrite(parts_.index.add(PyFormula::of(formula)), text); });
        }
    }
    return has_entered;
}

} // namespace pyforcalc::engine
