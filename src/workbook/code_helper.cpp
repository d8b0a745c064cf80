#include "workbook/code_helper.hpp"

#include "codec/egress.hpp"
#include "codec/utf.hpp"
#include "environment/script_block.hpp"
#include "office/listeners.hpp"
#include "office/options.hpp"
#include "office/scripts.hpp"
#include "office/trust/trust.hpp"
#include "workbook/advice_python.hpp"
#include "workbook/advice_reply.hpp"
#include "workbook/office.hpp"
#include "workbook/packages.hpp"
#include "workbook/range_top.hpp"
#include "workbook/variables.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/lang/XComponent.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <ranges>

namespace pyforcalc::calc {
namespace {

constexpr std::size_t longest_advised_code = 200'000;
constexpr double seconds_for_advice = 30;

std::shared_ptr<AdvicePython> advice_python_of(Office& office, Workbook& workbook) {
    // Never destroyed, since a workbook may close after the statics are gone.
    static auto* const pythons = new std::map<const css::beans::XPropertySet*, std::shared_ptr<AdvicePython>>();
    const auto& document = workbook.document().model();
    if (!pythons->contains(document.get())) {
        as<css::lang::XComponent>(document)->addEventListener(on_disposing([key = document.get()] {
            if (const auto closed = pythons->extract(key)) {
                closed.mapped()->end();
            }
        }));
        pythons->emplace(document.get(), std::make_shared<AdvicePython>(office.package(), *office.python_places()));
    }
    return pythons->at(document.get());
}

// Each name as the nearest earlier cell leaves it, or else as a later one does.
nlohmann::json variables_seen_from(Workbook& workbook, const Position& own) {
    const bool sees_later_cells = !follows_excel(workbook.document().model());
    std::map<std::string, std::pair<Position, nlohmann::json>> seen;
    const auto consider = [&](const std::string& name, const Position& cell, nlohmann::json variable) {
        const auto rival = seen.find(name);
        const auto rank = [&](const Position& each) { return std::pair(each < own, each); };
        if (cell != own && (cell < own || sees_later_cells) &&
            (rival == seen.end() || rank(rival->second.first) < rank(cell))) {
            variable["name"] = name;
            seen[name] = {cell, std::move(variable)};
        }
    };
    const auto names = names_of(workbook);
    for (const auto& each : names.variables) {
        consider(each.name, each.cell, {{"type", each.type}, {"columns", each.columns}});
    }
    for (const auto& each : names.functions) {
        if (each.cell) {
            consider(codec::utf8_of(each.name), *each.cell,
                     {{"type", "function"}, {"signature", codec::utf8_of(each.name + each.signature)}});
        }
    }
    auto variables = nlohmann::json::array();
    for (auto& [cell, variable] : seen | std::views::values) {
        variables.push_back(std::move(variable));
    }
    return variables;
}

nlohmann::json surroundings_of(Workbook& workbook, const CodePlace& place) {
    using enum CodePlace::Kind;
    nlohmann::json known{{"kind", place.kind == script       ? "script"
                                  : place.kind == py_formula ? "formula"
                                  : place.kind == one_run    ? "once"
                                                             : "cell"},
                         {"script", ""},
                         {"variables", nlohmann::json::array()},
                         {"ranges", nlohmann::json::object()}};
    // With a damaged script there is still the code itself to go by.
    error_of([&] {
        if (place.kind != script) {
            known["script"] = codec::utf8_of(read_scripts(workbook.document().model()).initialization);
        }
        if (place.kind == python_cell) {
            known["variables"] = variables_seen_from(workbook, place.position);
        }
    });
    return known;
}

} // namespace

struct CodeHelper::State {
    std::weak_ptr<Workbook> workbook;
    std::shared_ptr<AdvicePython> python;
    AdvicePython::Setup setup{};
    std::int32_t sheet = 0;
    std::filesystem::path folder{}; // the workbook's, if it has one
    bool are_macros_disabled = false;
    nlohmann::json request{};

    std::optional<CodeQuestion> question{};                   // until its answer is taken
    std::shared_ptr<const AdvicePython::Exchange> exchange{}; // null if Python isn't asked
    bool has_read_ranges = false;                             // for this question

