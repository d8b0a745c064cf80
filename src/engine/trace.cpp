#include "engine/trace.hpp"

#include "formula/argument_text.hpp"

namespace pyforcalc::engine {

Trace Trace::of(const Sheets& sheets, const Answers& answers, const PyFormula& cell, std::uint64_t most_cells) {
    Trace trace;
    CallText text{.sheet = cell.position().sheet, .most_cells = most_cells};
    std::vector<AnswerPtr> handles; // own the texts
    const std::u16string_view formula = cell.formula.text;
    for (const auto& site : cell.text.calls) {
        if (!site.takes_data() && site.function != &own::call) {
            break;
        }
        text.is_function = site.function == &own::call;
        text.arguments = arguments_of(formula, site);
        text.gives_handle = site.gives_handle;
        auto [call, error_cell] = sheets.rebuild(text);
        if (!call) {
            trace.error_cell = error_cell;
            break;
        }
        const auto key = kernel::key_of(*call);
        const auto* stored = answers.of_call(key);
        trace.steps.push_back({.call = std::move(*call), .key = key});
        if (stored != nullptr && stored->latest->failure() != nullptr) {
            break;
        }
        if (stored != nullptr && site.gives_handle) {
            text.handles[formula.substr(site.begin, site.end - site.begin)] =
                handles.emplace_back(stored->latest)->first_cell().text;
        }
    }
    // Reading an argument can compute it, which changes the store.
    for (auto& step : trace.steps) {
        step.stored = answers.of_call(step.key);
    }
    return trace;
}

const Trace::Step* Trace::outermost(const PyFormula& cell) const {
    return !steps.empty() && steps.size() == cell.text.calls.size() ? &steps.back() : nullptr;
}

} // namespace pyforcalc::engine
