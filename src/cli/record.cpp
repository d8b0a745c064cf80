#include "cli/record.hpp"

#include "audit/words.hpp"
#include "cli/run_files.hpp"
#include "cli/text.hpp"
#include "environment/trust_digest.hpp"
#include "platform/files.hpp"

namespace pyforcalc::cli {
namespace {

namespace fs = std::filesystem;

// Another program's manifest.json must not pass for an earlier record.
fs::path room_for_record(const fs::path& given) {
    const auto refuse = [&](const std::string& cause) {
        throw BadInput("cannot write " + given.string() + ": " + cause);
    };
    std::error_code error;
    auto folder = fs::weakly_canonical(fs::absolute(given, error), error);
    auto nearest = folder;
    while (!error && !fs::exists(nearest, error)) {
        nearest = nearest.parent_path();
    }
    if (!error && !fs::is_directory(nearest)) {
        refuse(nearest.filename().string() + " isn't a folder");
    }
    if (error || (error = platform::check_writable(nearest))) {
        refuse(error.message());
    }
    const auto manifest = folder / audit::manifest_file;
    const bool holds_record =
        fs::is_regular_file(manifest, error) && audit::is_own_manifest(platform::read_text(manifest));
    for (const auto& entry : fs::directory_iterator(folder, error)) {
        const auto name = entry.path().filename().string();
        if (!name.starts_with('.') && (!holds_record || std::ranges::count(audit::record_file_names, name) == 0)) {
            refuse("it holds " + name + ". Choose a new or empty folder, or an earlier record");
        }
    }
    if (error && error != std::errc::no_such_file_or_directory) {
        refuse(error.message());
    }
    return folder;
}

// All is drafted first, so that a full disk leaves an earlier record whole.
void write_record(const fs::path& folder, const audit::RecordFiles& files) {
    try {
        fs::create_directories(folder);
        const platform::ScratchFolder drafts(folder / ".pyforcalc-");
        for (const auto& [name, bytes] : files) {
            platform::write_text(drafts.path() / name, bytes);
        }
        for (const char* name : audit::record_file_names) {
            platform::replace_file(drafts.path() / name, folder / name);
        }
    } catch (const std::system_error& failure) {
        throw BadInput("cannot write " + folder.string() + ": " + failure.code().message());
    }
}

} // namespace

FreshRecord record_afresh(const BookArguments& arguments, const platform::StopSignals& signals) {
    const auto file = checked_workbook(arguments.book);
    const Json workbook{{"name", file.filename().string()}, {"sha256", environment::FileVersion::of(file).digest}};
    Console console;
    OpenBook book(arguments, console, signals);
    const auto failures = print_failures_and_notes(console, book.recalculate());
    console.progress("Recording");
    auto snapshot = book.ask({{"do", "snapshot"}});
    snapshot["workbook"] = workbook;
    return {.files = audit::files_of(snapshot), .cells = snapshot.at("cells").size(), .failures = failures};
}

Status record(const BookArguments& arguments, const fs::path& folder, const platform::StopSignals& signals) {
    const auto room = room_for_record(folder);
    const auto fresh = record_afresh(arguments, signals);
    write_record(room, fresh.files);
    print_report("Recorded " + audit::counted(fresh.cells, "Python cell") + " in " + folder.string() + "\n");
    if (fresh.failures == 0) {
        return Status::success;
    }
    Console().say(audit::counted(fresh.failures, "cell") + " failed; the record holds the errors.");
    return Status::found_problems;
}

} // namespace pyforcalc::cli
