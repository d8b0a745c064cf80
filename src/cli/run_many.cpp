#include "cli/run_many.hpp"

#include "cli/run_files.hpp"

#include <map>

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

namespace pyforcalc::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* name_placeholder = "{name}";

fs::path output_by_pattern(const fs::path& pattern, const fs::path& workbook) {
    const fs::path name = boost::replace_all_copy(pattern.native(), name_placeholder, workbook.stem().native());
    return name.has_filename() ? name : name / workbook.filename();
}

// Before anything is written, since one run's output could be another's workbook or output.
void require_separate_files(const std::vector<fs::path>& workbooks, const fs::path& pattern) {
    const auto real = [](const fs::path& file) {
        std::error_code error;
        const auto found = fs::weakly_canonical(fs::absolute(file), error);
        return error ? file : found;
    };
    std::map<fs::path, std::string> uses;
    for (const auto& workbook : workbooks) {
        uses[real(workbook)] = "one of the workbooks, which are never changed";
    }
    for (const auto& workbook : workbooks) {
        const auto output = output_by_pattern(pattern, workbook);
        if (const auto [use, is_new] = uses.emplace(real(output), "also the output of " + workbook.string()); !is_new) {
            throw BadInput("cannot write " + output.string() + " for " + workbook.string() + ": it is " + use->second);
        }
    }
}

} // namespace

bool is_output_pattern(const fs::path& output) {
    return output.native().ends_with('/') || output.native().find(name_placeholder) != std::string::npos;
}

Status run_many(const std::vector<fs::path>& workbooks, const RunArguments& arguments,
                const platform::StopSignals& signals) {
    require_separate_files(workbooks, arguments.output);
    Console console;
    const auto filling = arguments.inputs.read(console);
    std::optional<OpenBook> book;
    auto worst = Status::success;
    std::vector<std::string> unwritten;
    for (const auto& workbook : workbooks) {
        auto own = arguments;
        own.output = output_by_pattern(arguments.output, workbook);
        console.print(workbook.string() + " -> " + own.output.string() + "\n");
        const auto give_up = [&](const std::exception& error, Status status) {
            console.say(error.what());
            unwritten.push_back(workbook.string());
            worst = std::max(worst, status);
        };
        // It outlives an office that is stopped while it writes there.
        std::optional<Output> output;
        try {
            output.emplace(own.output, checked_workbook(workbook));
            check_output_options(own);
            if (!book) {
                book.emplace(console, signals, nullptr);
            }
            book->open({.book = workbook, .trust = own.trust});
            fill(*book, filling, own.trust);
            worst = std::max(worst, save_run(*book, console, *output, own, book->recalculate()));
        } catch (const Stopped&) {
            book.reset();
            throw;
        } catch (const BadInput& error) {
            give_up(error, Status::bad_input);
        } catch (const std::exception& error) {
            book.reset();
            give_up(error, Status::broken);
        }
    }
    if (!unwritten.empty()) {
        console.say("nothing was written for " + boost::join(unwritten, ", "));
    }
    return worst;
}

} // namespace pyforcalc::cli
