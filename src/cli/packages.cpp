#include "cli/packages.hpp"

#include "cli/installation.hpp"
#include "cli/open_book.hpp"
#include "cli/text.hpp"
#include "cli/user_settings.hpp"
#include "environment/installer.hpp"

#include <algorithm>
#include <iostream>

#include <boost/algorithm/string.hpp>
#include <nlohmann/json.hpp>

namespace pyforcalc::cli {
namespace {

// Only an office can read every format, and tell whether the file is trusted. None of its code runs.
environment::PackageRequest request_of_book(const BookArguments& arguments, Console& console,
                                            const platform::StopSignals& signals) {
    const auto answer =
        OpenBook(arguments, console, signals)
            .ask_about_file({{"do", "packages"}}, "cannot install the packages of " + arguments.book.string());
    return {.listed = answer.at("listed"), .is_trusted = answer.at("trusted"), .workbook = answer.at("workbook")};
}

bool user_agrees(Console& console, const platform::StopSignals& signals) {
    console.print("Type yes to install them, or run this again with --yes: ");
    platform::await_standard_input(signals);
    if (signals.has_come()) {
        throw Stopped();
    }
    std::string answer;
    if (!std::getline(std::cin, answer)) {
        console.print("\n");
    }
    return boost::iequals(boost::trim_copy(answer), "yes") || boost::iequals(boost::trim_copy(answer), "y");
}

Status install_what_is_missing(const CommandLine& line, const platform::StopSignals& signals) {
    Console console;
    const auto profile = Installation::find().user_profile();
    const auto request = line.words().size() == 2
                             ? environment::PackageRequest{.listed = environment::starter_packages()}
                             : request_of_book({line.words()[2], line.has("trust")}, console, signals);
    if (request.listed.empty()) {
        console.say("the workbook lists no packages. Its initialization script can, in a \"# /// script\" block. For "
                    "numpy, pandas and matplotlib, run this command without a workbook.");
        return Status::success;
    }
    const environment::Installer installer({own_extension(), profile, UserSettings::read(profile).interpreter},
                                           [&] { return signals.has_come(); });
    const auto plan = installer.plan(request);
    if (plan.missing.empty()) {
        print_report("Nothing is missing.\n");
        return Status::success;
    }
    console.print("Missing: " + boost::join(plan.missing, ", ") + "\n\n" + plan.question() + "\n\n");
    if (!line.has("yes") && !user_agrees(console, signals)) {
        console.say("nothing was installed");
        return Status::found_problems;
    }
    std::vector<std::string> changes;
    try {
        changes = installer.install(plan, [&](const std::string& progress) { console.print(progress + "\n"); });
    } catch (const environment::InstallCancelled&) {
        throw;
    } catch (const std::runtime_error& error) {
        console.say(std::string("nothing was installed: ") + error.what());
        return Status::found_problems;
    }
    print_report("Installed " + boost::join(plan.missing, ", ") + ".\n");
    for (const auto& change : changes) {
        print_report(change + "\n");
    }
    return Status::success;
}

Status list_environments(const environment::PackageStore& store) {
    for (const auto& environment : store.list()) {
        print_report(environment.id() + "  " + environment.summary() + "\n" + indented(environment.details(), 4));
    }
    return Status::success;
}

Status remove_environments(const environment::PackageStore& store, const std::vector<std::string>& ids) {
    const auto all = store.list();
    for (const auto& id : ids) {
        if (std::ranges::count(all, id, &environment::PackageEnvironment::id) == 0) {
            throw BadInput(id + " isn't an id in `pyforcalc packages list`");
        }
    }
    for (const auto& environment : all) {
        if (std::ranges::count(ids, environment.id()) > 0) {
            store.remove(environment);
        }
    }
    return Status::success;
}

} // namespace

Status packages(const CommandLine& line, const platform::StopSignals& signals) {
    const auto& words = line.words();
    const std::string action = words.size() > 1 ? words[1] : "";
    if (action == "install" && words.size() <= 3) {
        try {
            return install_what_is_missing(line, signals);
        } catch (const environment::InstallCancelled&) {
            Console().say("cancelled; nothing was installed");
            throw Stopped();
        }
    }
    const bool lists = action == "list" && words.size() == 2;
    if (line.has("yes") || line.has("trust") || !(lists || (action == "remove" && words.size() > 2))) {
        refuse_usage("packages takes install [BOOK] [--yes] [--trust], list, or remove ID...");
    }
    const environment::PackageStore store(Installation::find().user_profile());
    return lists ? list_environments(store) : remove_environments(store, {words.begin() + 2, words.end()});
}

} // namespace pyforcalc::cli
