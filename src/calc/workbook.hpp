#pragma once

#include "calc/document.hpp"
#include "calc/evaluator.hpp"
#include "calc/failures.hpp"

#include <functional>
#include <vector>

namespace pyforcalc::calc {

class Office;

// Everything that we keep for one open document. Use it only under the office's lock (see main_thread.hpp).
class Workbook {
public:
    Workbook(Office& office, const Reference<css::beans::XPropertySet>& document);

    [[nodiscard]] const Document& document() const { return document_; }
    Session& session() { return session_; }
    Evaluator& evaluator() { return evaluator_; }
    OUString error_message(const Reference<css::table::XCellRange>& cell);

    // Computes what is out of date, and brings spills, formats and pictures in line with it.
    void settle();
    // Call once a file is loaded: its saved results came from no call that we saw.
    void adopt_saved_results();
    // Ends the worker, with its namespace and objects, and computes every formula again.
    void reset();

    // Computes every formula again.
    void recalculate(const std::function<void(std::size_t calls_done)>& progress);
    std::vector<CellFailure> failures();
    void close();

private:
    Document document_;
    Session session_;
    Evaluator evaluator_;
};

} // namespace pyforcalc::calc
