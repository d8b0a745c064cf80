#include "ui/infobars/package_bar.hpp"

#include "office/trust/trust.hpp"
#include "ui/packages/offer.hpp"
#include "workbook/office.hpp"
#include "workbook/settle_news.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/frame/InfobarType.hpp>

#include <map>

#include <boost/algorithm/string/join.hpp>

namespace pyforcalc::ui {
namespace {

constexpr const char* bar_for_list_fault = "org.pyforcalc.packages.fault";

// A command is told only its window.
std::map<PackageBar*, const css::frame::XFrame*>& windows_of_package_bars() {
    static auto* const windows = new std::map<PackageBar*, const css::frame::XFrame*>;
    return *windows;
}

} // namespace

PackageBar::PackageBar(const View& view)
    : view_(view), bars_(as<css::frame::XInfobarProvider>(view.frame->getController())),
      next_question_(view.context, [this] { ask_if_changed(); }),
      resets_(calc::follow_resets(view.document().model(), [this] { note_reset(); })) {
    windows_of_package_bars()[this] = view.frame.get();
}

PackageBar::~PackageBar() {
    windows_of_package_bars().erase(this);
}

void PackageBar::follow_list() {
    if (needs_reset_) {
        view_.workbook()->reset();
    }
    ask_if_changed();
}

void PackageBar::ask_again() {
    if (std::exchange(asked_, std::nullopt)) {
        errand_.reset();
        next_question_.set(std::chrono::milliseconds(1));
    }
}

void PackageBar::note_reset() {
    needs_reset_ = false;
    missing_since_reset_.clear();
    ask_again();
}

void PackageBar::ask_if_changed() {
    const auto workbook = view_.workbook();
    Question question;
    fault_of_list_.reset();
    try {
        if (!calc::Trust::get(view_.context).policy().are_macros_disabled()) {
            question.request = calc::package_request(*workbook, workbook->session().initialization_script());
        }
    } catch (const environment::BadRequirements& fault) {
        fault_of_list_ = fault.what();
    }
    if (question.request.listed.empty()) {
        asked_.reset();
        errand_.reset();
        missing_of_list_.clear();
    } else {
        question.setup = calc::installer_setup(*calc::Office::get(view_.context));
        question.last_install = environment::PackageStore(question.setup.user_profile).last_change();
        if (std::exchange(asked_, question) != question) {
            ask_python(question);
        }
    }
    show();
}

void PackageBar::ask_python(const Question& question) {
    const auto missing = std::make_shared<std::optional<environment::Requirements>>();
    const auto look = [question, missing](const Errand::Say&) {
        *missing = environment::Installer(question.setup, [] { return false; }).plan(question.request).missing;
    };
    errand_.emplace(view_.context, look, [this, missing, listed = question.request.listed](const auto&, bool is_done) {
        if (is_done && *missing) {
            hear(listed, **missing);
        } else if (is_done) {
            // A Python that won't start has a bar of its own.
            missing_of_list_.clear();
            show();
        }
    });
}

void PackageBar::hear(const environment::Requirements& listed, const environment::Requirements& missing) {
    needs_reset_ = std::ranges::any_of(missing_since_reset_, [&](const std::string& entry) {
        return std::ranges::count(listed, entry) > 0 && std::ranges::count(missing, entry) == 0;
    });
    if (needs_reset_) {
        // An answer can come in the middle of a save. This brings a settle step, which can't.
        view_.workbook()->note_recalculation();
    } else {
        missing_of_list_ = missing_since_reset_ = missing;
        show();
    }
}

void PackageBar::follow_cells(std::set<std::string> packages, bool has_saved_results) {
    lacked_by_cells_ = std::move(packages);
    has_saved_results_ = has_saved_results;
    show();
}

std::optional<PackageBar::Wording> PackageBar::wording() const {
    auto names = missing_of_list_;
    for (const auto& package : lacked_by_cells_) {
        if (std::ranges::count(missing_of_list_, package, environment::name_in) == 0) {
            names.push_back(package);
        }
    }
    if (names.empty() && !fault_of_list_) {
        return std::nullopt;
    }
    Wording wording{.id = fault_of_list_ ? bar_for_list_fault : "org.pyforcalc.packages",
                    .title = "Python lacks packages that this workbook needs.",
                    .text = fault_of_list_.value_or("Missing: " + boost::join(names, ", "))};
    if (has_saved_results_) {
        wording.id += ".saved";
        wording.title = saved_results_heading;
    }
    return wording;
}

void PackageBar::show() {
    const auto wanted = wording();
    if (wanted == shown_) {
        return;
    }
    if (const auto old = std::exchange(shown_, std::nullopt); old && bars_->hasInfobar(from_utf8(old->id)) == 0) {
        closed_.insert(*old);
    } else if (old) {
        bars_->removeInfobar(from_utf8(old->id));
    }
    if (wanted && !closed_.contains(*wanted)) {
        const auto button = fault_of_list_
                                ? css::beans::StringPair("Edit Script", "org.pyforcalc:EditScript")
                                : css::beans::StringPair(from_utf8("Install…"), "org.pyforcalc:InstallPackages");
        bars_->appendInfobar(from_utf8(wanted->id), from_utf8(wanted->title), from_utf8(wanted->text),
                             css::frame::InfobarType::WARNING, {&button, 1}, 1);
        shown_ = wanted;
    }
}

// Posted, because the bar may go while the dialog is open, and its button must have returned by then.
void install_packages(const View& view) {
    view.posting([view] {
        std::vector<std::string> lacked;
        for (const auto& [bar, window] : windows_of_package_bars()) {
            if (window == view.frame.get()) {
                lacked.assign(bar->lacked_by_cells().begin(), bar->lacked_by_cells().end());
            }
        }
        // Or the keyboard would return to the bar's button.
        view.frame->getComponentWindow()->setFocus();
        const auto error = error_of([&] { packages::install_whatever_is_missing(view, lacked); });
        for (const auto& [bar, window] : windows_of_package_bars()) {
            bar->ask_again();
        }
        if (error) {
            view.warn(*error);
        }
    })();
}

} // namespace pyforcalc::ui
