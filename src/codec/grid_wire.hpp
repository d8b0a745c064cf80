#pragma once

// The two encodings of a grid. Unpacking throws WireError.

#include "codec/grid.hpp"
#include "codec/reader.hpp"
#include "codec/writer.hpp"

namespace pyforcalc::codec {

void pack_nested_grid(Writer& writer, const Grid& grid);
void pack_split_grid(Writer& writer, const Grid& grid);
void pack_grid(Writer& writer, const Grid& grid, WirePolicy policy);

Grid unpack_nested_grid(Reader& reader);
Grid unpack_split_grid(Reader& reader);
Grid unpack_grid(Reader& reader);

} // namespace pyforcalc::codec
