#include "codec/policy.hpp"

#include "contract/contract.hpp"

namespace pyforcalc::codec {

std::optional<std::uint32_t> cell_count(std::uint64_t rows, std::uint64_t columns) try {
    const bool fits = rows == 0 || columns == 0 ? rows <= longest_empty_side && columns <= longest_empty_side
                                                : rows <= most_cells / columns;
    const auto count = fits ? std::optional(static_cast<std::uint32_t>(rows * columns)) : std::nullopt;
    PYFORCALC_ENSURES(!count || *count <= most_cells);
    PYFORCALC_ENSURES(!count || columns == 0 || (*count / columns == rows && *count % columns == 0));
    return count;
}
PYFORCALC_THROWS()

EncodingChoice choose_encoding(std::uint64_t cells, WirePolicy policy) try {
    PYFORCALC_REQUIRES(policy.mode <= BinaryMode::never);
    EncodingChoice choice{.binary = false, .reason = "below the threshold"};
    if (policy.mode == BinaryMode::always) {
        choice = {.binary = true, .reason = "the mode is always"};
    } else if (policy.mode == BinaryMode::never) {
        choice = {.binary = false, .reason = "the mode is never"};
    } else if (cells >= policy.threshold) {
        choice = {.binary = true, .reason = "at or above the threshold"};
    }
    PYFORCALC_ENSURES(choice.binary == (policy.mode == BinaryMode::automatic ? cells >= policy.threshold
                                                                             : policy.mode == BinaryMode::always));
    return choice;
}
PYFORCALC_THROWS()

Kind ColumnSurvey::column_kind() const try {
    Kind kind = seen_ == 0 ? Kind::none : Kind::mixed;
    if (std::has_single_bit(seen_)) {
        kind = cell_kind(static_cast<CellType>(std::countr_zero(seen_)));
    }
    PYFORCALC_ENSURES(kind <= Kind::mixed && (kind == Kind::none) == (seen_ == 0));
    return kind;
}
PYFORCALC_THROWS()

Kind ColumnSurvey::cell_kind(CellType type) const {
    PYFORCALC_INVARIANT((fractional_ & ~seen_) == 0);
    const bool whole = (fractional_ & bit(type)) == 0;
    switch (type) {
    case CellType::number:
        return whole ? Kind::integer : Kind::real;
    case CellType::logical:
        return Kind::logical;
    case CellType::date:
        return whole ? Kind::date : Kind::datetime;
    case CellType::time:
        return Kind::time;
    case CellType::duration:
        return Kind::duration;
    default:
        return Kind::none;
    }
}

CellType type_of(Kind kind) {
    PYFORCALC_REQUIRES(kind < Kind::mixed);
    switch (kind) {
    case Kind::logical:
        return CellType::logical;
    case Kind::date:
    case Kind::datetime:
        return CellType::date;
    case Kind::time:
        return CellType::time;
    case Kind::duration:
        return CellType::duration;
    default:
        return CellType::number;
    }
}

} // namespace pyforcalc::codec
