#include "ui/infobars/package_bar.hpp"

#include "office/trust/trust.hpp"
#include "ui/packages/offer.hpp"
#include "workbook/office.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/frame/InfobarType.hpp>

#include <map>

#include <boost/algorithm/string/join.hpp>

namespace pyforcalc::ui {
namespace {

constexpr const char* bar_for_list_fault = "org.pyforcalc.packages.fault";

// A command is told only its window.
std::map<const PackageBar*, const css::frame::XFrame*>& windows_of_package_bars() {
    static auto* const windows = new std::map<const PackageBar*, const css::frame::XFrame*>;
    return *windows;
}

} // namespace

PackageBar::PackageBar(const View& view)
    : view_(view), bars_(as<css::frame::XInfobarProvider>(view.frame->getController())) {
    windows_of_package_bars()[this] = view.frame.get();
}

PackageBar::~PackageBar() {
    windows_of_package_bars().erase(this);
}

void PackageBar::follow_list() {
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
    const auto look = [question](const Errand::Say& say) {
        // A Python that won't start has a bar of its own.
        error_of([&] {
            const auto plan = environment::Installer(question.setup, [] { return false; }).plan(question.request);
            std::ranges::for_each(plan.missing, say);
        });
    };
    errand_.emplace(view_.context, look, [this](const auto& missing, bool is_done) {
        if (is_done) {
            missing_of_list_ = missing;
            show();
        }
    });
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
        const auto button = fault_of_list_ ? css::beans::StringPair("Edit Script", "org.pyforcalc:EditScript")
                                           : css::beans::StringPair("Install…", "org.pyforcalc:InstallPackages");
        bars_->appendInfobar(from_utf8(wanted->id), from_utf8(wanted->title), from_utf8(wanted->text),
                             css::frame::InfobarType::WARNING, {&button, 1}, 1);
        shown_ = wanted;
    }
}

void install_packages(const View& view) {
    std::vector<std::string> lacked;
    for (const auto& [bar, window] : windows_of_package_bars()) {
        if (window == view.frame.get()) {
            lacked.assign(bar->lacked_by_cells().begin(), bar->lacked_by_cells().end());
        }
    }
    packages::install_whatever_is_missing(view, lacked);
}

} // namespace pyforcalc::ui
