#include "files/copies/copy.hpp"

#include "files/unattended.hpp"
#include "office/strings.hpp"
#include "office/trust/source.hpp"
#include "platform/files.hpp"
#include "platform/scratch_folder.hpp"

#include <com/sun/star/frame/XModel.hpp>

#include <boost/algorithm/string/case_conv.hpp>

namespace pyforcalc::calc {

SaveNotes draft_copy(const Reference<XComponentContext>& context, Workbook& workbook, CopyKind kind,
                     const std::filesystem::path& draft, const OUString& target) {
    const auto& document = workbook.document();
    const auto extension = boost::to_lower_copy(draft.extension().string());
    const bool has_values = kind == CopyKind::with_values;
    if (extension != ".xlsx" && (extension != ".ods" || !has_values)) {
        throw std::runtime_error(has_values ? "the name must end in .ods or .xlsx" : "the name must end in .xlsx");
    }
    if (is_same_file(target, as<css::frame::XModel>(document.model())->getURL()) ||
        is_same_file(target, file_with_unread_code(document).value_or(OUString()))) {
        throw std::runtime_error("it is the workbook's own file, which would lose code. Choose another name");
    }
    if (extension == ".xlsx") {
        check_fits_in_xlsx(document);
    }
    SaveNotes notes;
    const platform::ScratchFolder folder(std::filesystem::temp_directory_path() / "pyforcalc-");
    const auto plain = folder.path() / ("plain" + extension);
    store_unattended(context, document.model(),
                     {.url = url_of_path(plain),
                      .filter = from_utf8(extension == ".ods" ? "calc8" : "Calc MS Excel 2007 XML"),
                      .base_url = target,
                      .is_for_rewriting = true},
                     [&](const std::string& warning) { notes.push_back(warning); });
    if (load_argument(document.model(), "EncryptionData").hasValue()) {
        notes.emplace_back("The copy has no password");
    }
    const auto aim = has_values ? excel::write::Aim::values_copy : excel::write::Aim::excel_copy;
    std::ranges::move(rewrite_file(workbook, plain, draft, aim), std::back_inserter(notes));
    return notes;
}

SaveNotes save_copy(const Reference<XComponentContext>& context, Workbook& workbook, CopyKind kind,
                    const std::filesystem::path& target) {
    const auto real = std::filesystem::weakly_canonical(target);
    if (const auto error = std::filesystem::exists(real) ? platform::check_writable(real) : std::error_code()) {
        throw std::runtime_error(error.message());
    }
    const platform::ScratchFolder folder(real.parent_path() / ".pyforcalc-");
    const auto draft = folder.path() / ("draft" + target.extension().string());
    auto notes = draft_copy(context, workbook, kind, draft, url_of_path(real));
    platform::replace_file(draft, real);
    return notes;
}

} // namespace pyforcalc::calc
