#pragma once

#include "office/alarm.hpp"
#include "office/document.hpp"
#include "office/evaluator.hpp"
#include "office/failures.hpp"

#include <functional>
#include <memory>
#include <vector>

namespace pyforcalc::calc {

class Background;
class Office;
class Settler;

// Everything that we keep for one open document. Use it only under the office's lock (see main_thread.hpp).
class Workbook : public std::enable_shared_from_this<Workbook> {
public:
    Workbook(Office& office, const Reference<css::beans::XPropertySet>& document);
    Workbook(const Workbook&) = delete;
    Workbook& operator=(const Workbook&) = delete;
    Workbook(Workbook&&) = delete;
    Workbook& operator=(Workbook&&) = delete;
    ~Workbook();

    // From here on it settles by itself: soon after each edit or calculation, and before anything is written.
    void listen();

    [[nodiscard]] const Document& document() const { return document_; }
    Session& session() { return session_; }
    Evaluator& evaluator() { return evaluator_; }
    Any error_message(const Reference<css::table::XCellRange>& cell);

    // Computes what is out of date, and brings spills, formats and pictures in line with it.
    void settle();
    // For the window: the same, but a slow call goes on in the background, and the rest follows when it ends.
    void settle_unless_slow();
    // Whether cells are waiting for the background. settle() and failures() would wait too.
    [[nodiscard]] bool is_calculating() const;
    // Call once a file is loaded: its saved results came from no call that we saw.
    void adopt_saved_results();
    // Ends the worker, with its namespace and objects, and computes every formula again.
    void reset();
    // Cancels the calls in the background. Their cells fail, until they are calculated again.
    void stop();
    // Computes every formula again.
    void recalculate(const std::function<void(std::size_t calls_done)>& progress);
    // For work that enters formulas again to watch their calls. It leaves the workbook settled, and not modified.
    void examine(const std::function<void()>& probes);
    std::vector<CellFailure> failures(Failures which = Failures::shown);
    void close();

private:
    void note_call();
    void note_event(const OUString& name);
    void poll_background();
    [[nodiscard]] bool is_at_rest() const;
    void settle_soon();
    void settle_unless_busy();

    Office& office_;
    Document document_;
    Session session_;
    std::unique_ptr<Background> background_;
    Evaluator evaluator_;
    std::unique_ptr<Settler> settler_;
    Alarm alarm_;
    Alarm poll_alarm_;
    std::function<void()> report_call_;
    std::chrono::milliseconds last_settle_took_{};
    bool is_being_written_ = false;
    bool is_closed_ = false;
};

} // namespace pyforcalc::calc
