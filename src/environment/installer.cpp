#include "environment/installer.hpp"

#include "environment/interpreter.hpp"
#include "environment/python_environment.hpp"
#include "platform/line_channel.hpp"
#include "platform/scratch_folder.hpp"

#include <algorithm>
#include <list>

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

namespace pyforcalc::environment {
namespace {

// Replacing the first path entry also keeps modules in the current folder from being imported.
constexpr const char* installer_code =
    "import sys; sys.path[0] = sys.argv.pop(); from pyforcalc.packages.command import main; main()";
constexpr std::string_view installer_marker = "pyforcalc-answer:";

std::filesystem::path local_python(const std::string& setting) {
    const auto interpreter = choose_interpreter(setting);
    if (interpreter.is_command()) {
        throw std::runtime_error("The interpreter is a command (" + interpreter.command.front() +
                                 " ...), so its Python may be anywhere. Install the packages there yourself.");
    }
    return interpreter.command.front();
}

// One run of src/worker/pyforcalc/packages/command.py.
struct InstallerRun {
    std::vector<std::string> words;
    Installer::Say say = [](const std::string&) {};
    const platform::Descriptor* lease = nullptr;
    platform::Deadline deadline = platform::Deadline::max();

    [[nodiscard]] nlohmann::json answer(const std::filesystem::path& python, const std::filesystem::path& extension,
                                        const std::function<bool()>& is_cancelled) const {
        constexpr std::chrono::milliseconds between_looks(100);
        auto [ours, theirs] = platform::socket_pair();
        platform::SpawnOptions options{.command = {python, "-c", installer_code},
                                       .environment = environment_for_python(),
                                       .descriptors = {&theirs, &theirs, &theirs, lease}};
        options.command.insert(options.command.end(), words.begin(), words.end());
        options.command.push_back(extension / "worker");
        const platform::Process process(options);
        theirs.close();

        platform::LineChannel output(std::move(ours));
        std::string last_line;
        while (!output.has_ended() && platform::Clock::now() < deadline) {
            if (is_cancelled()) {
                throw InstallCancelled();
            }
            for (const auto pause = platform::Clock::now() + between_looks; auto line = output.receive(pause);) {
                if (line->starts_with(installer_marker)) {
                    return unless_error(nlohmann::json::parse(line->substr(installer_marker.size())));
                }
                say(last_line = std::move(*line));
            }
        }
        throw std::runtime_error(python.string() + " gave no answer about packages. " + last_line);
    }

