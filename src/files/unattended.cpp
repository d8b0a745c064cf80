#include "files/unattended.hpp"

#include "office/audience.hpp"
#include "office/chart_refresh.hpp"
#include "office/scoped.hpp"
#include "office/strings.hpp"

#include <com/sun/star/beans/XPropertySet.hpp>
#include <com/sun/star/document/ChangedByOthersRequest.hpp>
#include <com/sun/star/document/MacroExecMode.hpp>
#include <com/sun/star/document/UpdateDocMode.hpp>
#include <com/sun/star/frame/XComponentLoader.hpp>
#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/frame/XStorable2.hpp>
#include <com/sun/star/sheet/XSpreadsheetDocument.hpp>
#include <com/sun/star/task/ErrorCodeRequest.hpp>
#include <com/sun/star/task/PasswordRequest.hpp>
#include <com/sun/star/task/XInteractionAbort.hpp>
#include <com/sun/star/task/XInteractionApprove.hpp>
#include <com/sun/star/task/XInteractionHandler.hpp>
#include <com/sun/star/task/XInteractionRequestStringResolver.hpp>
#include <cppuhelper/implbase1.hxx>
#include <cppuhelper/implbase2.hxx>
#include <rtl/ref.hxx>

#include <algorithm>
#include <vector>

namespace pyforcalc::calc {
namespace {

constexpr const char* not_a_workbook = "it is damaged, or it isn't a spreadsheet";
constexpr const char* only_text = "it is plain text, such as CSV, which holds no Python formulas, or it is damaged";

// A request cut down to one answer: the office puts only those into words.
class PlainNotice : public cppu::WeakImplHelper2<css::task::XInteractionRequest, css::task::XInteractionAbort> {
public:
    explicit PlainNotice(const Any& question) : question_(question) {}

    Any SAL_CALL getRequest() override { return question_; }
    Sequence<Reference<css::task::XInteractionContinuation>> SAL_CALL getContinuations() override {
        const Reference<css::task::XInteractionContinuation> answer(this);
        return {&answer, 1};
    }
    void SAL_CALL select() override {}

private:
    Any question_;
};

// Stands in for the user: accepts warnings, cancels everything else, and remembers both.
class AbsentUser : public cppu::WeakImplHelper1<css::task::XInteractionHandler> {
public:
    explicit AbsentUser(const Reference<XComponentContext>& context) : context_(context) {}

    // Null for any other handler. A cast couldn't tell, since one from another program has no C++ type.
    static AbsentUser* behind(const Reference<XInterface>& handler) {
        return storing != nullptr && handler == Reference<css::task::XInteractionHandler>(storing) ? storing : nullptr;
    }
    // The one whose save is in progress.
    static inline thread_local AbsentUser* storing = nullptr;

    void SAL_CALL handle(const Reference<css::task::XInteractionRequest>& request) override {
        contain([&] {
            // The sign bit of an error code marks a warning.
            css::task::ErrorCodeRequest coded;
            if ((request->getRequest() >>= coded) && coded.ErrCode < 0) {
                warnings.push_back(message_of(request));
                choose<css::task::XInteractionApprove>(request);
                return;
            }
            if (replaces_changed_file && request->getRequest().has<css::document::ChangedByOthersRequest>()) {
                choose<css::task::XInteractionApprove>(request);
                return;
            }
            choose<css::task::XInteractionAbort>(request);
            if (refusal.empty()) {
                refusal = cause_of(request);
            }
        });
    }

    std::vector<std::string> warnings;
    std::string refusal;
    std::optional<std::string> filter_error;
    bool replaces_changed_file = false;
    bool is_for_rewriting = false;

private:
    template <typename Answer>
    static void choose(const Reference<css::task::XInteractionRequest>& request) {
        const auto answers = request->getContinuations();
        for (const auto& answer : items(answers)) {
            if (Reference<Answer>(answer, css::uno::UNO_QUERY).is()) {
                answer->select();
                return;
            }
        }
    }

    // What the dialog would have said.
    std::string message_of(const Reference<css::task::XInteractionRequest>& request) const {
        const auto resolver = create<css::task::XInteractionRequestStringResolver>(
            context_, "com.sun.star.task.InteractionRequestStringResolver");
        const Reference<css::task::XInteractionRequest> notice(new PlainNotice(request->getRequest()));
        std::string message = to_utf8(resolver->getStringFromInformationalRequest(notice).Value);
        std::ranges::replace(message, '\n', ' ');
        return message.empty() ? "part of the file is damaged or can't be converted" : message;
    }

    std::string cause_of(const Reference<css::task::XInteractionRequest>& request) const {
        const Any question = request->getRequest();
        if (question.has<css::task::PasswordRequest>()) {
            return "it is protected by a password. Save a copy without one";
        }
        if (question.getValueTypeName() == "com.sun.star.document.BrokenPackageRequest") {
            return "it is damaged. Open it in LibreOffice, which offers to repair it";
        }
        if (question.getValueTypeName() == "com.sun.star.document.FilterOptionsRequest") {
            return only_text;
        }
        if (question.getValueTypeName() == "com.sun.star.document.NoSuchFilterRequest") {
            return not_a_workbook;
        }
        return "LibreOffice says: " + message_of(request);
    }

