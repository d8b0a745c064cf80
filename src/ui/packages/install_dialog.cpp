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
    std::vector<std::string> changes;
    std::optional<std::string> fault;
};

class InstallDialog : public std::enable_shared_from_this<InstallDialog> {
public:
    InstallDialog(const View& view, std::vector<std::string> imported)
        : view_(view), imported_(std::move(imported)), dialog_(load_dialog(view, "packages")), controls_(dialog_) {}

    InstallEnd run(const Planning& planning) {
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
        return end_;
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
        } else if (work_->plan.missing.empty()) {
            end_ = InstallEnd::nothing_missing;
            show_that_nothing_is_missing();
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
            work->fault = error_of([&] { work->changes = work->installer.value().install(work->plan, say); });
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
            end_ = InstallEnd::installed;
            if (work_->changes.empty()) {
                dialog_->endExecute();
            } else {
                show_end("Installed, with other versions than before.", boost::join(work_->changes, "\n"));
            }
        }
    }

    void show_that_nothing_is_missing() const {
        if (imported_.empty()) {
            show_end("Nothing is missing.",
                     "Python has all that this workbook asks for. To get another package, import it in the editor, "
                     "which then offers to install it.");
        } else {
            show_end("Present, but can't be imported: " + boost::join(imported_, ", "),
                     "There is nothing to install. When you close this, Python is reset, which helps if the package "
                     "has only just been installed. Otherwise it is damaged, or its module has another name than the "
                     "one in the code.");
        }
    }

    void show_fault(const std::string& comfort) const {
        show_end("The packages couldn't be installed.", comfort + work_->fault.value_or(""));
    }

    void show_end(const std::string& state, const std::string& text) const {
        show(state, text);
        controls_.set("close", "Label", Any(OUString("Close")));
    }

    void show(const std::string& state, const std::string& text) const {
        controls_.set("state", "Label", Any(from_utf8(state)));
        show_passage(controls_, "text", {.title = "Details", .text = from_utf8(text)});
    }

    void allow_install(bool allows) {
        may_install_ = allows;
        controls_.set("install", "Enabled", Any(allows));
    }

    View view_;
    std::vector<std::string> imported_;
    Reference<css::awt::XDialog> dialog_;
    Controls controls_;
    std::shared_ptr<InstallWork> work_ = std::make_shared<InstallWork>();
    std::optional<Errand> errand_;
    bool may_install_ = false;
    InstallEnd end_ = InstallEnd::not_installed;
};

} // namespace

InstallEnd ask_and_install(const View& view, const Planning& planning, const std::vector<std::string>& imported) {
    return std::make_shared<InstallDialog>(view, imported)->run(planning);
}

} // namespace pyforcalc::ui::packages
