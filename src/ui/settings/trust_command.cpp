#include "office/trust/mark.hpp"
#include "office/trust/source.hpp"
#include "office/trust/trust.hpp"
#include "ui/settings/commands.hpp"
#include "workbook/client_setup.hpp"

#include <com/sun/star/container/XChild.hpp>
#include <com/sun/star/frame/XStorable.hpp>
#include <com/sun/star/util/XModifiable.hpp>

namespace pyforcalc::ui {
namespace {

constexpr const char* trusted_by_location =
    "This workbook is trusted because its folder is a trusted location.\n\nTo take that back, move the file, or remove "
    "the folder under Tools > Options > LibreOffice > Security > Macro Security > Trusted Sources.";

// The office goes on working while a question is open, so each step looks at the workbook afresh.
class TrustChange {
public:
    explicit TrustChange(const View& view)
        : view_(view), model_(view.document().model()), policy_(calc::Trust::get(view.context).policy()),
          trust_(calc::Trust::get(view.context).of(model_)), store_(calc::user_profile_of(view.context)) {}

    void offer() {
        trust_->note_loaded();
        if (const auto file = trust_->file(); is_trusted() && file) {
            take_back(*file);
            return;
        }
        check_that_trust_can_help();
        if (!save_if_needed()) {
            return;
        }
        if (is_trusted()) {
            start_afresh();
            view_.warn(trusted_by_location);
        } else if (const auto file = trust_->file()) {
            grant(*file);
        }
    }

private:
    bool is_trusted() { return trust_->access().is_trusted; }
    void start_afresh() const { view_.dispatch("org.pyforcalc:Reset"); }

    void check_that_trust_can_help() const {
        if (policy_.are_macros_disabled()) {
            throw std::runtime_error("No Python code runs, trusted or not, because LibreOffice is set to disable all "
                                     "macros (setting DisableMacrosExecution).");
        }
        if (as<css::container::XChild>(model_)->getParent().is()) {
            throw std::runtime_error("A spreadsheet inside another document can't be trusted. Copy its sheets into a "
                                     "workbook of their own.");
        }
        if (const auto& fault = policy_.store_fault()) {
            throw std::runtime_error(*fault);
        }
    }

    // Saving would overwrite the other program's work, and trusting would vouch for what the user hasn't seen.
    void check_file_is_as_opened() const {
        if (const auto on_disk = calc::file_behind(model_); on_disk && on_disk != trust_->file()) {
            throw std::runtime_error(
                "The workbook wasn't trusted, because its file has changed since you opened it:\n" +
                on_disk->path.string() +
                "\n\nChoose File > Reload to see what it holds now, or File > Save As to keep what you see. Then "
                "trust it.");
        }
    }

    [[nodiscard]] bool has_local_file() const { return trust_->file() && calc::file_behind(model_); }

    [[nodiscard]] bool is_saved() const {
        return has_local_file() && !trust_->is_withdrawn() && as<css::util::XModifiable>(model_)->isModified() == 0;
    }

    // False if the user would rather not.
    [[nodiscard]] bool save_if_needed() const {
        check_file_is_as_opened();
        if (is_saved()) {
            return true;
        }
        const std::string state = has_local_file() ? "has changes that aren't saved" : "has none yet";
        if (!view_.ask("Trust belongs to a file on this computer, and this workbook " + state + ".\n\nSave it now?")) {
            return false;
        }
        check_file_is_as_opened();
        const bool keeps_name = has_local_file() && as<css::frame::XStorable>(model_)->isReadonly() == 0;
        view_.dispatch(keeps_name ? OUString(".uno:Save") : OUString(".uno:SaveAs"));
        if (!is_saved()) {
            throw std::runtime_error("The workbook wasn't trusted, because it wasn't saved on this computer.");
        }
        return true;
    }

    void grant(const environment::FileVersion& file) {
        const std::string caution = calc::has_assistant_mark(model_)
                                        ? "An assistant has edited it. Read its code before you trust it."
                                        : "Trust it only if you wrote its code, have read it, or trust its author.";
        if (!view_.ask("Trust this workbook?\n" + file.path.string() +
                       "\n\nIts Python code will run outside the sandbox, with all your rights. It can read, change "
                       "and delete your files, use the network and start programs, now and whenever you open it.\n\n" +
                       caution +
                       "\n\nTrust lasts through your own saves, and ends if another program changes the file.")) {
            return;
        }
        check_file_is_as_opened();
        if (trust_->is_withdrawn() || trust_->file() != file) {
            throw std::runtime_error("The workbook wasn't trusted, because it was edited while you were being asked. "
                                     "Look at it again, and then trust it.");
        }
        store_.change([&](environment::TrustStore::Entries& entries) { entries[file.path] = file.digest; });
        start_afresh();
    }

    void take_back(const environment::FileVersion& file) {
        if (!policy_.lists(file)) {
            view_.warn(trusted_by_location);
            return;
        }
        if (!view_.ask("This workbook is trusted. Take that back?\n" + file.path.string() +
                       "\n\nIts formulas will be computed again in the sandbox, where those that need your files or "
                       "the network fail.")) {
            return;
        }
        store_.change([&](environment::TrustStore::Entries& entries) { entries.erase(file.path); });
        if (is_trusted()) {
            view_.warn(trusted_by_location);
        } else {
            start_afresh();
        }
    }

    View view_;
    Reference<XInterface> model_;
    calc::TrustPolicy& policy_;
    std::shared_ptr<calc::DocumentTrust> trust_;
    environment::TrustStore store_;
};

} // namespace

void change_trust(const View& view) {
    TrustChange(view).offer();
}

} // namespace pyforcalc::ui
