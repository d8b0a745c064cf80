#pragma once

#include "codec/grid.hpp"
#include "formula/address.hpp"

#include <functional>

namespace pyforcalc::excel {

// What a formula gave in Excel.
struct CachedResult {
    codec::Grid grid;
    std::u16string exception{}; // the name of the one that its code raised
};

// How the result here, which starts at `first`, differs from Excel's, with both values; nothing if they agree.
// `is_opaque` is true of a cell for which Excel has cached an object, which can't be compared.
std::optional<std::string> difference_from(const CachedResult& cached, const codec::Grid& here,
                                           const formula::Position& first,
                                           const std::function<bool(const formula::Position&)>& is_opaque);

} // namespace pyforcalc::excel
