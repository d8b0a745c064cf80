#pragma once

#include "kernel/launch.hpp"
#include "office/trust/policy.hpp"

namespace pyforcalc::calc {

// Ties one open document to the bytes that it was loaded from or last saved as.
class DocumentTrust {
public:
    // `document` is null for a call that comes from none.
    DocumentTrust(const Reference<XComponentContext>& context, TrustPolicy& policy,
                  const Reference<XInterface>& document);

    // As of now. Cheap enough for every call of a formula.
    const kernel::Access& access();

    void note_loaded();
    void note_saved();

    // For code from an assistant, before it enters the document. From now on only the user's explicit trust of a
    // file that was saved afterwards counts. Throws if the document can't be marked.
    void withdraw();
    [[nodiscard]] bool is_withdrawn() const { return is_withdrawn_; }

    // As it was when loaded or last saved, if that is known.
    [[nodiscard]] const std::optional<environment::FileVersion>& file() const { return file_; }

private:
    void confirm_file(bool may_be_loading);
    [[nodiscard]] bool is_marked() const;

    Reference<XComponentContext> context_;
    TrustPolicy& policy_;
    Reference<XInterface> document_;
    std::optional<environment::FileVersion> file_;
    bool is_file_confirmed_ = false; // as the one that the office read
    bool is_loaded_ = false;
    bool is_withdrawn_ = false; // since the last save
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
    explicit Trust(const Reference<XComponentContext>& context) : context_(context), policy_(context) {}

    Reference<XComponentContext> context_;
    TrustPolicy policy_;
    std::map<const XInterface*, std::shared_ptr<DocumentTrust>> documents_;
};

} // namespace pyforcalc::calc
