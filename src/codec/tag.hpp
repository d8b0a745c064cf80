#pragma once

#include "codec/reader.hpp"
#include "codec/writer.hpp"

namespace pyforcalc::codec {

// NOLINTNEXTLINE(performance-enum-size): as wide as its field, so that any value read is representable
enum class Tag : std::uint32_t { nested_grid = 1, split_grid, calc_range, multi_data, dataframe, image, handle };

inline void pack_tag(Writer& writer, Tag tag) {
    writer.number(static_cast<std::uint32_t>(tag));
}

inline void unpack_tag(Reader& reader, Tag tag, std::string_view name) {
    reader.exactly(static_cast<std::uint32_t>(tag), name);
}

inline Tag peek_tag(const Reader& reader) {
    return static_cast<Tag>(reader.peek<std::uint32_t>());
}

} // namespace pyforcalc::codec
