#include "office/sightings.hpp"

namespace pyforcalc::calc {

Face face_of(const codec::Cell& cell) {
    if (codec::is_shown_as_text(cell)) {
        return std::hash<std::u16string_view>{}(cell.text);
    }
    return cell.is_numeric() ? std::hash<double>{}(cell.number) : static_cast<Face>(cell.error);
}

Face face_of(const codec::Result& result) {
    return face_of(codec::first_shown(result));
}

Summary Summary::of(const codec::Result& result) {
    Summary summary{.shape = codec::shown_shape(result),
                    .contents = codec::shown_contents(result),
                    .is_picture = std::holds_alternative<codec::Image>(result)};
    if (summary.shape.cells() == 1 && summary.is_typed()) {
        summary.single_kind = codec::shown_kind(result, 0, 0);
    }
    return summary;
}

void Sightings::add(const kernel::AnsweredCall& call, const Summary& summary) {
    // A macro can recalculate any number of times before the office is idle again.
    constexpr std::size_t most_bytes = 256 * kernel::megabyte;
    if (bytes_ > most_bytes) {
        drop_outcomes();
    }
    auto& of_code = by_code_[call.code];
    of_code.are_all_plain &= summary.is_single_value() && !summary.is_typed();
    of_code.has_mixed |= summary.contents.is_mixed();
    auto& alike = of_code.by_face[face_of(call.outcome->result)];
    if (summary.is_single_value() && !alike.empty() && alike.back().summary == summary) {
        alike.back().call = call;
    } else {
        alike.push_back({.call = call, .summary = summary});
        bytes_ += kernel::weight_of(*call.outcome);
    }
}

void Sightings::drop_outcomes() {
    for (auto& [code, of_code] : by_code_) {
        for (auto& [face, alike] : of_code.by_face) {
            for (auto& sighting : alike) {
                sighting.call.outcome.reset();
            }
        }
    }
    bytes_ = 0;
}

} // namespace pyforcalc::calc