    void send();
    // Nothing if Python had to be asked again.
    std::optional<Advice> conclude();
    bool read_ranges(const std::vector<std::string>& references);
};

void CodeHelper::State::send() {
    const auto& asked = question.value();
    exchange.reset();
    if (!are_macros_disabled && asked.code.size() <= longest_advised_code) {
        if (request.at("kind") == "script") {
            // While the list is half typed, the last good one holds.
            error_of(
                [&] { setup.access.packages.requirements = environment::requirements_in(codec::utf8_of(asked.code)); });
        }
        request["caret"] = asked.caret;
        request["completes"] = asked.wants_completions;
        const auto head = request.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
        exchange = python->ask(setup, codec::utf16_of(head) + u'\n' + asked.code);
    }
}

std::optional<Advice> CodeHelper::State::conclude() {
    if (!exchange) {
        throw kernel::Refusal(are_macros_disabled ? macros_disabled_message
                                                  : "Code of more than 200,000 characters isn't checked as you type");
    }
    if (const auto* failure = std::get_if<codec::Failure>(&exchange->reply)) {
        throw kernel::Refusal(failure->message);
    }
    AdviceReply reply;
    if (const auto error =
            error_of([&] { reply = read_advice_reply(codec::first_shown(exchange->reply).text, question.value()); })) {
        throw kernel::Refusal("Python's advice on the code is malformed: " + *error);
    }
    if (!reply.references.empty() && !std::exchange(has_read_ranges, true) && read_ranges(reply.references)) {
        send();
        return std::nullopt;
    }
    std::erase_if(reply.advice.missing_modules, [&](const auto& module) { return has_own_module(folder, module); });
    return std::move(reply.advice);
}

// Whether they differ from those that Python was given.
bool CodeHelper::State::read_ranges(const std::vector<std::string>& references) {
    const auto book = workbook.lock();
    // Reading a cell that waits for the background would wait too.
    if (!book || book->is_calculating()) {
        return false;
    }
    auto ranges = nlohmann::json::object();
    for (const auto& reference : references) {
        error_of([&] { ranges[reference] = top_of_range(*book, sheet, codec::utf16_of(reference)); });
    }
    return std::exchange(request["ranges"], ranges) != ranges;
}

CodeHelper::CodeHelper(Office& office, Workbook& workbook)
    : state_(std::make_unique<State>(workbook.weak_from_this(), advice_python_of(office, workbook))) {}

CodeHelper::~CodeHelper() = default;

void CodeHelper::look_from(Office& office, Workbook& workbook, const CodePlace& place) {
    auto& policy = Trust::get(office.context()).policy();
    policy.refresh();
    state_->are_macros_disabled = policy.are_macros_disabled();
    // The limits on time and results are meant for the user's code.
    const auto& settings = office.settings();
    state_->setup = {
        .settings = {.interpreter = settings.interpreter,
                     .limits = {.timeout_seconds = seconds_for_advice, .memory_bytes = settings.limits.memory_bytes},
                     .wire = {}}};
    state_->folder = folder_of(workbook.document());
    state_->sheet = place.position.sheet;
    state_->request = surroundings_of(workbook, place);
    auto& packages = state_->setup.access.packages;
    packages = latest_packages_of(office, codec::utf16_of(state_->request.at("script").get<std::string>()));
    packages.has_completion_library = true;
}

void CodeHelper::ask(CodeQuestion question) {
    question.caret = std::min(question.caret, question.code.size());
    state_->question = std::move(question);
    state_->has_read_ranges = false;
    state_->send();
}

std::optional<Advice> CodeHelper::take() {
    if (!state_->question || (state_->exchange && !state_->exchange->is_answered)) {
        return std::nullopt;
    }
    std::optional<Advice> advice;
    if (const auto error = error_of([&] { advice = state_->conclude(); })) {
        advice = Advice{.question = state_->question.value(), .trouble = codec::utf16_of(*error)};
    }
    if (advice) {
        state_->question.reset();
        state_->exchange.reset();
    }
    return advice;
}

} // namespace pyforcalc::calc
