#include "engine/answer.hpp"

namespace pyforcalc::engine {
namespace {

std::size_t bytes_in(const codec::Failure& failure) {
    return failure.message.size() + failure.traceback.size();
}

std::size_t bytes_in(const codec::Grid& grid) {
    return grid.size_in_bytes();
}

std::size_t bytes_in(const codec::DataFrame& frame) {
    return frame.labels.size_in_bytes() + frame.body.size_in_bytes();
}

std::size_t bytes_in(const codec::Image& image) {
    return image.bytes.size();
}

} // namespace

Face face_of(const codec::Cell& cell) {
    if (codec::is_shown_as_text(cell)) {
        return std::hash<std::u16string_view>{}(cell.text);
    }
    // Empty text has a hash of its own, and 0 has 0, so errors can take the small numbers.
    return cell.is_numeric() ? std::hash<double>{}(cell.number) : static_cast<Face>(cell.error);
}

Demand Demand::of(const codec::Result& result) {
    Demand demand{.shape = codec::shown_shape(result),
                  .contents = codec::shown_contents(result),
                  .is_picture = std::holds_alternative<codec::Image>(result),
                  .is_failure = std::holds_alternative<codec::Failure>(result)};
    if (demand.needs_formats()) {
        demand.first_kind = codec::shown_kind(result, 0, 0);
    }
    return demand;
}

Answer::Answer(Serial own_serial, CodeId own_code, kernel::CallKey own_key, OutcomePtr own_outcome)
    : serial(own_serial), code(own_code), key(own_key), outcome(std::move(own_outcome)),
      demand(Demand::of(outcome->result)), face(face_of(first_cell())) {}

std::size_t Answer::bytes() const {
    constexpr std::size_t bookkeeping = 384;
    return bookkeeping + outcome->output.size() +
           std::visit([](const auto& result) { return bytes_in(result); }, outcome->result);
}

AnswerPtr error_answer(codec::CellError error) {
    auto answer = std::make_shared<Answer>(
        0, 0, kernel::CallKey{},
        std::make_shared<const kernel::Outcome>(codec::Grid::of_one(codec::Cell::of_error(error))));
    answer->demand.is_failure = true;
    return answer;
}

bool demand_the_same(const Answer& left, const Answer& right) {
    if (left.demand != right.demand) {
        return false;
    }
    for (std::uint32_t row = 0; left.demand.needs_formats() && row < left.demand.shape.rows; ++row) {
        for (std::uint32_t column = 0; column < left.demand.shape.columns; ++column) {
            if (codec::shown_kind(left.outcome->result, row, column) !=
                codec::shown_kind(right.outcome->result, row, column)) {
                return false;
            }
        }
    }
    return true;
}

} // namespace pyforcalc::engine
