#include "cli/check.hpp"

#include "audit/history.hpp"
#include "audit/report_text.hpp"
#include "cli/run_files.hpp"

#include <nlohmann/json.hpp>

namespace pyforcalc::cli {
namespace {

Json check_report(const BookArguments& arguments, const platform::StopSignals& signals) {
    Console console;
    OpenBook book(arguments, console, signals);
    book.recalculate();
    console.progress("Checking");
    return book.ask({{"do", "check"}});
}

} // namespace

Status check(const BookArguments& arguments, CheckOutput output, const platform::StopSignals& signals) {
    const auto report = check_report(arguments, signals);
    if (output == CheckOutput::json) {
        print_report(json_text(report));
    } else {
        print_report(output == CheckOutput::context ? audit::check_context(report) : audit::check_text(report));
    }
    if (report.at("verdict") == "PROBLEMS") {
        return Status::found_problems;
    }
    return report.at("complete") == true ? Status::success : Status::partly_checked;
}

Status annotate_card(const std::filesystem::path& book, const std::string& id, const Json& fields) {
    const audit::History history(Installation::find().user_profile(),
                                 std::filesystem::canonical(checked_workbook(book)));
    Json annotated;
    history.change([&](Json& content) {
        auto& cards = content["cards"];
        const auto card = std::find_if(cards.begin(), cards.end(), [&](const Json& each) { return each["id"] == id; });
        if (card == cards.end()) {
            throw BadInput(book.string() + " has no card \"" + id + "\". `pyforcalc check --json` lists its cards.");
        }
        card->merge_patch(fields);
        annotated = *card;
    });
    print_report(json_text(annotated));
    return Status::success;
}

} // namespace pyforcalc::cli
