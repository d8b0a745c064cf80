#include "chat/tools/save_target.hpp"

#include "files/unattended.hpp"
#include "office/strings.hpp"
#include "office/trust/source.hpp"
#include "office/trust/trust.hpp"
#include "platform/files.hpp"

#include <com/sun/star/frame/XStorable.hpp>

#include <map>

namespace pyforcalc::chat {
namespace {

std::optional<rtl::OUString> filter_for_extension(const std::string& extension) {
    const std::map<std::string, rtl::OUString> filters{{".ods", "calc8"},
                                                       {".fods", "OpenDocument Spreadsheet Flat XML"},
                                                       {".xlsx", "Calc MS Excel 2007 XML"},
                                                       {".pdf", "calc_pdf_Export"},
                                                       {".csv", {}}};
    return filters.contains(extension) ? std::optional(filters.at(extension)) : std::nullopt;
}

std::filesystem::path file_asked_for(const ToolCall& call, const std::optional<std::filesystem::path>& own) {
    const std::filesystem::path name = call.arguments.value("path", own.value_or("").string());
    if (!own && !name.is_absolute()) {
        throw std::runtime_error("the workbook has no local file yet, so pass an absolute `path`");
    }
    if (name.native().find('\0') != std::string::npos) {
        throw std::runtime_error("`path` holds a null character");
    }
    const auto whole = own.value_or("").parent_path() / name;
    if (!std::filesystem::is_directory(whole.parent_path())) {
        throw std::runtime_error("the folder " + whole.parent_path().string() + " doesn't exist");
    }
    auto real = std::filesystem::weakly_canonical(whole);
    if (std::filesystem::is_symlink(real)) {
        throw std::runtime_error(real.string() + " is a link to a file that doesn't exist");
    }
    return real;
}

void check_own_file(const ToolCall& call, const SaveTarget& target) {
    const auto& model = call.workbook.document().model();
    if (calc::as<css::frame::XStorable>(model)->isReadonly() != 0 && !calc::is_unattended(model)) {
        throw std::runtime_error("the workbook is open read-only. Pass another `path`");
    }
    if (target.extension == ".csv") {
        throw std::runtime_error("its own file is CSV, which keeps no formulas. Pass another `path`");
    }
    const auto known = calc::Trust::get(call.office.context()).of(model)->file();
    if (!call.arguments.value("force", false) && std::filesystem::exists(target.file) &&
        known != environment::FileVersion::of(target.file)) {
        throw std::runtime_error(target.file.string() +
                                 " has changed on disk since it was opened. Pass another "
                                 "`path`, or force: true if the user wants to lose those changes");
    }
}

void check_existing_file(const ToolCall& call, const SaveTarget& target) {
    const auto name = target.file.string();
    if (!std::filesystem::is_regular_file(target.file)) {
        throw std::runtime_error(name + " isn't an ordinary file");
    }
    if (!target.is_own && !call.arguments.value("overwrite", false)) {
        throw std::runtime_error(name + " exists. Pass another `path`, or overwrite: true to replace it");
    }
    if (const auto error = platform::check_writable(target.file)) {
        throw std::runtime_error(name + " can't be written: " + error.message());
    }
    const bool is_our_lock = target.is_own && !calc::is_unattended(call.workbook.document().model());
    const auto lock = target.file.parent_path() / (".~lock." + target.file.filename().string() + "#");
    if (!is_our_lock && std::filesystem::exists(lock) && !call.arguments.value("force", false)) {
        throw std::runtime_error(name + " is open in LibreOffice, where saving would undo this save. Ask the user to "
                                        "close it, or pass another `path`, or force: true");
    }
}

} // namespace

SaveTarget SaveTarget::of(const ToolCall& call) {
    const auto& model = call.workbook.document().model();
    const auto own = calc::local_path(calc::as<css::frame::XStorable>(model)->getLocation());
    SaveTarget target{.file = file_asked_for(call, own), .extension = {}};
    target.extension = calc::to_utf8(calc::from_utf8(target.file.extension().string()).toAsciiLowerCase());
    target.is_own = own && std::filesystem::weakly_canonical(*own) == target.file;
    if (!filter_for_extension(target.extension) && !(target.is_own && call.is_trusted)) {
        if (!call.arguments.contains("path")) {
            throw std::runtime_error(
                "saving " + target.file.filename().string() +
                " in its own format needs --trust. Pass a `path` that ends in .ods or .xlsx, for a copy");
        }
        throw std::runtime_error("`path` must end in .ods, .fods, .xlsx, .csv or .pdf, unlike " + target.file.string());
    }
    if (target.is_own) {
        check_own_file(call, target);
    }
    if (std::filesystem::exists(target.file)) {
        check_existing_file(call, target);
    }
    target.filter = filter_for_extension(target.extension).value_or(rtl::OUString());
    if (target.is_own) {
        calc::load_argument(model, "FilterName") >>= target.filter;
    }
    return target;
}

} // namespace pyforcalc::chat
