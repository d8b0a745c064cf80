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

    Any python(const Any& code, const Sequence<Any>& data) { return evaluator_.python(code, data); }

    // Computes every formula again.
    void recalculate(const std::function<void(std::size_t calls_done)>& progress);
    std::vector<CellFailure> failures();
    void close();

private:
    Document document_;
    Evaluator evaluator_;
};

} // namespace pyforcalc::calc
