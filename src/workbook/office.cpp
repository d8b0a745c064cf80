#include "workbook/office.hpp"

#include "kernel/standby.hpp"
#include "office/listeners.hpp"
#include "platform/system.hpp"
#include "workbook/client_setup.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/frame/theGlobalEventBroadcaster.hpp>
#include <com/sun/star/lang/XComponent.hpp>
#include <com/sun/star/sheet/XSpreadsheetDocument.hpp>

namespace pyforcalc::calc {
namespace {

bool is_spreadsheet(const Reference<XInterface>& document) {
    return Reference<css::sheet::XSpreadsheetDocument>(document, css::uno::UNO_QUERY).is();
}

} // namespace

std::shared_ptr<Office> Office::get(const Reference<XComponentContext>& context) {
    // Never destroyed: at exit the UNO objects that it refers to are gone already.
    static const auto* const office = new std::shared_ptr<Office>(std::make_shared<Office>(context));
    return *office;
}

Office::Office(const Reference<XComponentContext>& context)
    : context_(context), package_(platform::own_binary().parent_path()), configuration_(context),
      python_places_(std::make_shared<environment::PlacesCache>(saved_python_places())) {}

Office::~Office() = default;

std::unique_ptr<kernel::Standby> Office::exchange_standby(std::unique_ptr<kernel::Standby> standby) {
    const std::lock_guard hold(standby_lock_);
    return std::exchange(standby_, std::move(standby));
}

environment::PlacesCache Office::saved_python_places() const {
    environment::PlacesCache places;
    // A profile that is no local folder keeps none.
    error_of([&] { places = {user_profile_of(context_), package_}; });
    return places;
}

std::shared_ptr<Workbook> Office::workbook(const Reference<XInterface>& document) {
    if (!is_spreadsheet(document)) {
        throw std::invalid_argument("The document is not a spreadsheet");
    }
    return calling_workbook(as<css::beans::XPropertySet>(document));
}

std::shared_ptr<Workbook> Office::calling_workbook(const Reference<css::beans::XPropertySet>& document) {
    if (const auto found = workbooks_.find(document.get()); found != workbooks_.end()) {
        return found->second;
    }
    auto workbook = std::make_shared<Workbook>(*this, document);
    if (document.is()) {
        workbook->listen();
        as<css::lang::XComponent>(document)->addEventListener(
            on_disposing([this, key = document.get()] { close(key); }));
    }
    return workbooks_[document.get()] = workbook;
}

void Office::watch_all_workbooks() {
    if (std::exchange(watches_all_, true)) {
        return;
    }
    const auto watch = [this](const Reference<XInterface>& document) {
        if (is_spreadsheet(document)) {
            workbook(document);
        }
    };
    const auto documents = css::frame::theGlobalEventBroadcaster::get(context_);
    documents->addDocumentEventListener(on_document_event([watch](const css::document::DocumentEvent& event) {
        if (event.EventName == "OnViewCreated") {
            watch(event.Source);
        }
    }));
    for (const auto open = documents->createEnumeration(); open->hasMoreElements() != 0;) {
        contain([&] { watch(as<XInterface>(open->nextElement())); });
    }
}

void Office::close(const css::beans::XPropertySet* document) {
    if (const auto closed = workbooks_.extract(document)) {
        closed.mapped()->close();
    }
}

} // namespace pyforcalc::calc
