#include "environment/interpreter.hpp"
#include "office/trust/source.hpp"
#include "ui/settings/doctor_run.hpp"
#include "ui/settings/page.hpp"

#include <com/sun/star/ui/dialogs/ExecutableDialogResults.hpp>
#include <com/sun/star/ui/dialogs/FilePicker.hpp>
#include <com/sun/star/ui/dialogs/TemplateDescription.hpp>

namespace pyforcalc::ui {
namespace {

class InterpreterPage : public Page {
public:
    InterpreterPage(const Reference<XComponentContext>& context, const Reference<css::awt::XWindow>& window)
        : Page(context, window), override_(std::exchange(search_.override_value, {})) {}

    void load() override {
        std::vector<std::string> lines{"Choose automatically"};
        choices_ = {""};
        for (const auto& found : environment::list_interpreters(search_)) {
            choices_.push_back(found.program);
            lines.push_back(found.program + "  (" + found.description + ")");
        }
        show_items("found", lines);
        controls().use_monospace("report");
        show_text("interpreter", to_utf8(setting("Python/Interpreter").get<OUString>()));
        follow_choice();
    }

    void save() override {
        const Any choice(from_utf8(text_in("interpreter")));
        if (choice == setting("Python/Interpreter")) {
            return;
        }
        change_setting("Python/Interpreter", choice);
        if (const auto error = error_of([&] { environment::choose_interpreter(text_in("interpreter"), search_); })) {
            throw std::runtime_error("The interpreter was saved, but can't run formulas.\n\n" + *error);
        }
    }

    void react(const OUString& event) override {
        if (event == "pick") {
            for (const auto selection = selection_in("found"); const auto index : items(selection)) {
                show_text("interpreter", choices_.at(index));
            }
        } else if (event == "browse") {
            browse();
        } else if (event == "test") {
            test();
        }
        follow_choice();
    }

private:
    void follow_choice() {
        const auto choice = text_in("interpreter");
        const auto listed = std::ranges::find(choices_, choice);
        const auto index = static_cast<sal_Int16>(listed - choices_.begin());
        controls().set("found", "SelectedItems", Any(Sequence<sal_Int16>(&index, listed != choices_.end() ? 1 : 0)));
        show_label("verdict", verdict_on(choice));
        if (test_ && choice != tested_) {
            test_.reset();
            show_text("report", "");
        }
    }

    [[nodiscard]] std::string verdict_on(const std::string& choice) const {
        if (!override_.empty()) {
            return "The variable PYFORCALC_PYTHON overrides this page, so formulas use " + override_ + ".";
        }
        try {
            const auto chosen = environment::choose_interpreter(choice, search_);
            if (chosen.is_command()) {
                return "This is a command, which runs only the formulas of trusted workbooks.";
            }
            return "Formulas use " + chosen.command.front() + (choice.empty() ? ": " + chosen.reason : "") + ".";
        } catch (const std::runtime_error& error) {
            return error.what();
        }
    }

    void browse() const {
        namespace dialogs = css::ui::dialogs;
        const auto picker =
            dialogs::FilePicker::createWithMode(context(), dialogs::TemplateDescription::FILEOPEN_SIMPLE);
        picker->setTitle("Choose a Python Program");
        if (picker->execute() != dialogs::ExecutableDialogResults::OK) {
            return;
        }
        for (const auto urls = picker->getSelectedFiles(); const auto& url : items(urls)) {
            const auto path = calc::local_path(url);
            if (!path) {
                throw std::runtime_error(to_utf8(url) + " isn't a file on this computer.");
            }
            show_text("interpreter", *path);
        }
    }

    void test() {
        if (test_ && !test_->is_done()) {
            return;
        }
        tested_ = text_in("interpreter");
        show_report({}, false);
        test_.emplace(context(), doctor_run(context(), tested_),
                      [this](const auto& lines, bool is_done) { show_report(lines, is_done); });
    }

    // The last line is the verdict, and goes where it is seen without scrolling.
    void show_report(const std::vector<std::string>& lines, bool is_done) const {
        const bool has_verdict = is_done && !lines.empty();
        std::string report = has_verdict ? lines.back() + "\n" : "Testing…\n";
        for (const auto& line : std::span(lines).first(lines.size() - (has_verdict ? 1 : 0))) {
            report.append("\n").append(line);
        }
        show_text("report", report);
    }

    environment::InterpreterSearch search_ = environment::InterpreterSearch::from_environment();
    std::string override_;
    std::vector<std::string> choices_; // one for each line of the list
    std::string tested_;
    std::optional<Errand> test_;
};

} // namespace

std::shared_ptr<Page> make_interpreter_page(const Reference<XComponentContext>& context,
                                            const Reference<css::awt::XWindow>& window) {
    return std::make_shared<InterpreterPage>(context, window);
}

} // namespace pyforcalc::ui
