#pragma once

#include "kernel/kernel.hpp"
#include "office/from_calc.hpp"
#include "office/uno.hpp"

#include <com/sun/star/beans/XPropertySet.hpp>
#include <com/sun/star/table/XCellRange.hpp>

#include <atomic>
#include <set>

namespace pyforcalc::calc {

class DocumentTrust;
class Office;
class TrustPolicy;

// One workbook's Python: its worker, its handles and its scripts.
class Session {
public:
    Session(Office& office, const Reference<css::beans::XPropertySet>& document);

    // Runs no code. Equal arguments give an equal call. Throws, with a message for the user.
    codec::Call call_from(const Any& code, const Arguments& data, bool keeps_result);
    // As in kernel::Kernel. For a call that keeps its result, the outcome is one text cell: the handle.
    std::optional<kernel::Outcome> run_until(platform::Deadline pause, const codec::Call& call,
                                             const kernel::Meanwhile& meanwhile = {});
    std::optional<kernel::Outcome> resume_until(platform::Deadline pause, const codec::Call& call);
    // While it is set, running code is interrupted and no other is started.
    bool& is_cancelled() { return is_cancelled_; }
    // Reads the range now, and returns its handle. Throws, with a message for the user.
    OUString hold_range(const Reference<css::table::XCellRange>& range);

    // True for text with a handle's form that we don't hold, such as one from a saved file.
    [[nodiscard]] bool is_stale_handle(std::u16string_view text) const;
    // Null unless the whole text is a handle that we hold.
    [[nodiscard]] const kernel::Held* held_for(std::u16string_view text) const { return kernel_.handles().find(text); }
    [[nodiscard]] const kernel::Held* held_for(codec::HandleId id) const { return kernel_.handles().find(id); }
    [[nodiscard]] bool has_handles() const { return !kernel_.handles().empty(); }
    // True if, since the last time, a handle was made or a stale one was passed as an argument.
    bool take_handle_news();
    // Frees every other handle.
    void keep_only(const std::set<std::u16string>& texts);

    // Whether the next call would run outside the sandbox.
    bool is_trusted();

    void end_round() { kernel_.end_round(); }
    // Ends the worker and forgets every handle.
    void stop();

private:
    template <typename Run>
    std::optional<kernel::Outcome> with_kernel(Run run);
    void follow_trust();
    void follow_scripts();
    void limit_recent_handles();

    Office& office_;
    Reference<css::beans::XPropertySet> document_;
    TrustPolicy& policy_;
    std::shared_ptr<DocumentTrust> trust_;
    kernel::Access access_; // the kernel's, kept here to spare each call a copy
    kernel::Kernel kernel_;
    // Set by a listener on the document's properties. Null until the first call.
    std::shared_ptr<std::atomic<bool>> scripts_may_differ_;
    bool saw_stale_handle_ = false;
    bool is_cancelled_ = false;
};

} // namespace pyforcalc::calc
