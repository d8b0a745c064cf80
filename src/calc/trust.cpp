#include "calc/trust.hpp"

#include "calc/listeners.hpp"
#include "calc/trust_source.hpp"

#include <com/sun/star/document/XDocumentEventBroadcaster.hpp>
#include <com/sun/star/lang/XComponent.hpp>

namespace pyforcalc::calc {

DocumentTrust::DocumentTrust(TrustPolicy& policy, const Reference<XInterface>& document)
    : policy_(policy), document_(document), file_(file_behind(document)) {}

const kernel::Access& DocumentTrust::access() {
    if (const auto edition = policy_.refresh(); edition != edition_) {
        if (file_ && !is_file_confirmed_ && policy_.trusts(*file_)) {
            confirm_file(true);
        }
        access_ = {};
        if (file_ && is_file_confirmed_ && policy_.trusts(*file_)) {
            access_ = {.is_trusted = true, .folder = file_->path.parent_path()};
        }
        edition_ = edition;
    }
    return access_;
}

void DocumentTrust::note_loaded() {
    if (!is_file_confirmed_) {
        confirm_file(false);
    }
}

void DocumentTrust::note_saved() {
    const auto before = is_file_confirmed_ ? file_ : std::nullopt;
    file_ = file_behind(document_);
    is_file_confirmed_ = true;
    edition_.reset();
    if (before && file_) {
        policy_.follow_save(*before, *file_);
    }
}

// The file may have been replaced since the office opened it.
void DocumentTrust::confirm_file(bool may_be_loading) {
    if (file_ && !is_read_from(document_, *file_, may_be_loading)) {
        file_.reset();
    }
    is_file_confirmed_ = true;
}

Trust& Trust::get(const Reference<XComponentContext>& context) {
    // Never destroyed: at exit the UNO objects that it refers to are gone already.
    static auto* const trust = new Trust(context); // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
    return *trust;
}

std::shared_ptr<DocumentTrust> Trust::of(const Reference<XInterface>& document) {
    // Only a query gives the same pointer for every interface of an object.
    const Reference<XInterface> identity(document, css::uno::UNO_QUERY);
    if (const auto found = documents_.find(identity.get()); found != documents_.end()) {
        return found->second;
    }
    auto trust = std::make_shared<DocumentTrust>(policy_, identity);
    if (identity.is()) {
        as<css::document::XDocumentEventBroadcaster>(identity)->addDocumentEventListener(
            on_document_event([weak = std::weak_ptr(trust)](const css::document::DocumentEvent& event) {
                // An export, a copy and a recovery file end in OnCopyToDone.
                const auto alive = weak.lock();
                if (alive && (event.EventName == "OnSaveDone" || event.EventName == "OnSaveAsDone")) {
                    alive->note_saved();
                }
            }));
        as<css::lang::XComponent>(identity)->addEventListener(
            on_disposing([this, key = identity.get()] { documents_.erase(key); }));
    }
    return documents_[identity.get()] = trust;
}

} // namespace pyforcalc::calc
