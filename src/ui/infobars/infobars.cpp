#include "ui/infobars/infobars.hpp"

#include "engine/lack.hpp"
#include "office/listeners.hpp"
#include "platform/confinement.hpp"
#include "ui/cell_survey.hpp"
#include "ui/infobars/package_bar.hpp"
#include "workbook/office.hpp"
#include "workbook/settle_news.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/awt/XWindow2.hpp>
#include <com/sun/star/frame/InfobarType.hpp>
#include <com/sun/star/frame/XInfobarProvider.hpp>

#include <set>

namespace pyforcalc::ui {
namespace {

struct Cause {
    engine::Lack lack;
    bool has_saved_results = false; // cells show those, and no error

    auto operator<=>(const Cause&) const = default;
};

OUString bar_id(const Cause& cause) {
    return from_utf8("org.pyforcalc." + std::to_string(static_cast<int>(cause.lack.kind)) + cause.lack.package +
                     (cause.has_saved_results ? ".saved" : ""));
}

void append_bar(css::frame::XInfobarProvider& bars, const Cause& cause) {
    using Kind = engine::Lack::Kind;
    const auto append = [&](const std::string& title, const std::string& text,
                            const std::vector<css::beans::StringPair>& buttons) {
        const auto heading = cause.has_saved_results ? saved_results_heading : title;
        bars.appendInfobar(
            bar_id(cause), from_utf8(heading), from_utf8(cause.has_saved_results ? title + " " + text : text),
            css::frame::InfobarType::WARNING, {buttons.data(), static_cast<sal_Int32>(buttons.size())}, 1);
    };
    const css::beans::StringPair settings("Python Settings", "org.pyforcalc:Settings");
    const css::beans::StringPair help("Python Help", "org.pyforcalc:Help");
    switch (cause.lack.kind) {
    case Kind::sandbox:
        append("The sandbox blocked Python.", "Trust this workbook only if you know where its code comes from.",
               {{"Trust This Workbook", "org.pyforcalc:Trust"}});
        break;
    case Kind::python:
        append("Python is missing or won't start.",
               platform::confinement_advice().value_or("Install it, or choose another in the settings."),
               {settings, help});
        break;
    case Kind::package:
        append("Python has no module " + cause.lack.package + ".",
               platform::confinement_advice().value_or("Choose a Python that has it.") +
                   " Only a trusted workbook can import a file beside it.",
               {settings, help});
        break;
    case Kind::of_another_cell:
        append("They need a cell that can't be computed here.", "The Python sidebar lists them.", {help});
        break;
    }
}

std::optional<Cause> cause_of(const kernel::Outcome& outcome) {
    const auto* failure = std::get_if<codec::Failure>(&outcome.result);
    const auto lack = failure != nullptr ? engine::Lack::of(failure->message) : std::nullopt;
    return lack && lack->kind != engine::Lack::Kind::of_another_cell ? std::optional(Cause{*lack}) : std::nullopt;
}

class Infobars {
public:
    explicit Infobars(const View& view)
        : view_(view), bars_(as<css::frame::XInfobarProvider>(view.frame->getController())), package_bar_(view),
          survey_(view.context, view.document(), [this] { show_only(present_causes()); }),
          next_look_(view.context, [this] { note_settled(); }),
          settling_(calc::follow_settling(view.document().model(), [this] { note_settled(); })) {
        // A workbook that has just been loaded may have settled before it had this window.
        if (calc::Office::get(view.context)->has_workbook(view.document().model())) {
            next_look_.set(std::chrono::milliseconds(1));
        }
    }

private:
    // The sheets are read only while some code is suspected.
    void note_settled() {
        if (as<css::awt::XWindow2>(view_.frame->getContainerWindow())->isVisible() == 0) {
            // It may be about to appear, and no other step may follow.
            if (looks_left_ > 0) {
                --looks_left_;
                next_look_.set(std::chrono::milliseconds(250));
            }
            return;
        }
        package_bar_.follow_list();
        const auto workbook = view_.workbook();
        for (const auto& failed : workbook->engine().failures_since(seen_)) {
            if (const auto cause = cause_of(*failed->outcome); cause && !closed_.contains(*cause)) {
                suspects_.insert_or_assign(failed->code, *cause);
            }
        }
        if (!suspects_.empty() || !shown_.empty() || !package_bar_.lacked_by_cells().empty() ||
            has_unannounced_saved_results()) {
            survey_.start();
        }
    }

