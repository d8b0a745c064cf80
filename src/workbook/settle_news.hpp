#pragma once

#include "office/uno.hpp"

#include <functional>
#include <memory>

namespace pyforcalc::calc {

// While the result lives, `react` hears of each settle step that the document's workbook takes by itself. One follows
// every edit and calculation. This makes no Workbook, so a document with no Python stays without one.
[[nodiscard]] std::shared_ptr<void> follow_settling(const Reference<XInterface>& document, std::function<void()> react);

void announce_settled(const Reference<XInterface>& document);

// Likewise for each reset of its Python. `react` is called before the cells compute again.
[[nodiscard]] std::shared_ptr<void> follow_resets(const Reference<XInterface>& document, std::function<void()> react);

void announce_reset(const Reference<XInterface>& document);

} // namespace pyforcalc::calc
