#pragma once

#include "codec/grid_builder.hpp"
#include "codec/writer.hpp"

#include <vector>

namespace pyforcalc::codec::samples {

inline constexpr WirePolicy binary{.mode = BinaryMode::always};
inline constexpr WirePolicy nested{.mode = BinaryMode::never};

inline Cell number(double value) {
    return Cell::of_number(value);
}

inline Cell text(std::u16string_view value) {
    return Cell::of_text(value);
}

inline Grid grid_of(const std::vector<std::vector<Cell>>& rows) {
    GridBuilder builder(
        {.rows = static_cast<std::uint32_t>(rows.size()), .columns = static_cast<std::uint32_t>(rows.at(0).size())});
    for (const auto& row : rows) {
        for (const auto& cell : row) {
            builder.add(cell);
        }
    }
    return std::move(builder).finish();
}

template <typename Pack, typename... Arguments>
Bytes packed(Pack pack, const Arguments&... arguments) {
    Writer writer;
    pack(writer, arguments...);
    return writer.joined();
}

} // namespace pyforcalc::codec::samples