    Reference<XComponentContext> context_;
};

Sequence<css::beans::PropertyValue> media_descriptor(const rtl::Reference<AbsentUser>& user,
                                                     std::vector<std::pair<const char*, Any>> options) {
    options.emplace_back("InteractionHandler", Any(Reference<css::task::XInteractionHandler>(user.get())));
    std::vector<css::beans::PropertyValue> values;
    values.reserve(options.size());
    for (const auto& [name, value] : options) {
        values.emplace_back(from_utf8(name), 0, value, css::beans::PropertyState_DIRECT_VALUE);
    }
    return {values.data(), static_cast<sal_Int32>(values.size())};
}

// Calc takes any file that it doesn't know for CSV.
bool was_read_as_text(const Reference<XInterface>& document) {
    const auto arguments = as<css::frame::XModel>(document)->getArgs();
    return std::ranges::any_of(items(arguments), [](const css::beans::PropertyValue& argument) {
        return argument.Name == "FilterName" && argument.Value == Any(OUString("Text - txt - csv (StarCalc)"));
    });
}

[[noreturn]] void refuse_store(const AbsentUser& user, const std::string& error) {
    if (user.filter_error) {
        throw std::runtime_error(*user.filter_error);
    }
    // Only the error code is of use; the rest names the draft and the office's source files.
    const auto start = std::min(error.rfind("Error Area:"), error.size());
    const std::string code = error.substr(start, error.find(')', start) - start);
    throw std::runtime_error("LibreOffice couldn't save it (" + (code.empty() ? error : code) +
                             "). Check that the disk and TMPDIR have room");
}

} // namespace

Reference<XInterface> load_unattended(const Reference<XComponentContext>& context, const OUString& url,
                                      const WarningHandler& warn) {
    const rtl::Reference<AbsentUser> user(new AbsentUser(context));
    const auto options =
        media_descriptor(user, {{"Hidden", Any(true)},
                                {"ReadOnly", Any(true)},
                                {"AsTemplate", Any(false)},
                                {"MacroExecutionMode", Any(css::document::MacroExecMode::NEVER_EXECUTE)},
                                {"UpdateDocMode", Any(css::document::UpdateDocMode::NO_UPDATE)}});
    const auto desktop = create<css::frame::XComponentLoader>(context, "com.sun.star.frame.Desktop");
    Reference<XInterface> document;
    // Its exceptions say no more than "type detection failed".
    error_of([&] { document = desktop->loadComponentFromURL(url, "_blank", 0, options); });
    if (!document.is()) {
        throw std::runtime_error(user->refusal.empty() ? not_a_workbook : user->refusal);
    }
    if (!Reference<css::sheet::XSpreadsheetDocument>(document, css::uno::UNO_QUERY).is()) {
        throw std::runtime_error("it isn't a spreadsheet");
    }
    if (was_read_as_text(document)) {
        throw std::runtime_error(only_text);
    }
    // Only the file is to stay as it is.
    as<css::beans::XPropertySet>(document)->setPropertyValue("IsChangeReadOnlyEnabled", Any(true));
    if (!user->refusal.empty()) {
        warn(user->refusal);
    }
    std::ranges::for_each(user->warnings, warn);
    return document;
}

void store_unattended(const Reference<XComponentContext>& context, const Reference<XInterface>& document,
                      const StoreRequest& request, const WarningHandler& warn) {
    const rtl::Reference<AbsentUser> user(new AbsentUser(context));
    user->is_for_rewriting = request.is_for_rewriting;
    if (request.filter == "calc_pdf_Export" && is_unattended(document)) {
        refresh_charts(Document(as<css::beans::XPropertySet>(document)), Redraw::all);
    }
    count_hidden_view(document);
    const Override<AbsentUser*> storing(AbsentUser::storing, user.get());
    const auto options =
        media_descriptor(user, {{"FilterName", Any(request.filter)}, {"DocumentBaseURL", Any(request.base_url)}});
    if (const auto error = error_of([&] { as<css::frame::XStorable>(document)->storeToURL(request.url, options); })) {
        refuse_store(*user, *error);
    }
    std::ranges::for_each(user->warnings, warn);
}

bool stores_for_rewriting(const Reference<XInterface>& handler) {
    const auto* user = AbsentUser::behind(handler);
    return user != nullptr && user->is_for_rewriting;
}

bool tell_absent_user(const Reference<XInterface>& handler, const std::vector<std::string>& warnings,
                      const std::optional<std::string>& error) {
    auto* user = AbsentUser::behind(handler);
    if (user != nullptr) {
        user->warnings.insert(user->warnings.end(), warnings.begin(), warnings.end());
        user->filter_error = error;
    }
    return user != nullptr;
}

bool warn_absent_user(const std::string& warning) {
    if (AbsentUser::storing != nullptr) {
        AbsentUser::storing->warnings.push_back(warning);
    }
    return AbsentUser::storing != nullptr;
}

bool is_unattended(const Reference<XInterface>& document) {
    return as<css::frame::XStorable>(document)->isReadonly() != 0 &&
           as<css::beans::XPropertySet>(document)->getPropertyValue("IsChangeReadOnlyEnabled") == Any(true);
}

void store_in_place(const Reference<XComponentContext>& context, const Reference<XInterface>& document,
                    const WarningHandler& warn) {
    const rtl::Reference<AbsentUser> user(new AbsentUser(context));
    user->replaces_changed_file = true;
    count_hidden_view(document);
    const Override<AbsentUser*> storing(AbsentUser::storing, user.get());
    if (const auto error =
            error_of([&] { as<css::frame::XStorable2>(document)->storeSelf(media_descriptor(user, {})); })) {
        refuse_store(*user, *error);
    }
    std::ranges::for_each(user->warnings, warn);
}

} // namespace pyforcalc::calc
