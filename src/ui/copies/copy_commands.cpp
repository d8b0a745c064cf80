#include "ui/copies/copy_commands.hpp"

#include "files/copies/copy.hpp"
#include "files/copies/save_messages.hpp"
#include "office/trust/source.hpp"

#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/ui/dialogs/ExecutableDialogResults.hpp>
#include <com/sun/star/ui/dialogs/FilePicker.hpp>
#include <com/sun/star/ui/dialogs/TemplateDescription.hpp>

#include <boost/algorithm/string/predicate.hpp>

namespace pyforcalc::ui {
namespace {

struct CopyFormat {
    const char* title;
    std::string extension;
};

// The first of the formats is proposed.
std::optional<std::filesystem::path> ask_for_file(const View& view, const char* title, const std::string& suffix,
                                                  const std::vector<CopyFormat>& formats) {
    namespace dialogs = css::ui::dialogs;
    const auto picker =
        dialogs::FilePicker::createWithMode(view.context, dialogs::TemplateDescription::FILESAVE_SIMPLE);
    picker->setTitle(from_utf8(title));
    for (const auto& format : formats) {
        picker->appendFilter(from_utf8(format.title), from_utf8("*" + format.extension));
    }
    picker->setCurrentFilter(from_utf8(formats.front().title));
    const auto own = calc::local_path(as<css::frame::XModel>(view.document().model())->getURL());
    if (own) {
        error_of([&] { picker->setDisplayDirectory(calc::url_of_path(own->parent_path())); });
    }
    picker->setDefaultName(from_utf8((own ? own->stem().string() : "Untitled") + suffix + formats.front().extension));
    if (picker->execute() != dialogs::ExecutableDialogResults::OK) {
        return std::nullopt;
    }
    const auto chosen = picker->getSelectedFiles();
    auto file = chosen.hasElements() ? calc::local_path(chosen[0]) : std::nullopt;
    if (!file) {
        throw std::runtime_error("Nothing was saved: choose a folder on this computer.");
    }
    if (std::ranges::any_of(formats,
                            [&](const auto& each) { return boost::iends_with(file->native(), each.extension); })) {
        return file;
    }
    const auto format = std::ranges::find_if(
        formats, [&](const CopyFormat& each) { return picker->getCurrentFilter().equalsAscii(each.title); });
    *file += (format != formats.end() ? *format : formats.front()).extension;
    // The dialog has only asked about the name without its extension.
    const bool may_write = !std::filesystem::exists(*file) || view.ask(file->string() + " exists. Replace it?");
    return may_write ? file : std::nullopt;
}

void save_chosen_copy(const View& view, calc::CopyKind kind, const std::optional<std::filesystem::path>& file) {
    // More would not fit on a small screen.
    constexpr std::size_t most_in_a_box = 10;
    if (!file) {
        return;
    }
    calc::SaveNotes notes;
    if (const auto error = error_of([&] { notes = calc::save_copy(view.context, *view.workbook(), kind, *file); })) {
        view.warn("Nothing was saved as " + file->string() + ": " + *error + ".");
    } else if (!notes.empty()) {
        view.warn(file->filename().string() + " was saved.\n\n" + calc::first_notes(notes, most_in_a_box, "\n\n"));
    }
}

} // namespace

void save_copy_for_excel(const View& view) {
    save_chosen_copy(view, calc::CopyKind::for_excel,
                     ask_for_file(view, "Save a Copy for Excel", " for Excel", {{"Excel (.xlsx)", ".xlsx"}}));
}

void save_copy_with_values(const View& view) {
    std::vector<CopyFormat> formats{{"ODF Spreadsheet (.ods)", ".ods"}, {"Excel (.xlsx)", ".xlsx"}};
    if (as<css::frame::XModel>(view.document().model())->getURL().toAsciiLowerCase().endsWith(".xlsx")) {
        std::ranges::reverse(formats);
    }
    save_chosen_copy(view, calc::CopyKind::with_values,
                     ask_for_file(view, "Save a Copy with Values", " with values", formats));
}

} // namespace pyforcalc::ui