    static nlohmann::json unless_error(nlohmann::json answer) {
        if (answer.contains("error")) {
            throw std::runtime_error(answer.at("error").get<std::string>());
        }
        return answer;
    }
};

// The installer takes a word that starts with "/" for a folder of packages, and any other for a requirement.
std::vector<std::string> installer_words(std::vector<std::string> words, const Requirements& requirements,
                                         const std::vector<PackageEnvironment>& environments) {
    std::ranges::transform(requirements, std::back_inserter(words), checked_requirement);
    for (const auto& folder : module_folders_of(environments)) {
        words.push_back(absolute(folder));
    }
    return words;
}

bool is_starter(const std::string& requirement) {
    return std::ranges::count(starter_packages(), requirement) > 0;
}

} // namespace

Requirements starter_packages() {
    return {"matplotlib", "numpy", "pandas"};
}

std::string InstallPlan::question() const {
    constexpr std::array uses{"For this workbook, to run only in the sandbox:",
                              "For this trusted workbook, to run outside the sandbox with all your rights:",
                              "For all workbooks:", "For the editor's completions:"};
    if (steps.empty()) {
        return "Use these packages in this workbook?\n\n    " + boost::join(missing, "\n    ") +
               "\n\nThey were installed for another workbook, so they only join this one's list.";
    }
    std::string text = "Install these packages, and those that they need?\n";
    for (const auto& [environment, earlier] : steps) {
        text.append("\n").append(uses.at(static_cast<std::size_t>(environment.audience)));
        text.append("\n    ").append(boost::join(environment.requirements, "\n    ")).append("\n");
    }
    return text + "\nThey come from your package index, where anyone may publish, so check the names. They go into "
                  "your LibreOffice profile, and your Python stays as it is.";
}

Installer::Installer(Setup setup, std::function<bool()> is_cancelled)
    : setup_(std::move(setup)), is_cancelled_(std::move(is_cancelled)), store_(setup_.user_profile),
      python_(local_python(setup_.interpreter_setting)) {}

Requirements Installer::missing_of(const Requirements& wanted,
                                   const std::vector<PackageEnvironment>& environments) const {
    constexpr std::chrono::seconds patience(60);
    const InstallerRun run{.words = installer_words({"missing"}, wanted, environments),
                           .deadline = platform::Clock::now() + patience};
    return wanted.empty() ? wanted
                          : run.answer(python_, setup_.extension, is_cancelled_).at("names").get<Requirements>();
}

InstallPlan Installer::plan(const PackageRequest& request) const {
    const auto chosen_for = [&](const Requirements& listed) {
        return store_.chosen({setup_.user_profile, listed}, python_, request.is_trusted);
    };
    const auto present = chosen_for(request.listed);
    InstallPlan plan{.missing = missing_of(request.listed, present)};
    if (plan.missing.empty() && request.listed_so_far) {
        return {.missing = missing_of(request.listed, chosen_for(*request.listed_so_far))};
    }
    const auto add = [&](Audience audience, Requirements requirements, const std::string& workbook) {
        InstallPlan::Step step{.environment = PackageEnvironment::for_python(python_, audience)};
        step.environment.requirements = std::move(requirements);
        step.environment.workbook = workbook;
        for (const auto& serving : present) {
            if ((serving.audience == Audience::everyone) == (audience == Audience::everyone)) {
                step.earlier = absolute(serving.modules());
            }
        }
        plan.steps.push_back(std::move(step));
    };
    if (std::ranges::any_of(plan.missing, is_starter)) {
        add(Audience::everyone, starter_packages(), "");
    }
    if (!std::ranges::all_of(plan.missing, is_starter)) {
        add(request.is_trusted ? Audience::trusted : Audience::sandboxed, request.listed, request.workbook);
    }
    return plan;
}

InstallPlan Installer::plan_completion_library() const {
    auto environment = PackageEnvironment::for_python(python_, Audience::completion);
    environment.requirements = {"jedi"};
    return {.missing = environment.requirements, .steps = {{.environment = environment}}};
}

std::vector<std::string> Installer::install(const InstallPlan& plan, const Say& say) const {
    create_directories(store_.folder());
    // What the Python has besides its own packages, and so need not be installed again.
    auto shared = store_.chosen({.user_profile = setup_.user_profile}, python_, true);
    std::list<platform::ScratchFolder> places;
    std::vector<std::string> changes;
    auto made = plan.steps;
    for (auto& [environment, earlier] : made) {
        const auto& place = places.emplace_back(store_.folder() / ".new-");
        environment.folder = place.path() / "environment";
        std::vector<std::string> words{"install", place.path(), absolute(environment.modules())};
        const bool is_shared = environment.audience == Audience::everyone;
        if (is_shared) {
            shared.clear();
            words.emplace_back("--shared");
        }
        if (!earlier.empty()) {
            words.push_back("--earlier=" + earlier.string());
        }
        const InstallerRun run{.words = installer_words(std::move(words), environment.requirements, shared),
                               .say = say,
                               .lease = &place.lease()};
        const auto answer = run.answer(python_, setup_.extension, is_cancelled_);
        answer.at("names").get_to(environment.installed);
        std::ranges::copy(answer.value("changes", std::vector<std::string>()), std::back_inserter(changes));
        if (is_shared) {
            shared.push_back(environment);
        }
    }
    for (const auto& step : made) {
        store_.add(step.environment);
    }
    return changes;
}

} // namespace pyforcalc::environment
