#include "cli/run_files.hpp"

#include "cli/failure.hpp"
#include "cli/text.hpp"
#include "platform/conventions.hpp"
#include "platform/files.hpp"
#include "platform/system.hpp"

#include <fstream>
#include <iostream>
#include <map>

#include <boost/algorithm/string/case_conv.hpp>

namespace pyforcalc::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* not_utf8 = "LibreOffice needs its path to be UTF-8. Rename it";

[[noreturn]] void refuse_file(const std::string& verb, const fs::path& file, const std::string& cause) {
    throw BadInput("cannot " + verb + " " + file.string() + ": " + cause);
}

// In a URL, `link/..` would lead somewhere else than it does in a path.
fs::path in_real_folder(const fs::path& file, std::error_code& error) {
    return fs::canonical(fs::absolute(file).parent_path(), error) / file.filename();
}

// The file that writing to `name` would change, which need not exist yet.
fs::path behind_links(const fs::path& name) {
    constexpr int most_links = 40;
    std::error_code error;
    fs::path file = name;
    for (int count = 0; count < most_links && fs::is_symlink(file, error); ++count) {
        file = file.parent_path() / fs::read_symlink(file);
    }
    fs::path real = in_real_folder(file, error);
    if (error == std::errc::no_such_file_or_directory) {
        refuse_file("write", name, "the folder " + file.parent_path().string() + " doesn't exist");
    }
    if (error) {
        refuse_file("write", name, error.message());
    }
    return real;
}

} // namespace

std::string filter_for(const fs::path& name) {
    const std::map<std::string, std::string> filters{
        {".ods", "calc8"}, {".xlsx", "Calc MS Excel 2007 XML"},           {".pdf", "calc_pdf_Export"}, {".csv", ""},
        {".json", ""},     {".fods", "OpenDocument Spreadsheet Flat XML"}};
    const auto found = filters.find(boost::to_lower_copy(name.extension().string()));
    if (found == filters.end()) {
        refuse_file("write", name, "the name must end in .ods, .xlsx, .fods, .csv, .json or .pdf");
    }
    return found->second;
}

fs::path checked_workbook(const fs::path& book) {
    if (const auto error = platform::check_readable(book)) {
        refuse_file("open", book, error.message());
    }
    if (!fs::is_regular_file(book)) {
        refuse_file("open", book, fs::is_directory(book) ? "it is a folder" : "it isn't an ordinary file");
    }
    if (fs::is_empty(book)) {
        refuse_file("open", book, "it is empty");
    }
    std::error_code error;
    fs::path absolute = in_real_folder(book, error);
    if (error || !is_utf8(absolute.native())) {
        refuse_file("open", book, error ? error.message() : not_utf8);
    }
    return absolute;
}

Output::Output(const fs::path& name, const fs::path& workbook, Holds holds)
    : draft_name_("draft" + name.extension().string()) {
    if (holds == Holds::workbook && name == "-") {
        draft_folder_.emplace(fs::absolute(platform::temporary_folder()) / "pyforcalc-");
        return;
    }
    filter_ = holds == Holds::code ? "" : filter_for(name);
    target_ = behind_links(name);
    // A slip of the hand would put text in another workbook's place.
    if (holds == Holds::code && name.extension() != ".py" && name.extension() != ".txt") {
        refuse_file("write", name, "the name must end in .py or .txt");
    }
    std::error_code error;
    if (fs::exists(target_, error)) {
        if (fs::equivalent(target_, workbook, error)) {
            refuse_file("write", name, "it is the workbook itself, which is never changed. Choose another name");
        }
        if (!fs::is_regular_file(target_)) {
            refuse_file("write", name, fs::is_directory(target_) ? "it is a folder" : "it isn't an ordinary file");
        }
        error = platform::check_writable(target_);
    }
    if (error || !is_utf8(target_.native())) {
        refuse_file("write", name, error ? error.message() : not_utf8);
    }
    try {
        draft_folder_.emplace(target_.parent_path() / ".pyforcalc-");
    } catch (const std::system_error& failure) {
        refuse_file("write", name, failure.code().message());
    }
}

bool Output::is_open_in_an_office() const {
    std::error_code ignored;
    return fs::exists(target_.parent_path() / (".~lock." + target_.filename().string() + "#"), ignored);
}

void Output::publish() const {
    if (is_standard_output()) {
        if (!fs::is_empty(draft()) && !(std::cout << std::ifstream(draft(), std::ios::binary).rdbuf() << std::flush)) {
            throw BadInput("cannot write to standard output");
        }
        return;
    }
    try {
        platform::replace_file(draft(), target_);
    } catch (const std::system_error& failure) {
        throw BadInput(failure.what());
    }
}

} // namespace pyforcalc::cli
