#include "workbook/trial.hpp"

#include "codec/egress.hpp"
#include "codec/utf.hpp"
#include "engine/reference_writer.hpp"
#include "kernel/handle_text.hpp"
#include "office/from_calc.hpp"
#include "office/options.hpp"
#include "office/scripts.hpp"
#include "office/strings.hpp"
#include "office/trust/trust.hpp"
#include "office/typed_range.hpp"
#include "workbook/form_call.hpp"
#include "workbook/office.hpp"
#include "workbook/packages.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/container/XNameAccess.hpp>
#include <com/sun/star/sheet/XDatabaseRange.hpp>

#include <algorithm>
#include <sstream>

#include <boost/algorithm/string/replace.hpp>

namespace pyforcalc::calc {
namespace {

// What Calc would pass for one of a Python cell's references.
Any value_of_reference(Workbook& workbook, const Position& own, std::u16string_view argument,
                       const Trial::Evaluate& evaluate) {
    const auto address = address_in(argument);
    const auto detail = detail_in(argument);
    if (is_whole_table(detail)) {
        const auto tables = workbook.document().model()->getPropertyValue("DatabaseRanges");
        const auto table = as<css::container::XNameAccess>(tables)->getByName(from_utf16(address));
        const auto block = block_of(as<css::sheet::XDatabaseRange>(table)->getDataArea());
        return Any(Place{.block = block, .detail = detail}.text());
    }
    if (const auto block = workbook.sheets().block_in(own.sheet, address)) {
        return Any(Place{.block = *block, .detail = detail}.text());
    }
    if (!evaluate) {
        throw kernel::Refusal("Only a cell can read " + codec::utf8_of(address) + ", which Calc has to work out");
    }
    return evaluate(argument);
}

} // namespace

// The cache is copied, because the office goes on using its own meanwhile.
Trial::Trial(Office& office, Workbook& workbook, TrialRequest request)
    : kernel_(office.package(), std::make_shared<environment::PlacesCache>(*office.python_places())) {
    take_up(office, workbook, std::move(request));
}

void Trial::take_up(Office& office, Workbook& workbook, TrialRequest request) {
    settings_ = office.settings();
    call_ = {.code = std::move(request.code), .null_date = null_date_of(workbook.document().model())};
    cell_ = request.cell;
    keeps_worker_ = request.keeps_worker;
    remakes_objects_ = false;
    names_reply_.reset();
    bound_.reset();
    last_remarks_.reset();

    auto& policy = Trust::get(office.context()).policy();
    policy.refresh();
    if (policy.are_macros_disabled()) {
        throw kernel::Refusal(macros_disabled_message);
    }
    const auto& document = workbook.document();
    const auto script =
        request.initialization ? *request.initialization : read_scripts(document.model()).initialization;
    kernel_.use_access({.is_trusted = request.is_trusted,
                        .folder = request.is_trusted ? folder_of(document) : std::filesystem::path(),
                        .packages = latest_packages_of(office, script)});
    forget_outdated_copies(workbook);
    // Modules come from the workbook's folder only if both this code and the workbook are trusted.
    const auto modules = request.is_trusted ? Trust::get(office.context()).of(document.model())->access().folder
                                            : std::filesystem::path();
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

// A cell gets a new handle whenever it runs, so a copy of one that the workbook still has is up to date.
void Trial::forget_outdated_copies(Workbook& workbook) {
    if (!kernel_.has_worker()) {
        kernel_.stop(); // so that a script that has failed gets another try
        copies_.clear();
    }
    auto& handles = kernel_.handles();
    std::erase_if(copies_, [&](const auto& copy) {
        return workbook.session().held_for(copy.first) == nullptr || handles.find(copy.second) == nullptr;
    });
    std::set<std::u16string> kept;
    for (const auto& copy : copies_) {
        kept.insert(handles.find(copy.second)->text);
    }
    handles.keep_only(kept);
}

void Trial::warm_up(const kernel::IsCancelled& is_cancelled, const std::function<bool()>& is_awaited) {
    kernel_.cancel_when(is_cancelled);
    ask_gallery(u"open");
    for (const auto* library : {u"numpy", u"pandas", u"matplotlib.pyplot"}) {
        if (is_awaited() || !kernel_.has_worker()) {
            return;
        }
        const auto outcome = kernel_.ask({.service = u"preload", .text = library}, settings_);
        const auto* failure = std::get_if<codec::Failure>(&outcome.result);
        if (failure != nullptr && !failure->message.starts_with("ModuleNotFoundError")) {
            kernel_.stop(); // a library that is half imported would fail in odd ways
        }
    }
}

void Trial::read_code(kernel::IsCancelled is_cancelled) {
    names_reply_ = ask({.service = u"names", .text = call_.code}, std::move(is_cancelled));
}

bool Trial::bind(Office& office, Workbook& workbook, const Evaluate& evaluate) {
    if (!names_reply_) {
        read_code([] { return false; });
    }
    const auto names = kernel::CodeNames::parse(names_reply_.value().result);
    if (!names) {
        return false;
    }
    const auto [position, is_object] = cell_.value();
    auto draft = workbook.engine().draft(position, *names, last_remarks_.get());
    const auto is_same = [](const auto& one, const auto& other) {
        return one.address == other.address && one.names == other.names;
    };
    if (bound_ && std::ranges::equal(bound_->links, draft.cell.links, is_same)) {
        return false;
    }
    bound_ = draft.cell;
    std::vector<Any> references;
    for (const auto& reference : draft.cell.references) {
        const auto place =
            Place::in(references.emplace_back(value_of_reference(workbook, position, reference, evaluate)));
        if (place && place->block.contains(position)) {
            throw kernel::Refusal("The code reads " + workbook.document().name_of(place->block) +
                                  ", which holds its own cell: that is a circle");
        }
    }
    call_ = FormCall(office, workbook.session(), workbook.document(), nullptr)
                .of_cell(Any(from_utf16(draft.cell.code)), is_object, references)
                .value();
    if (FormCall::outcome_without_python(call_)) {
        return true;
    }
    for (auto& argument : call_.arguments) {
        if (auto* id = std::get_if<codec::HandleId>(&argument)) {
            *id = copy_handle(*workbook.session().held_for(*id));
        }
    }
    for (std::size_t index = 0; index < draft.sources.size(); ++index) {
        add_link(workbook, draft.sources[index], draft.cell.links[index].names);
    }
    return true;
}

Trial::Cells Trial::read_reference(Office& office, Workbook& workbook, std::int32_t sheet, std::u16string_view text) {
    const auto reference = resolve_xl_reference(text, engine::known_names(workbook.sheets(), sheet));
    if (!reference) {
        throw kernel::Refusal("The workbook has no cells, name or table like " + codec::utf8_of(text));
    }
    const auto place = value_of_reference(workbook, {.sheet = sheet}, reference->argument, {});
    auto call = FormCall(office, workbook.session(), workbook.document(), nullptr)
                    .of_cell(Any(OUString("xl")), false, {&place, 1})
                    .value();
    if (const auto failed = FormCall::outcome_without_python(call)) {
        throw kernel::Refusal(boost::replace_all_copy(std::get<codec::Failure>(failed->result).message,
                                                      codec::utf8_of(Mark{.number = 1}.text()), codec::utf8_of(text)));
    }
    if (auto* id = std::get_if<codec::HandleId>(&call.arguments.at(0))) {
        *id = copy_handle(*workbook.session().held_for(*id));
    }
    return {.argument = std::move(call.arguments.at(0)),
            .role = call.form.substr(call.form.find(u'\n') + 1),
            .tail = reference->tail};
}

void Trial::add_link(Workbook& workbook, const Position& source, const std::u16string& names) {
    using State = engine::VariablesOfCell::State;
    const auto [state, handle] = workbook.engine().variables_at(source);
    const auto* held = workbook.session().held_for(handle);
    if (held == nullptr) {
        const auto last = codec::utf8_of(names.substr(names.rfind(u' ') + 1));
        throw kernel::Refusal("The code takes " + (last.starts_with('<') ? "a seed or settings" : last) + " from " +
                              workbook.document().name_of({.first = source}) +
                              (state == State::waiting   ? ", which is still being calculated"
                               : state == State::unknown ? ", which has yet to run"
                                                         : ", which failed"));
    }
    call_.form += u"\nlink\t" + names;
    call_.arguments.emplace_back(copy_handle(*held));
}

TrialOutcome Trial::run(const kernel::IsCancelled& is_cancelled) {
    kernel_.cancel_when(is_cancelled);
    kernel_.end_round();
    kernel_.release_unwanted();
    auto opening = cell_ && !bound_ ? names_reply_ : FormCall::outcome_without_python(call_);
    if (!opening) {
        opening = ask_gallery(u"open");
        opening->output.insert(0, names_reply_ ? std::exchange(names_reply_->output, {}) : "");
    }
    TrialOutcome outcome{.result = std::move(opening->result), .output = std::move(opening->output)};
    if (!std::holds_alternative<codec::Failure>(outcome.result)) {
        auto answer = kernel_.run(call_, settings_);
        outcome.result = std::move(answer.result);
        outcome.output += answer.output;
        if (last_remarks_ = answer.remarks; last_remarks_) {
            outcome.notes = last_remarks_->notes;
            const auto* held = last_remarks_->is_object ? kernel_.handles().find(last_remarks_->handle) : nullptr;
            outcome.object_preview = held != nullptr ? held->preview : u"";
        }
        if (keeps_worker_) {
            fetch_dtypes(outcome);
        } else {
            fetch_figures(outcome);
        }
    }
    // An interrupt may have left a module half imported.
    if (!keeps_worker_ || is_cancelled()) {
        kernel_.stop();
        copies_.clear();
    }
    show_addresses(outcome);
    return outcome;
}

void Trial::show_addresses(TrialOutcome& outcome) const {
    const auto show = [&](std::string& text) {
        text = bound_ ? codec::utf8_of(bound_->with_addresses(codec::utf16_of(text))) : text;
    };
    std::ranges::for_each(outcome.notes, show);
    if (auto* failure = std::get_if<codec::Failure>(&outcome.result)) {
        show(failure->message);
        show(failure->traceback);
    }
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
    remakes_objects_ |= std::holds_alternative<codec::Call>(wanted.source);
    return copies_.at(wanted.id);
}

kernel::Outcome Trial::ask_gallery(std::u16string request) {
    return kernel_.ask({.service = u"gallery", .text = std::move(request)}, settings_);
}

void Trial::fetch_dtypes(TrialOutcome& outcome) {
    if (!kernel_.has_worker() || codec::shown_shape(outcome.result).cells() == 1) {
        return;
    }
    const auto answer = ask_gallery(u"types");
    std::istringstream lines(codec::utf8_of(codec::first_shown(answer.result).text));
    for (std::string line; std::getline(lines, line);) {
        outcome.dtypes.push_back(line);
    }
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
