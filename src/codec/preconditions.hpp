#pragma once

// What several functions require of their arguments.

#include "codec/messages.hpp"

#include <algorithm>

namespace pyforcalc::codec {

inline bool are_2d(const MultiData& arguments) {
    return std::ranges::none_of(arguments, [](const Argument& argument) {
        const auto* range = std::get_if<CalcRange>(&argument);
        return range != nullptr && range->grid.shape().is_vector;
    });
}

// True of any result but a frame without exactly one label for each column.
inline bool labels_fit(const Result& result) {
    const auto* frame = std::get_if<DataFrame>(&result);
    return frame == nullptr || frame->labels.shape() == Shape{.rows = 1, .columns = frame->body.shape().columns};
}

} // namespace pyforcalc::codec
