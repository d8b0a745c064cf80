#pragma once

#include "engine/engine.hpp"
#include "office/alarm.hpp"
#include "workbook/placeholder.hpp"
#include "workbook/progress.hpp"
#include "workbook/session.hpp"

#include <rtl/ref.hxx>

#include <memory>

namespace pyforcalc::calc {

using engine::CellFailure;
using engine::Failures;

class Office;

// One open document's engine, tied to the office's events and timers. Use it only under the office's lock (see
// main_thread.hpp).
class Workbook final : public std::enable_shared_from_this<Workbook>, private engine::Host {
public:
    Workbook(Office& office, const Reference<css::beans::XPropertySet>& document);

    // From here on it settles by itself: soon after each edit or calculation, and before anything is written.
    void listen();

    [[nodiscard]] const Document& document() const { return document_; }
    [[nodiscard]] const engine::Sheets& sheets() const { return sheets_; }
    Session& session() { return session_; }
    engine::Engine& engine() { return engine_; }

    // The value of PY and PY.OBJECT.
    Any run(const Any& code, const Arguments& data, bool keeps_result);
    // Those of PY.CELL, PY.CALL and PY.SPILL.
    Any python_cell(const Any& code, const Any& is_object, std::span<const Any> more);
    Any function(const Any& name, const Arguments& data);
    Any spill(const Reference<css::table::XCellRange>& cell);
    // Those of PY.RANGE and PY.ERROR.
    Any range(const Reference<css::table::XCellRange>& reference);
    Any error_message(const Reference<css::table::XCellRange>& cell);
    // What the last PY gave, for PY.TEXTS and PY.NUMBERS. Null if its cell waits.
    [[nodiscard]] const engine::OutcomePtr& last_outcome() const { return last_outcome_; }

    // Computes what is out of date, and brings spills, formats and pictures in line with it.
    void settle();
    // For the window: the same, but a slow call goes on in the background, and the rest follows when it ends.
    void settle_unless_slow();
    // The user has pressed F9.
    void note_recalculation();
    // Whether cells are waiting for the background. settle() and failures() would wait too.
    [[nodiscard]] bool is_calculating() const { return engine_.has_waiting_cells(); }
    // Call once a file is loaded: its saved results came from no call that we saw.
    // `known` has those that only the file's importer could read.
    void adopt_saved_results(std::map<Position, codec::Result> known = {});
    // Ends the worker, with its namespace and objects, and computes every formula again.
    void reset();
    // Cancels the calls in the background. Their cells fail, until they are calculated again.
    void stop();
    // Computes every formula again.
    void recalculate(const std::function<void(std::size_t calls_done)>& progress);
    // As the engine's, once no cell waits. They leave the workbook settled, and not modified.
    void examine(const std::function<void(const engine::Engine::CallsOf&)>& work);
    std::vector<CellFailure> failures(Failures which = Failures::shown);
    std::vector<engine::CellNote> notes();
    void close();

private:
    [[nodiscard]] platform::Deadline now() const override { return platform::Clock::now(); }
    [[nodiscard]] bool spills_are_enabled() const override;
    void contain(const std::function<void()>& work) override { calc::contain(work); }
    std::optional<std::map<Position, engine::SavedFormula>> saved_formulas(const std::vector<Block>& blocks) override;
    [[nodiscard]] bool allows_background() const override;
    [[nodiscard]] bool caller_accepts_placeholder() const override;
    void recall_waiting_cells() override;
    void show_progress(const std::optional<engine::Progress>& progress) override;

    Any value_of(const engine::OutcomePtr& outcome);
    Any answer_unless_waiting(std::optional<codec::Call> call);
    Any incomplete_python_cell();
    Any placeholder();
    void note_call();
    void note_event(const OUString& name);
    void poll_background();
    [[nodiscard]] bool is_at_rest() const;
    void settle_soon();
    void settle_unless_busy();

    Office& office_;
    Document document_;
    Session session_;
    UnoSheets sheets_;
    engine::Engine engine_;
    engine::OutcomePtr last_outcome_;
    rtl::Reference<Placeholder> placeholder_; // null unless a cell has been given it
    Progress progress_;
    Alarm alarm_;
    Alarm poll_alarm_;
    std::optional<std::filesystem::file_time_type> file_time_; // when it was loaded
    std::map<Position, codec::Result> imported_results_;
    std::function<void()> report_call_;
    std::chrono::milliseconds last_settle_took_{};
    bool has_announced_wait_ = false;
    bool has_had_waiting_cells_ = false; // since it was last written
    bool is_being_written_ = false;
    bool is_closed_ = false;
};

} // namespace pyforcalc::calc
