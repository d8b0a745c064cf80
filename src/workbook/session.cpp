#include "workbook/session.hpp"

#include "formula/formula_text.hpp"
#include "formula/lexer.hpp"
#include "kernel/handle_text.hpp"
#include "kernel/standby.hpp"
#include "office/document.hpp"
#include "office/from_calc.hpp"
#include "office/listeners.hpp"
#include "office/options.hpp"
#include "office/scoped.hpp"
#include "office/scripts.hpp"
#include "office/strings.hpp"
#include "office/trust/trust.hpp"
#include "office/typed_range.hpp"
#include "workbook/form_call.hpp"
#include "workbook/office.hpp"
#include "workbook/packages.hpp"
#include "workbook/settle_news.hpp"

#include <com/sun/star/document/XDocumentPropertiesSupplier.hpp>
#include <com/sun/star/util/XModifyBroadcaster.hpp>

#include <algorithm>
#include <utility>

namespace pyforcalc::calc {
namespace {

// Reads no value, so it is safe in the middle of a calculation.
std::size_t count_handle_makers(const Document& document) {
    std::size_t count = 0;
    for (const auto& formula : document.python_formulas()) {
        const auto text = FormulaText::parse(formula.text);
        count += text.typed_ranges.size() + std::ranges::count_if(text.calls, &CallSite::gives_handle) +
                 std::ranges::count(text.calls, &own::cell, &CallSite::function);
    }
    return count;
}

} // namespace

Session::Session(Office& office, const Reference<css::beans::XPropertySet>& document)
    : office_(office), document_(document), policy_(Trust::get(office.context()).policy()),
      trust_(Trust::get(office.context()).of(document)), kernel_(office.package(), office.python_places()),
      reader_(office.context(), Document(document)) {
    kernel_.cancel_when([this] { return is_cancelled_ || office_.cancels_python().load(); });
}

codec::Call Session::call_from(const Any& code, const Arguments& data, bool keeps_result) {
    check_range_places(data);
    auto& handles = kernel_.handles();
    std::uint64_t cells = 0;
    for (const Any& argument : data) {
        const auto* held = handles.find(lone_text_in(argument));
        cells += held != nullptr ? held->cells() : count_cells(argument);
    }
    kernel::check_cells_in(cells, office_.settings().limits);
    codec::Call call{.code = code_from(code), .null_date = null_date_of(document_), .keeps_result = keeps_result};
    for (const Any& argument : data) {
        if (const auto id = handle_shown_as(lone_text_in(argument))) {
            call.arguments.emplace_back(*id);
        } else {
            call.arguments.emplace_back(codec::CalcRange{.address = {}, .grid = grid_from(argument)});
        }
    }
    if (keeps_result) {
        handles.revive_result_of(call);
    }
    return call;
}

codec::Call Session::function_call_from(const Any& name, const Arguments& data) {
    return FormCall(office_, *this, Document(document_), nullptr).of_function(name, data).value();
}

std::optional<codec::HandleId> Session::handle_shown_as(std::u16string_view text) {
    const auto* held = kernel_.handles().find(text);
    saw_stale_handle_ = saw_stale_handle_ || (held == nullptr && is_stale_handle(text));
    return held != nullptr ? std::optional(held->id) : std::nullopt;
}

// Gives the reason why no code may run, if there is one.
std::optional<std::string> Session::follow_workbook() {
    return error_of([&] {
        follow_trust();
        follow_scripts();
    });
}

template <typename Run>
std::optional<kernel::Outcome> Session::with_kernel(Run run) {
    if (auto error = follow_workbook()) {
        return kernel::Outcome::of_failure(std::move(*error));
    }
    if (!kernel_.has_worker()) {
        take_standby();
    }
    auto outcome = run();
    if (!outcome) {
        return outcome;
    }
    limit_recent_handles();
    auto* failure = std::get_if<codec::Failure>(&outcome->result);
    if (const auto& fault = policy_.store_fault(); failure != nullptr && fault && !is_trusted()) {
        failure->message += " " + *fault;
    }
    return outcome;
}

std::optional<kernel::Outcome> Session::run_until(platform::Deadline pause, const codec::Call& call,
                                                  const kernel::Meanwhile& meanwhile) {
    if (auto outcome = call.form.empty() ? std::nullopt : FormCall::outcome_without_python(call)) {
        return outcome;
    }
    return with_kernel([&] { return kernel_.run_until(pause, call, office_.settings(), meanwhile); });
}

std::optional<kernel::Outcome> Session::resume_until(platform::Deadline pause, const codec::Call& call) {
    return with_kernel([&] { return kernel_.resume_until(pause, call, office_.settings()); });
}

kernel::Outcome Session::ask(const codec::ServiceRequest& request) {
    return with_kernel([&] { return std::optional(kernel_.ask(request, office_.settings())); }).value();
}

const kernel::ScriptFunction* Session::function_named(std::u16string_view name) const {
    const auto& functions = kernel_.functions();
    const auto found = std::ranges::find_if(functions, [&](const auto& one) { return is_same_name(one.name, name); });
    return found != functions.end() ? &*found : nullptr;
}

// The objects of handles are in the workbook's own worker.
bool Session::is_parallel(const codec::Call& call) const {
    const auto* function = call.form.starts_with(u"function") ? function_named(call.code) : nullptr;
    const auto is_handle = [](const auto& argument) { return std::holds_alternative<codec::HandleId>(argument); };
    return function != nullptr && function->is_parallel && std::ranges::none_of(call.arguments, is_handle);
}

std::shared_ptr<kernel::PooledCall> Session::start_in_pool(std::shared_ptr<const codec::Call> call) {
    return follow_workbook() || kernel_.is_cancelled() ? nullptr : kernel_.start_in_pool(std::move(call));
}

bool Session::await_pool(platform::Deadline pause) {
    const bool may_go_on = !follow_workbook() && !kernel_.is_cancelled();
    constexpr std::chrono::milliseconds while_cancelling(5);
    kernel_.await_pool(may_go_on ? pause : std::min(pause, platform::Clock::now() + while_cancelling));
    return may_go_on;
}

void Session::warm_up() {
    if (!follow_workbook()) {
        // The first call will tell of a setting that makes no sense.
        error_of([&] { kernel_.warm_up(office_.settings(), {u"numpy", u"pandas"}); });
    }
}

void Session::take_standby() {
    kernel_.use_standby(office_.exchange_standby(nullptr));
}

void Session::cancelling(const std::function<void()>& work) {
    const Override cancelled(is_cancelled_, true);
    work();
}

std::u16string Session::initialization_script() const {
    Scripts scripts;
    // A damaged script runs no code.
    error_of([&] { scripts = read_scripts(document_); });
    return scripts.initialization;
}

OUString Session::hold_range(const Reference<css::table::XCellRange>& range) {
    const auto limits = office_.settings().limits;
    auto cells = read_typed_range(office_.context(), document_, range, limits);
    const auto text = kernel_.handles().add_range({.range = std::move(cells), .null_date = null_date_of(document_)});
    limit_recent_handles();
    return from_utf16(text);
}

bool Session::is_stale_handle(std::u16string_view text) const {
    return kernel::handle_id_in(text) && kernel_.handles().find(text) == nullptr;
}

bool Session::take_handle_news() {
    const bool has_new_handle = kernel_.handles().take_news();
    return std::exchange(saw_stale_handle_, false) || has_new_handle;
}

void Session::keep_only(const std::set<std::u16string>& texts) {
    kernel_.handles().keep_only(texts);
    kernel_.release_unwanted();
}

bool Session::is_trusted() {
    return trust_->access().is_trusted && !policy_.are_macros_disabled();
}

void Session::stop() {
    kernel_.stop();
    reader_.forget();
    if (scripts_may_differ_) {
        *scripts_may_differ_ = true;
    }
    announce_reset(document_);
}

void Session::follow_trust() {
    const auto& access = trust_->access();
    const auto use = [&](const kernel::Access& granted) {
        kernel_.use_access(access_ = granted);
        // The options name a trusted workbook's folder.
        if (scripts_may_differ_) {
            *scripts_may_differ_ = true;
        }
    };
    if (policy_.are_macros_disabled()) {
        use({});
        throw kernel::Refusal(macros_disabled_message);
    }
    if (access != access_) {
        use(access);
    }
}

void Session::follow_scripts() {
    const auto use_packages = [&](std::u16string_view script) {
        auto access = access_;
        // An install for another workbook must not end this one's worker. If it matters here, the bar resets it.
        access.packages = packages_of(office_, script);
        kernel_.use_access(std::move(access));
    };
    if (!document_.is()) {
        if (!kernel_.has_worker()) {
            use_packages(u"");
        }
        return;
    }
    if (!scripts_may_differ_) {
        auto flag = std::make_shared<std::atomic<bool>>(true);
        const auto properties = as<css::document::XDocumentPropertiesSupplier>(document_)->getDocumentProperties();
        as<css::util::XModifyBroadcaster>(properties)->addModifyListener(on_modified([flag] { *flag = true; }));
        scripts_may_differ_ = std::move(flag);
    }
    if (*scripts_may_differ_) {
        auto scripts = read_scripts(document_);
        scripts.options = worker_options(document_, scripts.initialization, access_.folder);
        use_packages(scripts.initialization);
        kernel_.use_scripts(std::move(scripts));
        *scripts_may_differ_ = false;
    }
}

void Session::limit_recent_handles() {
    if (kernel_.handles().is_crowded()) {
        kernel_.handles().set_aside_surplus(document_.is() ? count_handle_makers(Document(document_)) : 0);
        kernel_.release_unwanted();
    }
}

} // namespace pyforcalc::calc
