#pragma once

// Each is true only if the bytes are exactly one well-formed envelope of its kind.

#include "codec/writer.hpp"

namespace pyforcalc::codec {

bool is_nested_grid(ByteView bytes);
bool is_split_grid(ByteView bytes);
bool is_calc_range(ByteView bytes);
bool is_handle(ByteView bytes);
bool is_multi_data(ByteView bytes);
bool is_dataframe(ByteView bytes);
bool is_image(ByteView bytes);

} // namespace pyforcalc::codec
