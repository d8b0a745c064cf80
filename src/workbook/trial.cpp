#include "workbook/trial.hpp"

#include "codec/egress.hpp"
#include "kernel/handle_text.hpp"
#include "office/from_calc.hpp"
#include "office/options.hpp"
#include "office/scripts.hpp"
#include "office/strings.hpp"
#include "office/trust/source.hpp"
#include "office/trust/trust.hpp"
#include "office/typed_range.hpp"
#include "workbook/office.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/frame/XModel.hpp>

#include <algorithm>

namespace pyforcalc::calc {

// The cache is copied, because the office goes on using its own meanwhile.
Trial::Trial(Office& office, Workbook& workbook, TrialRequest request)
    : settings_(office.settings()),
      kernel_(office.package(), std::make_shared<environment::PlacesCache>(*office.python_places())),
      call_{.code = std::move(request.code), .null_date = null_date_of(workbook.document().model())} {
    auto& policy = Trust::get(office.context()).policy();
    policy.refresh();
    if (policy.are_macros_disabled()) {
        throw kernel::Refusal(macros_disabled_message);
    }
    const auto& document = workbook.document();
    if (request.is_trusted) {
        const auto file = local_path(as<css::frame::XModel>(document.model())->getURL());
        kernel_.use_access({.is_trusted = true, .folder = file ? file->parent_path() : std::filesystem::path()});
    }
    // Modules come from the workbook's folder only if both this code and the workbook are trusted.
    const auto modules = request.is_trusted ? Trust::get(office.context()).of(document.model())->access().folder
                                            : std::filesystem::path();
    const auto script =
        request.initialization ? *request.initialization : read_scripts(document.model()).initialization;
    kernel_.use_scripts({.initialization = script, .options = worker_options(document.model(), script, modules)});

    std::uint64_t cells = 0;
    for (const auto& argument : request.arguments) {
        const auto* block = std::get_if<Block>(&argument);
        auto range = block != nullptr ? read_typed_range(office.context(), document.model(), document.range(*block),
                                                         settings_.limits, Circularity::is_an_error)
                                      : codec::CalcRange{.address = {}, .grid = grid_from(std::get<Any>(argument))};
        const auto lone_text = range.grid.shape().cells() == 1 ? range.grid.at(0).text : std::u16string_view();
        if (const auto* held = workbook.session().held_for(lone_text)) {
            cells += held->cells();
            call_.arguments.emplace_back(copy_handle(*held));
        } else if (block != nullptr && kernel::handle_id_in(lone_text)) {
            throw kernel::Refusal(document.name_of(*block) +
                                  " holds a handle that stands for nothing any more; use the cell of its formula");
        } else {
            cells += range.grid.shape().cells();
            call_.arguments.emplace_back(std::move(range));
        }
        kernel::check_cells_in(cells, settings_.limits);
    }
}

TrialOutcome Trial::run(kernel::IsCancelled is_cancelled) {
    kernel_.cancel_when(std::move(is_cancelled));
    auto opening = ask_gallery(u"open");
    TrialOutcome outcome{.result = std::move(opening.result), .output = std::move(opening.output)};
    if (!std::holds_alternative<codec::Failure>(outcome.result)) {
        auto answer = kernel_.run(call_, settings_);
        outcome.result = std::move(answer.result);
        outcome.output += answer.output;
        fetch_figures(outcome);
    }
    kernel_.stop();
    return outcome;
}

kernel::Outcome Trial::ask(const codec::ServiceRequest& request, kernel::IsCancelled is_cancelled) {
    kernel_.cancel_when(std::move(is_cancelled));
    kernel_.end_round();
    return kernel_.ask(request, settings_);
}

codec::HandleId Trial::copy_handle(const kernel::Held& wanted) {
    auto& handles = kernel_.handles();
    const auto is_copied = [&](const kernel::Held& held) { return copies_.contains(held.id); };
    kernel::for_each_inputs_first(wanted, is_copied, [&](const kernel::Held& held) {
        if (const auto* range = std::get_if<codec::HeldRange>(&held.source)) {
            copies_[held.id] = kernel::handle_id_in(handles.add_range(*range)).value();
            return;
        }
        auto making = std::get<codec::Call>(held.source);
        for (auto& argument : making.arguments) {
            if (auto* id = std::get_if<codec::HandleId>(&argument)) {
                *id = copies_.at(*id);
            }
        }
        handles.add_object(held.id, {}, making);
        copies_[held.id] = held.id;
        remakes_objects_ = true;
    });
    return copies_.at(wanted.id);
}

kernel::Outcome Trial::ask_gallery(std::u16string request) {
    return kernel_.ask({.service = u"gallery", .text = std::move(request)}, settings_);
}

void Trial::fetch_figures(TrialOutcome& outcome) {
    if (!kernel_.has_worker()) {
        return;
    }
    const auto count = codec::first_shown(ask_gallery(u"count").result).number;
    outcome.figures_left_out = static_cast<std::size_t>(std::clamp(count, 0.0, 1e9));
    for (auto tries = std::min(outcome.figures_left_out, most_figures); tries > 0 && kernel_.has_worker(); --tries) {
        auto answer = ask_gallery(u"take");
        if (auto* image = std::get_if<codec::Image>(&answer.result);
            image != nullptr && image->format == codec::ImageFormat::png) {
            outcome.figures.push_back(std::move(image->bytes));
            --outcome.figures_left_out;
        } else if (const auto* failure = std::get_if<codec::Failure>(&answer.result)) {
            outcome.figure_fault = failure->message;
        }
    }
}

} // namespace pyforcalc::calc
