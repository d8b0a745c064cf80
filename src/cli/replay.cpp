#include "cli/replay.hpp"

#include "audit/report_text.hpp"
#include "cli/record.hpp"
#include "platform/files.hpp"

namespace pyforcalc::cli {
namespace {

audit::RecordFiles files_in_record(const std::filesystem::path& folder) {
    const auto error = platform::check_readable(folder);
    if (error || !std::filesystem::is_directory(folder)) {
        throw BadInput("cannot read " + folder.string() + ": " +
                       (error ? error.message() : "a record is a folder, which `pyforcalc record` makes"));
    }
    audit::RecordFiles files;
    for (const char* name : audit::record_file_names) {
        if (!platform::check_readable(folder / name) && std::filesystem::is_regular_file(folder / name)) {
            files[name] = platform::read_text(folder / name);
        }
    }
    if (files.empty()) {
        throw BadInput("cannot read " + folder.string() + ": it holds no record");
    }
    return files;
}

std::optional<audit::Record> sound_record(const std::filesystem::path& folder, const char* letter, Json& faults) {
    try {
        return audit::Record::verify(files_in_record(folder));
    } catch (const audit::CorruptRecord& fault) {
        faults.push_back({{"record", letter}, {"fault", fault.what()}});
        return std::nullopt;
    } catch (const audit::LaterRecord& refusal) {
        throw BadInput("cannot read " + folder.string() + ": " + refusal.what());
    }
}

Json replay_report(const ReplayArguments& arguments, const platform::StopSignals& signals) {
    auto faults = Json::array();
    const auto a = sound_record(arguments.a, "A", faults);
    std::optional<audit::Record> b;
    if (const auto* folder = std::get_if<std::filesystem::path>(&arguments.b)) {
        b = sound_record(*folder, "B", faults);
    } else if (a) {
        b = audit::Record::verify(record_afresh(std::get<BookArguments>(arguments.b), signals).files);
    }
    return a && b ? audit::compare(*a, *b, arguments.options) : Json{{"verdict", "CORRUPT"}, {"faults", faults}};
}

} // namespace

Status replay(const ReplayArguments& arguments, const platform::StopSignals& signals) {
    const auto report = replay_report(arguments, signals);
    print_report(arguments.as_json ? json_text(report) : audit::comparison_text(report));
    const auto& verdict = report.at("verdict");
    if (verdict == "CORRUPT") {
        return Status::corrupt_record;
    }
    if (verdict == "BUDGET_MISMATCH" && arguments.options.is_budget_strict) {
        return Status::other_limits;
    }
    return verdict == "DIVERGED" ? Status::found_problems : Status::success;
}

} // namespace pyforcalc::cli
