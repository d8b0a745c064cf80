#pragma once

#include "calc/trust_policy.hpp"
#include "kernel/launch.hpp"

namespace pyforcalc::calc {

// Ties one open document to the bytes that it was loaded from or last saved as.
class DocumentTrust {
public:
    // `document` is null for a call that comes from none.
    DocumentTrust(TrustPolicy& policy, const Reference<XInterface>& document);

    // As of now. Cheap enough for every call of a formula.
    const kernel::Access& access();

    void note_loaded();
    void note_saved();

private:
    void confirm_file(bool may_be_loading);

    TrustPolicy& policy_;
    Reference<XInterface> document_;
    std::optional<kernel::FileVersion> file_;
    bool is_file_confirmed_ = false; // as the one that the office read
    std::optional<std::uint64_t> edition_;
    kernel::Access access_;
};

// The trust of every open document. Use it only under the office's lock (see main_thread.hpp).
class Trust {
public:
    static Trust& get(const Reference<XComponentContext>& context);

    TrustPolicy& policy() { return policy_; }
    // Made on first use. From then on it follows the document's saves.
    std::shared_ptr<DocumentTrust> of(const Reference<XInterface>& document);

private:
    explicit Trust(const Reference<XComponentContext>& context) : policy_(context) {}

    TrustPolicy policy_;
    std::map<const XInterface*, std::shared_ptr<DocumentTrust>> documents_;
};

} // namespace pyforcalc::calc
