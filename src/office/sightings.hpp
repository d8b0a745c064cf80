#pragma once

#include "codec/egress.hpp"
#include "kernel/journal.hpp"

#include <unordered_map>
#include <vector>

namespace pyforcalc::calc {

// A digest of what a cell shows, which can be had both from a result and from the sheet.
using Face = std::size_t;

Face face_of(const codec::Cell& cell);
Face face_of(const codec::Result& result);

// What a result asks of its cell.
struct Summary {
    codec::Shape shape;
    codec::Contents contents;
    codec::Kind single_kind = codec::Kind::none; // tells a date from a time when there is one cell
    bool is_picture = false;

    static Summary of(const codec::Result& result);
    [[nodiscard]] bool is_single_value() const { return shape.cells() == 1 && !is_picture; }
    [[nodiscard]] bool is_typed() const { return contents.has_dates || contents.has_logicals; }
    bool operator==(const Summary&) const = default;
};

// A result that some cell has just been given.
struct Sighting {
    kernel::AnsweredCall call; // without its outcome if too many have piled up
    Summary summary;
};

class Sightings {
public:
    struct OfCode {
        std::unordered_map<Face, std::vector<Sighting>> by_face; // oldest first
        bool has_mixed = false;
        bool are_all_plain = true; // no table, picture, date or logical
    };

    void add(const kernel::AnsweredCall& call, const Summary& summary);
    [[nodiscard]] bool empty() const { return by_code_.empty(); }
    [[nodiscard]] const std::unordered_map<kernel::CodeId, OfCode>& by_code() const { return by_code_; }

private:
    void drop_outcomes();

    std::unordered_map<kernel::CodeId, OfCode> by_code_;
    std::size_t bytes_ = 0;
};

} // namespace pyforcalc::calc
