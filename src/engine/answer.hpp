#pragma once

#include "codec/egress.hpp"
#include "kernel/call_key.hpp"
#include "kernel/kernel.hpp"

#include <memory>

namespace pyforcalc::engine {

using OutcomePtr = std::shared_ptr<const kernel::Outcome>;
// Rises with each answer. A cell's inputs are answered before it, so this is also an order of dependence.
using Serial = std::uint64_t;

using CodeId = std::size_t;
inline CodeId id_of_code(std::u16string_view code) {
    return std::hash<std::u16string_view>{}(code);
}

// A digest of what one cell shows. It can be had both from a result and from the sheet, which links the two.
using Face = std::size_t;
Face face_of(const codec::Cell& cell);

// What a result asks of the formula that gave it.
struct Demand {
    codec::Shape shape;
    codec::Contents contents;
    codec::Kind first_kind = codec::Kind::none; // only if it has dates or logicals
    bool is_picture = false;
    bool is_failure = false; // and not an error that code gave as its value

    static Demand of(const codec::Result& result);
    [[nodiscard]] bool is_single_value() const { return shape.cells() == 1 && !is_picture; }
    [[nodiscard]] bool needs_formats() const { return contents.has_dates || contents.has_logicals; }
    [[nodiscard]] bool is_plain() const { return is_single_value() && !needs_formats(); }
    bool operator==(const Demand&) const = default;
};

// One call, with what it gave.
struct Answer {
    Answer(Serial own_serial, CodeId own_code, kernel::CallKey own_key, OutcomePtr own_outcome);

    [[nodiscard]] const codec::Failure* failure() const { return std::get_if<codec::Failure>(&outcome->result); }
    [[nodiscard]] codec::Cell first_cell() const { return codec::first_shown(outcome->result); }
    // Roughly the memory that it holds.
    [[nodiscard]] std::size_t bytes() const;

    Serial serial;
    CodeId code;
    kernel::CallKey key;
    OutcomePtr outcome;
    Demand demand;
    Face face;
};
using AnswerPtr = std::shared_ptr<const Answer>;

// Stands for an error that no code gave.
AnswerPtr error_answer(codec::CellError error);

// True if the two need the same size, form and formats.
bool demand_the_same(const Answer& left, const Answer& right);

} // namespace pyforcalc::engine
