#include "files/copies/excel_filter.hpp"

#include "files/copies/rewriting.hpp"
#include "files/copies/save_messages.hpp"
#include "files/excel_import/excel_import.hpp"
#include "files/unattended.hpp"
#include "office/listeners.hpp"
#include "office/options.hpp"
#include "office/stand_in.hpp"
#include "office/strings.hpp"
#include "platform/files.hpp"
#include "platform/scratch_folder.hpp"
#include "workbook/office.hpp"

#include <com/sun/star/beans/NamedValue.hpp>
#include <com/sun/star/document/XDocumentEventBroadcaster.hpp>
#include <com/sun/star/document/XExporter.hpp>
#include <com/sun/star/document/XFilter.hpp>
#include <com/sun/star/document/XImporter.hpp>
#include <com/sun/star/io/XStream.hpp>
#include <com/sun/star/lang/XInitialization.hpp>
#include <com/sun/star/ucb/XSimpleFileAccess.hpp>
#include <cppuhelper/implbase4.hxx>

namespace pyforcalc::calc {
namespace {

using Descriptor = Sequence<css::beans::PropertyValue>;

Any option_in(const Descriptor& descriptor, const char* name) {
    const auto found = std::ranges::find(items(descriptor), from_utf8(name), &css::beans::PropertyValue::Name);
    return found != items(descriptor).end() ? found->Value : Any();
}

template <typename Value>
Value option_as(const Descriptor& descriptor, const char* name) {
    Value value;
    option_in(descriptor, name) >>= value;
    return value;
}

void copy_to_stream(const std::filesystem::path& path, const Reference<css::io::XOutputStream>& stream) {
    const auto file = platform::open_ordinary_file(path);
    std::vector<std::byte> buffer(std::size_t{1} << 20U);
    while (const auto count = platform::read_from_file(file, buffer)) {
        stream->writeBytes({reinterpret_cast<const sal_Int8*>(buffer.data()), static_cast<sal_Int32>(count)});
    }
    stream->flush();
}

bool concerns_us(const Document& document) {
    return file_with_unread_code(document) || lacks_excel_code(document) || follows_excel(document.model());
}

// Stands in for Calc's filter, and leaves it everything but the export of a workbook that came from Excel.
class ExcelFilter : public cppu::WeakImplHelper4<css::document::XFilter, css::document::XExporter,
                                                 css::document::XImporter, css::lang::XInitialization> {
public:
    ExcelFilter(const Reference<XComponentContext>& context, const Reference<css::document::XFilter>& calcs)
        : context_(context), calcs_(calcs) {}

    void SAL_CALL initialize(const Sequence<Any>& arguments) override {
        as<css::lang::XInitialization>(calcs_)->initialize(arguments);
    }
    void SAL_CALL setTargetDocument(const Reference<css::lang::XComponent>& document) override {
        as<css::document::XImporter>(calcs_)->setTargetDocument(document);
    }
    void SAL_CALL setSourceDocument(const Reference<css::lang::XComponent>& document) override {
        as<css::document::XExporter>(calcs_)->setSourceDocument(document);
        source_.set(document, css::uno::UNO_QUERY);
    }
    void SAL_CALL cancel() override { calcs_->cancel(); }

    // The office writes to a file of its own, and puts that in the old one's place only if this gives true.
    sal_Bool SAL_CALL filter(const Descriptor& descriptor) override {
        const auto handler = option_as<Reference<XInterface>>(descriptor, "InteractionHandler");
        const Document document(source_);
        bool is_ours = false;
        contain([&] { is_ours = source_.is() && concerns_us(document) && !stores_for_rewriting(handler); });
        if (!is_ours) {
            return calcs_->filter(descriptor);
        }
        SaveNotes notes;
        const auto error = error_of([&] { notes = save(document, descriptor); });
        contain([&] { tell_about_save(document, handler, notes, error); });
        return static_cast<sal_Bool>(!error);
    }

private:
    SaveNotes save(const Document& document, const Descriptor& descriptor) {
        // Whoever writes a draft first names the file that it will replace as the base of its links.
        if (const auto original = file_with_unread_code(document);
            original && (is_same_file(*original, option_as<OUString>(descriptor, "URL")) ||
                         is_same_file(*original, option_as<OUString>(descriptor, "DocumentBaseURL")))) {
            throw std::runtime_error("the file has Python code that couldn't be read, and saving over it would lose "
                                     "that. Save under another name");
        }
        check_fits_in_xlsx(document);
        if (!follows_excel(document.model())) {
            run_calcs_filter(descriptor);
            return {};
        }
        if (option_as<Sequence<css::beans::NamedValue>>(descriptor, "EncryptionData").hasElements() ||
            !option_as<OUString>(descriptor, "Password").isEmpty()) {
            run_calcs_filter(descriptor);
            return {"A file with a password keeps its code in the format of Python for Calc, which Excel can't run"};
        }
        const platform::ScratchFolder folder(std::filesystem::temp_directory_path() / "pyforcalc-");
        const auto plain = folder.path() / "plain.xlsx";
        const auto rewritten = folder.path() / "rewritten.xlsx";
        run_calcs_filter_into(plain, descriptor);
        auto notes =
            rewrite_file(*Office::get(context_)->workbook(document.model()), plain, rewritten, excel::write::Aim::save);
        copy_to_stream(rewritten, as<css::io::XStream>(option_in(descriptor, "StreamForOutput"))->getOutputStream());
        return notes;
    }

    void run_calcs_filter(const Descriptor& descriptor) {
        if (calcs_->filter(descriptor) == 0) {
            throw std::runtime_error("LibreOffice couldn't write it. Check that the disk and TMPDIR have room");
        }
    }

    void run_calcs_filter_into(const std::filesystem::path& file, Descriptor descriptor) {
        const auto stream = create<css::ucb::XSimpleFileAccess>(context_, "com.sun.star.ucb.SimpleFileAccess")
                                ->openFileReadWrite(url_of_path(file));
        const auto output = stream->getOutputStream();
        for (auto& option : std::span(descriptor.getArray(), descriptor.getLength())) {
            if (option.Name == "StreamForOutput" || option.Name == "OutputStream") {
                option.Value = option.Name == "OutputStream" ? Any(output) : Any(stream);
            }
        }
        run_calcs_filter(descriptor);
        // The filter may have closed it. A file that isn't whole fails when it is read.
        error_of([&] { output->flush(); });
        error_of([&] { output->closeOutput(); });
    }

    Reference<XComponentContext> context_;
    Reference<css::document::XFilter> calcs_;
    Reference<css::beans::XPropertySet> source_; // null for an import
};

// Our filter stands in while any of the results lives. One save can begin during another.
std::shared_ptr<StandIn> stand_in_for_calcs_filter(const Reference<XComponentContext>& context) {
    static std::weak_ptr<StandIn> current;
    auto standing = current.lock();
    if (!standing) {
        const auto wrap = [context](const Reference<XInterface>& calcs) -> Reference<XInterface> {
            return static_cast<cppu::OWeakObject*>(new ExcelFilter(context, as<css::document::XFilter>(calcs)));
        };
        current = standing = std::make_shared<StandIn>(context, "com.sun.star.document.ExportFilter",
                                                       "com.sun.star.comp.oox.xls.ExcelFilter", wrap);
    }
    return standing;
}

} // namespace

void take_part_in_save(const Reference<XComponentContext>& context, const Document& document) {
    if (!concerns_us(document)) {
        return;
    }
    const auto listener = std::make_shared<Reference<css::document::XDocumentEventListener>>();
    *listener = on_document_event(
        [listener, standing = stand_in_for_calcs_filter(context)](const css::document::DocumentEvent& event) mutable {
            const auto& name = event.EventName;
            const bool is_about_saving = name.startsWith("OnSave") || name.startsWith("OnCopyTo");
            if (standing &&
                (name == "OnUnload" || (is_about_saving && (name.endsWith("Done") || name.endsWith("Failed"))))) {
                standing.reset();
                const auto self = std::exchange(*listener, {});
                as<css::document::XDocumentEventBroadcaster>(event.Source)->removeDocumentEventListener(self);
                contain([&] {
                    const Document saved(as<css::beans::XPropertySet>(event.Source));
                    if (name.endsWith("Done") && lacks_excel_code(saved)) {
                        tell_about_lacking_code(saved);
                    }
                });
            }
        });
    as<css::document::XDocumentEventBroadcaster>(document.model())->addDocumentEventListener(*listener);
}

} // namespace pyforcalc::calc
