#include "cli/doctor.hpp"

#include "cli/capture.hpp"
#include "cli/private_office.hpp"
#include "cli/python_facts.hpp"
#include "cli/text.hpp"
#include "cli/user_settings.hpp"
#include "environment/package_store.hpp"
#include "environment/trust_store.hpp"
#include "platform/confinement.hpp"
#include "platform/files.hpp"
#include "platform/sandbox.hpp"

#include <algorithm>
#include <iostream>

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

namespace pyforcalc::cli {
namespace {

constexpr std::pair oldest_office{7, 3}; // as in description.xml
constexpr std::pair newest_tested_office{26, 8};

constexpr const char* trial_workbook = R"xml(<?xml version="1.0" encoding="UTF-8"?>
<office:document office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.spreadsheet"
    xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
    xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
    xmlns:of="urn:oasis:names:tc:opendocument:xmlns:of:1.2">
<office:body><office:spreadsheet><table:table table:name="Trial"><table:table-row>
<table:table-cell table:formula="of:=ORG.PYFORCALC.ADDIN.PY(&quot;6 * 7&quot;)"/>
</table:table-row></table:table></office:spreadsheet></office:body></office:document>
)xml";

class Doctor {
public:
    Doctor(const platform::StopSignals& signals, std::optional<std::string> interpreter)
        : signals_(signals), interpreter_(std::move(interpreter)) {}

    Status examine() {
        section("LibreOffice", &Doctor::check_office);
        section("Extension", &Doctor::check_extension);
        section("Sandbox", &Doctor::check_sandbox);
        section("Python", &Doctor::check_python);
        if (python_) {
            section("Packages", &Doctor::check_packages);
        }
        if (problems_ == 0) {
            section("Formulas", &Doctor::check_formula);
        }
        std::cout << '\n'
                  << (problems_ == 0 ? "No" : std::to_string(problems_)) << (problems_ == 1 ? " problem" : " problems")
                  << " found.\n";
        return problems_ == 0 ? Status::success : Status::found_problems;
    }

private:
    // Each check reports a problem that ends it by throwing.
    void section(const char* title, void (Doctor::*check)()) {
        std::cout << title << '\n' << std::flush;
        try {
            (this->*check)();
        } catch (const std::runtime_error& error) {
            problem(error.what());
        }
    }

    static void finding(const std::string& label, const std::string& text) {
        constexpr std::size_t text_column = 11;
        std::cout << printable(indented(text, text_column).replace(2, label.size(), label)) << std::flush;
    }

    void problem(const std::string& text) {
        ++problems_;
        finding("PROBLEM", text);
    }

    void check_office() {
        office_ = Installation::find();
        // It prints "LibreOffice 7.4.7.2 ...", perhaps after warnings.
        const std::string output = capture({office_->office_program(), "--version"}, signals_);
        std::istringstream words(output.substr(std::min(output.rfind("Office"), output.size())));
        std::string version;
        words >> version >> version;
        std::pair<int, int> number;
        char dot = 0;
        const std::string found = "version " + version + " in " + office_->programs().parent_path().string();
        if (std::istringstream(version) >> number.first >> dot >> number.second && number < oldest_office) {
            throw std::runtime_error(found + " is too old. Install LibreOffice " + std::to_string(oldest_office.first) +
                                     "." + std::to_string(oldest_office.second) + " or later.");
        }
        finding("ok", found);
        if (number > newest_tested_office) {
            finding("note", "this version is newer than those that Python for Calc was tested with");
        }
        if (const auto advice = platform::confinement_advice()) {
            finding("note", *advice);
        }
        office_->require_calc();
        finding("ok", "Calc is installed");
    }

    void check_extension() {
        finding("ok", "the command uses version " PYFORCALC_VERSION " in " + own_extension().string());
        if (!office_) {
            return;
        }
        warn_of_rivals(*office_);
        const std::string fix = "\nFix: run `make install`, or open pyforcalc.oxt with LibreOffice.";
        const auto installed = installed_extension(*office_, "org.pyforcalc");
        if (!installed) {
            finding("note", "not installed in LibreOffice, so formulas work only through `pyforcalc run`" + fix);
            return;
        }
        const std::string found =
            "version " + installed->version + " is installed for " + (installed->shared ? "all users" : "this user");
        if (!installed->enabled) {
            problem(found + ", but is disabled\nFix: enable it in Tools > Extension Manager, and restart LibreOffice.");
        } else if (installed->version != PYFORCALC_VERSION) {
            finding("note", found + ", which isn't the command's version" + fix);
        } else {
            finding("ok", found);
        }
    }

    static void warn_of_rivals(const Installation& office) {
        for (const auto& [name, identifier] :
             {std::pair{"LibrePy", "org.extension.librepy"}, {"WriterAgent", "org.extension.writeragent"}}) {
            if (installed_extension(office, identifier)) {
                finding("warning", std::string(name) +
                                       " is installed too. It also offers PY and PYTHON, so a formula "
                                       "that you type may go to either.\nFix: remove it in Tools > Extension Manager. "
                                       "Python for Calc opens its workbooks.");
            }
        }
    }

