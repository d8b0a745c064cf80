#include "office/trust/trust.hpp"

#include "office/listeners.hpp"
#include "office/trust/mark.hpp"
#include "office/trust/source.hpp"

#include <com/sun/star/document/XDocumentEventBroadcaster.hpp>
#include <com/sun/star/lang/XComponent.hpp>

namespace pyforcalc::calc {

DocumentTrust::DocumentTrust(const Reference<XComponentContext>& context, TrustPolicy& policy,
                             const Reference<XInterface>& document)
    : context_(context), policy_(policy), document_(document), file_(file_behind(document)) {}

const kernel::Access& DocumentTrust::access() {
    if (const auto edition = policy_.refresh(); edition != edition_) {
        access_ = {};
        const bool is_vouched_for =
            file_ && !is_withdrawn_ && policy_.trusts(*file_, false) && policy_.trusts(*file_, is_marked());
        if (is_vouched_for && !is_file_confirmed_) {
            confirm_file(true);
        }
        if (is_vouched_for && file_) {
            access_ = {.is_trusted = true, .folder = file_->path.parent_path()};
        }
        edition_ = edition;
    }
    return access_;
}

void DocumentTrust::note_loaded() {
    is_loaded_ = true;
    edition_.reset();
    if (!is_file_confirmed_) {
        confirm_file(false);
    }
}

void DocumentTrust::note_saved() {
    const auto before = is_file_confirmed_ && !is_withdrawn_ ? file_ : std::nullopt;
    file_ = file_behind(document_);
    is_file_confirmed_ = true;
    is_loaded_ = true;
    is_withdrawn_ = false;
    edition_.reset();
    if (before && file_) {
        policy_.follow_save(*before, *file_, is_marked());
    }
}

void DocumentTrust::withdraw() {
    add_assistant_mark(document_);
    is_withdrawn_ = true;
    edition_.reset();
}

bool DocumentTrust::is_marked() const {
    return has_assistant_mark(document_) || (!is_loaded_ && may_load_assistant_mark(context_, document_));
}

// The file may have been replaced since the office opened it.
void DocumentTrust::confirm_file(bool may_be_loading) {
    if (file_ && !is_read_from(context_, document_, *file_, may_be_loading)) {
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
    auto trust = std::make_shared<DocumentTrust>(context_, policy_, identity);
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
