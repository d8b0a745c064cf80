#pragma once

#include "engine/host.hpp"
#include "kernel/kernel.hpp"
#include "office/sheets/uno_sheets.hpp"
#include "office/uno.hpp"
#include "workbook/cell_reader.hpp"

#include <com/sun/star/beans/XPropertySet.hpp>
#include <com/sun/star/table/XCellRange.hpp>

#include <atomic>
#include <set>

namespace pyforcalc::calc {

class DocumentTrust;
class Office;
class TrustPolicy;

// One workbook's Python: its worker, its handles and its scripts.
class Session final : public engine::Runner, public CallMaker {
public:
    Session(Office& office, const Reference<css::beans::XPropertySet>& document);

    codec::Call call_from(const Any& code, const Arguments& data, bool keeps_result) override;
    codec::Call function_call_from(const Any& name, const Arguments& data) override;
    OUString hold_range(const Reference<css::table::XCellRange>& range) override;

    std::optional<kernel::Outcome> run_until(platform::Deadline pause, const codec::Call& call,
                                             const kernel::Meanwhile& meanwhile) override;
    std::optional<kernel::Outcome> resume_until(platform::Deadline pause, const codec::Call& call) override;
    kernel::Outcome ask(const codec::ServiceRequest& request) override;
    [[nodiscard]] const kernel::ScriptFunction* function_named(std::u16string_view name) const override;
    [[nodiscard]] bool is_parallel(const codec::Call& call) const override;
    std::shared_ptr<kernel::PooledCall> start_in_pool(std::shared_ptr<const codec::Call> call) override;
    bool await_pool(platform::Deadline pause) override;
    void cancelling(const std::function<void()>& work) override;
    void end_round() override { kernel_.end_round(); }
    [[nodiscard]] std::u16string initialization_script() const override;
    [[nodiscard]] bool is_stale_handle(std::u16string_view text) const override;
    bool take_handle_news() override;
    void keep_only(const std::set<std::u16string>& texts) override;

    // Null unless the whole text is a handle that we hold.
    [[nodiscard]] const kernel::Held* held_for(std::u16string_view text) const { return kernel_.handles().find(text); }
    [[nodiscard]] const kernel::Held* held_for(codec::HandleId id) const { return kernel_.handles().find(id); }

    // For an argument's text. It takes note of a stale handle, whose formula then runs again.
    std::optional<codec::HandleId> handle_shown_as(std::u16string_view text);

    CellReader& reader() { return reader_; }
    // The names of the tables that Python cells have read since the workbook was opened.
    std::set<OUString>& tables_read() { return tables_read_; }
    // The user is about to write code. Unless Python runs already, it starts in the background and imports pandas.
    void warm_up();
    // Takes the worker that was started while the workbook's file was loading, if there is one.
    void take_standby();

    // Whether the next call would run outside the sandbox.
    bool is_trusted();

    // Ends the worker and forgets every handle.
    void stop();

private:
    template <typename Run>
    std::optional<kernel::Outcome> with_kernel(Run run);
    std::optional<std::string> follow_workbook();
    void follow_trust();
    void follow_scripts();
    void limit_recent_handles();

    Office& office_;
    Reference<css::beans::XPropertySet> document_;
    TrustPolicy& policy_;
    std::shared_ptr<DocumentTrust> trust_;
    kernel::Access access_; // the kernel's, kept here to spare each call a copy
    kernel::Kernel kernel_;
    CellReader reader_;
    std::set<OUString> tables_read_;
    // Set by a listener on the document's properties. Null until the first call.
    std::shared_ptr<std::atomic<bool>> scripts_may_differ_;
    bool saw_stale_handle_ = false;
    bool is_cancelled_ = false;
};

} // namespace pyforcalc::calc