    void check_sandbox() {
        if (const auto obstacle = platform::sandbox_obstacle()) {
            problem("the code of untrusted workbooks won't run, because " + *obstacle +
                    "\nFix: " + platform::how_to_get_a_sandbox +
                    "\nUntil then, use Python > Trust This Workbook or `pyforcalc trust add FILE` for the workbooks "
                    "that you trust.");
        } else {
            finding("ok", "untrusted workbooks run under " + platform::describe_sandbox());
        }
        if (office_) {
            environment::TrustStore store(office_->user_profile());
            store.refresh();
            if (const auto& fault = store.fault()) {
                problem(*fault);
            }
        }
    }

    void check_python() {
        const auto saved = office_ ? UserSettings::read(office_->user_profile()).interpreter : "";
        const auto interpreter = environment::choose_interpreter(interpreter_.value_or(saved));
        program_ = interpreter.command.front();
        const std::string reason = "\nWhy this one: " + interpreter.reason + ".";
        if (interpreter.is_command()) {
            std::string command;
            for (const auto& word : interpreter.command) {
                command += word + ' ';
            }
            finding("note", "the command " + command + "is for trusted workbooks only, and wasn't tried" + reason);
            return;
        }
        const std::string fix = "\nFix: name Python 3.9 or later in PYFORCALC_PYTHON or the Interpreter setting.";
        try {
            auto facts = PythonFacts::ask(interpreter, signals_);
            if (!facts.is_supported) {
                throw std::runtime_error(program_ + " is version " + facts.version + ", which is too old");
            }
            finding("ok", "version " + facts.version + " at " + program_ + reason);
            python_ = std::move(facts);
        } catch (const std::runtime_error& error) {
            problem(error.what() + reason + fix);
        }
    }

    // Each as "name version".
    [[nodiscard]] std::vector<std::string> installed_for_all_workbooks() const {
        const auto profile = office_ ? office_->user_profile() : std::filesystem::path();
        const auto ours = environment::PackageStore(profile).chosen({.user_profile = profile}, program_, true);
        return ours.empty() ? std::vector<std::string>() : ours.front().installed;
    }

    void check_packages() {
        const auto ours = installed_for_all_workbooks();
        std::vector<std::string> missing;
        for (const auto& package : python_->packages) {
            const auto is_it = [&](const std::string& each) { return each.starts_with(package.name + " "); };
            if (const auto found = std::ranges::find_if(ours, is_it); found != ours.end()) {
                finding("ok", *found + ", in your LibreOffice profile");
            } else if (!package.error.empty()) {
                problem(package.name + " can't be imported: " + package.error +
                        "\nFix: " + install_command(*python_, program_, {package.name}, true));
            } else if (package.version.empty()) {
                missing.push_back(package.name);
            } else {
                finding("ok", package.name + " " + package.version);
            }
        }
        if (!missing.empty()) {
            finding("note", "optional, not installed: " + boost::join(missing, ", ") +
                                "\nTo add: " + install_command(*python_, program_, missing, false) +
                                "\nOr leave this Python as it is, and choose Python > Install Packages in Calc.");
        }
    }

    void check_formula() {
        PrivateOffice office(*office_, signals_.descriptor(),
                             {.on_progress = {}, .on_note = {}, .interpreter = interpreter_});
        // Only an office knows what an administrator has set.
        if (office.ask({{"do", "security"}}).at("macros_disabled").get<bool>()) {
            throw std::runtime_error(
                "macros are disabled in LibreOffice, so no Python formula runs\nFix: set DisableMacrosExecution to "
                "false in Tools > Options > Advanced > Open Expert Configuration, or ask your administrator.");
        }
        const auto workbook = office.folder() / "trial.fods";
        const auto result = office.folder() / "trial.csv";
        platform::write_text(workbook, trial_workbook);
        office.ask({{"do", "open"}, {"url", file_url(workbook)}});
        const auto failures = office.ask({{"do", "recalculate"}}).at("failures");
        if (!failures.empty()) {
            throw std::runtime_error("a trial formula failed: " + failures.front().at("message").get<std::string>());
        }
        office.ask({{"do", "save_csv"}, {"url", file_url(result)}, {"sheet", 0}});
        if (const std::string value = platform::read_text(result); value != "42\n") {
            throw std::runtime_error("=PY(\"6 * 7\") gave " + value + "Fix: build and install Python for Calc again.");
        }
        finding("ok", "=PY(\"6 * 7\") gave 42 in a private office");
    }

    const platform::StopSignals& signals_;
    std::optional<std::string> interpreter_;
    int problems_ = 0;
    std::optional<Installation> office_;
    std::string program_;
    std::optional<PythonFacts> python_;
};

} // namespace

Status doctor(const platform::StopSignals& signals, const std::optional<std::string>& interpreter) {
    return Doctor(signals, interpreter).examine();
}

} // namespace pyforcalc::cli