    [[nodiscard]] bool has_unannounced_saved_results() const {
        return std::ranges::any_of(causes_of_saved_results(),
                                   [&](const Cause& cause) { return !closed_.contains(cause); });
    }

    [[nodiscard]] std::set<Cause> causes_of_saved_results() const {
        std::set<Cause> causes;
        // The kind that only follows from the others comes last.
        for (const auto& lack : view_.workbook()->engine().lacks_behind_saved_results()) {
            if (causes.empty() || lack.kind != engine::Lack::Kind::of_another_cell) {
                causes.insert({.lack = lack, .has_saved_results = true});
            }
        }
        return causes;
    }

    std::set<Cause> present_causes() {
        const auto workbook = view_.workbook();
        std::set<Cause> causes;
        std::size_t reports_left = 50;
        for (const auto& cell : survey_.findings()->failed) {
            // Such a cell's code hasn't run. If Python or the script failed, that was in another call.
            const bool is_suspect =
                cell.lacks_references || std::ranges::any_of(cell.codes, [&](const auto& code) {
                    return !code || (suspects_.contains(*code) && !causes.contains(suspects_.at(*code)));
                });
            const auto formula = is_suspect ? workbook->document().formula_at(cell.position) : std::nullopt;
            if (const auto cause = formula ? cause_in(workbook->engine().report(*formula)) : std::nullopt) {
                causes.insert(*cause);
            }
            if (formula && --reports_left == 0) {
                break;
            }
        }
        if (workbook->session().is_trusted()) {
            causes.erase({.lack = {.kind = engine::Lack::Kind::sandbox}});
        }
        for (const auto& cause : causes_of_saved_results()) {
            causes.erase({.lack = cause.lack});
            causes.insert(cause);
        }
        return causes;
    }

    // Where a cell's own outcome can't be told, its code's will do.
    [[nodiscard]] std::optional<Cause> cause_in(const engine::CellReport& report) const {
        if (report.outcome || report.error_cell || !report.code) {
            return report.outcome ? cause_of(*report.outcome) : std::nullopt;
        }
        const auto suspect = suspects_.find(engine::id_of_code(*report.code));
        return suspect == suspects_.end() ? std::nullopt : std::optional(suspect->second);
    }

    void show_only(const std::set<Cause>& causes) {
        for (const auto& cause : std::set(shown_)) {
            if (bars_->hasInfobar(bar_id(cause)) == 0) {
                closed_.insert(cause);
                shown_.erase(cause);
            } else if (!causes.contains(cause)) {
                bars_->removeInfobar(bar_id(cause));
                shown_.erase(cause);
            }
        }
        // More would crowd out the sheet.
        constexpr std::size_t most_bars = 3;
        std::set<std::string> packages;
        bool has_saved_results = false;
        for (const auto& cause : causes) {
            if (auto package = environment::package_for_module(cause.lack.package);
                !package.empty() && !calc::has_own_module(calc::folder_of(view_.document()), cause.lack.package)) {
                packages.insert(std::move(package));
                has_saved_results = has_saved_results || cause.has_saved_results;
            } else if (!closed_.contains(cause) && shown_.size() < most_bars && shown_.insert(cause).second) {
                append_bar(*bars_.get(), cause);
            }
        }
        package_bar_.follow_cells(std::move(packages), has_saved_results);
        std::erase_if(suspects_, [&](const auto& suspect) {
            return !causes.contains(suspect.second) || closed_.contains(suspect.second);
        });
    }

    View view_;
    Reference<css::frame::XInfobarProvider> bars_;
    PackageBar package_bar_;
    CellSurvey survey_;
    calc::Alarm next_look_;
    int looks_left_ = 20;
    std::shared_ptr<void> settling_;
    engine::Serial seen_ = 0;
    std::map<engine::CodeId, Cause> suspects_;
    std::set<Cause> shown_;
    std::set<Cause> closed_;
};

} // namespace

void attach_infobars(const View& view) {
    auto infobars = std::make_shared<Infobars>(view);
    view.frame->getController()->addEventListener(
        calc::on_disposing([infobars = std::move(infobars)]() mutable { infobars.reset(); }));
}

} // namespace pyforcalc::ui
