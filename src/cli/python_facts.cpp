#include "cli/python_facts.hpp"

#include "cli/capture.hpp"
#include "cli/text.hpp"
#include "platform/conventions.hpp"

#include <nlohmann/json.hpp>

namespace pyforcalc::cli {
namespace {

constexpr std::string_view facts_marker = "pyforcalc-facts:";

// No service of the worker, because `doctor` is for when none starts: it names a Python that is too old, and needs no
// extension. The packages that results pass through are really imported.
constexpr const char* facts_script = R"(
import sys
sys.path[:] = [folder for folder in sys.path if folder]
import json, os

def describe(name):
    import importlib.metadata, importlib.util
    package = {"name": name, "version": "", "error": ""}
    try:
        if importlib.util.find_spec(name):
            if name in ("numpy", "pandas", "polars", "pyarrow", "matplotlib"):
                package["version"] = str(importlib.import_module(name).__version__)
            else:
                package["version"] = next((d.version for d in importlib.metadata.distributions(name=name)), "installed")
    except Exception as error:
        package["error"] = ("%s: %s" % (type(error).__name__, str(error).strip())).splitlines()[0]
    return package

def kind():
    if sys.prefix != getattr(sys, "base_prefix", sys.prefix):
        return "venv"
    if os.path.isdir(os.path.join(sys.prefix, "conda-meta")):
        return "conda"
    return "debian" if sys.argv[2] in sys.path else "other"

supported = sys.version_info >= (3, 9)
names = "numpy pandas polars pyarrow matplotlib seaborn scipy statsmodels sympy".split() if supported else []
facts = {"version": sys.version.split()[0], "supported": supported, "prefix": sys.prefix, "kind": kind()}
facts["packages"] = [describe(name) for name in names]
print("\n" + sys.argv[1] + json.dumps(facts))
)";

PythonFacts facts_in(const std::string& output, const std::string& program) {
    const auto marker = output.rfind("\n" + std::string(facts_marker));
    const auto start = marker != std::string::npos ? marker + 1 : 0;
    const std::string no_answer = program + " doesn't answer as a Python would";
    if (!std::string_view(output).substr(start).starts_with(facts_marker)) {
        throw std::runtime_error(no_answer);
    }
    const std::string line = output.substr(start, output.find('\n', start) - start);
    try {
        const auto answer = nlohmann::json::parse(line.substr(facts_marker.size()));
        PythonFacts facts{answer.at("version"), answer.at("supported"), answer.at("prefix"), answer.at("kind"), {}};
        for (const auto& package : answer.at("packages")) {
            facts.packages.push_back({package.at("name"), package.at("version"), package.at("error")});
        }
        return facts;
    } catch (const nlohmann::json::exception&) {
        throw std::runtime_error(no_answer);
    }
}

} // namespace

PythonFacts PythonFacts::ask(const environment::Interpreter& interpreter, const platform::StopSignals& signals) {
    auto command = interpreter.command;
    command.insert(command.end(), {"-c", facts_script, std::string(facts_marker), platform::system_package_folder});
    return facts_in(capture(command, signals), command.front());
}

std::string install_command(const PythonFacts& facts, const std::string& program, const std::vector<std::string>& names,
                            bool again) {
    if (facts.kind == "debian") {
        auto offered = names;
        std::erase_if(offered, [](const std::string& name) { return name == "polars" || name == "pyarrow"; });
        return offered.empty()
                   ? "use a venv or conda environment, and name it in PYFORCALC_PYTHON or the Interpreter setting"
                   : platform::command_to_install(offered, again);
    }
    std::string packages;
    for (const auto& name : names) {
        packages += " " + name;
    }
    const std::string installer = facts.kind == "conda" ? "conda install -c conda-forge -p " + shell_word(facts.prefix)
                                                        : shell_word(program) + " -m pip install";
    return installer + (again ? " --force-reinstall" : "") + packages;
}

} // namespace pyforcalc::cli
