#include "ui/packages/install_dialog.hpp"

#include "office/scoped.hpp"
#include "ui/controls.hpp"
#include "ui/dialog.hpp"
#include "ui/errand.hpp"
#include "ui/screen_reader.hpp"
#include "workbook/office.hpp"
#include "workbook/packages.hpp"

#include <com/sun/star/awt/XTextComponent.hpp>
#include <com/sun/star/lang/XComponent.hpp>

#include <boost/algorithm/string/join.hpp>

namespace pyforcalc::ui::packages {
namespace {

// What the dialog shares with the thread at work. Only `is_cancelled` is used by both at once.
struct InstallWork {
    std::atomic<bool> is_cancelled = false;
    std::optional<environment::Installer> installer;
    environment::InstallPlan plan;
    std::optional<std::string> fault;
};

class InstallDialog : public std::enable_shared_from_this<InstallDialog> {
public:
    explicit InstallDialog(const View& view)
        : view_(view), dialog_(load_dialog(view, "packages")), controls_(dialog_) {}

    bool run(const Planning& planning) {
        const calc::AtExit dispose([&] {
            work_->is_cancelled = true;
            errand_.reset();
            as<css::lang::XComponent>(dialog_)->dispose();
        });
        name_for_screen_readers(controls_, "text", "Details");
        controls_.on_press("install", view_.posting([self = weak_from_this()] {
            if (const auto dialog = self.lock()) {
                dialog->install();
            }
        }));
        controls_.at<css::awt::XWindow>("close")->setFocus();
        plan(planning);
        dialog_->execute();
        return is_installed_;
    }

private:
    void plan(const Planning& planning) {
        const auto setup = calc::installer_setup(*calc::Office::get(view_.context));
        const auto look = [work = work_, setup, planning](const Errand::Say&) {
            work->fault = error_of([&] {
                const auto* is_cancelled = &work->is_cancelled;
                work->plan = planning(work->installer.emplace(setup, [is_cancelled] { return is_cancelled->load(); }));
            });
        };
        errand_.emplace(view_.context, look, [this](const auto&, bool) { ask(); });
    }

    void ask() {
        if (work_->fault) {
            show_fault("");
        } else if (work_->plan.environments.empty()) {
            is_installed_ = true;
            show("Nothing is missing.",
                 "Python has all that this workbook asks for. To get another package, import it in the editor, "
                 "which then offers to install it.");
            controls_.set("close", "Label", Any(OUString("Close")));
        } else {
            show("Missing: " + boost::join(work_->plan.missing, ", "), work_->plan.question());
            allow_install(true);
        }
    }

    void install() {
        if (!may_install_) {
            return;
        }
        allow_install(false);
        controls_.set("close", "Label", Any(OUString("Cancel")));
        controls_.at<css::awt::XWindow>("close")->setFocus();
        show("Installing…", "");
        const auto fill = [work = work_](const Errand::Say& say) {
            work->fault = error_of([&] { work->installer.value().install(work->plan, say); });
        };
        errand_.emplace(view_.context, fill, [this](const auto& lines, bool is_done) { follow(lines, is_done); });
    }

    void follow(const std::vector<std::string>& lines, bool is_done) {
        if (!is_done) {
            const auto log = boost::join(lines, "\n");
            show("Installing… " + lines.back(), log);
            const auto end = from_utf8(log).getLength();
            controls_.at<css::awt::XTextComponent>("text")->setSelection({end, end});
        } else if (work_->fault) {
            show_fault("Nothing was changed. ");
            allow_install(true);
        } else {
            is_installed_ = true;
            dialog_->endExecute();
        }
    }

    void show_fault(const std::string& comfort) const {
        show("The packages couldn't be installed.", comfort + work_->fault.value_or(""));
        controls_.set("close", "Label", Any(OUString("Close")));
    }

    void show(const std::string& state, const std::string& text) const {
        controls_.set("state", "Label", Any(from_utf8(state)));
        controls_.set("text", "Text", Any(from_utf8(text)));
    }

    void allow_install(bool allows) {
        may_install_ = allows;
        controls_.set("install", "Enabled", Any(allows));
    }

    View view_;
    Reference<css::awt::XDialog> dialog_;
    Controls controls_;
    std::shared_ptr<InstallWork> work_ = std::make_shared<InstallWork>();
    std::optional<Errand> errand_;
    bool may_install_ = false;
    bool is_installed_ = false;
};

} // namespace

bool ask_and_install(const View& view, const Planning& planning) {
    return std::make_shared<InstallDialog>(view)->run(planning);
}

} // namespace pyforcalc::ui::packages
