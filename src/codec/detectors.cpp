#include "codec/detectors.hpp"

#include "codec/envelopes.hpp"
#include "codec/tag.hpp"
#include "contract/contract.hpp"

namespace pyforcalc::codec {
namespace {

template <typename Unpack>
bool unpacks_whole(ByteView bytes, Unpack unpack) {
    try {
        Reader reader(bytes);
        unpack(reader);
        return reader.remaining() == 0;
    } catch (const WireError&) {
        return false;
    }
}

} // namespace

bool is_nested_grid(ByteView bytes) try {
    const bool found = unpacks_whole(bytes, unpack_nested_grid);
    PYFORCALC_ENSURES(!found || (bytes.size() >= 16 && peek_tag(Reader(bytes)) == Tag::nested_grid));
    return found;
}
PYFORCALC_THROWS()

bool is_split_grid(ByteView bytes) try {
    const bool found = unpacks_whole(bytes, unpack_split_grid);
    PYFORCALC_ENSURES(!found || (bytes.size() >= 24 && peek_tag(Reader(bytes)) == Tag::split_grid));
    return found;
}
PYFORCALC_THROWS()

bool is_calc_range(ByteView bytes) try {
    const bool found = unpacks_whole(bytes, unpack_calc_range);
    PYFORCALC_ENSURES(!found || (bytes.size() >= 32 && peek_tag(Reader(bytes)) == Tag::calc_range));
    return found;
}
PYFORCALC_THROWS()

bool is_handle(ByteView bytes) try {
    const bool found = unpacks_whole(bytes, unpack_handle);
    PYFORCALC_ENSURES(!found || (bytes.size() == 24 && peek_tag(Reader(bytes)) == Tag::handle));
    return found;
}
PYFORCALC_THROWS()

bool is_multi_data(ByteView bytes) try {
    const bool found = unpacks_whole(bytes, unpack_multi_data);
    PYFORCALC_ENSURES(!found || (bytes.size() >= 8 && peek_tag(Reader(bytes)) == Tag::multi_data));
    return found;
}
PYFORCALC_THROWS()

bool is_dataframe(ByteView bytes) try {
    const bool found = unpacks_whole(bytes, unpack_dataframe);
    PYFORCALC_ENSURES(!found || (bytes.size() >= 40 && peek_tag(Reader(bytes)) == Tag::dataframe));
    return found;
}
PYFORCALC_THROWS()

bool is_image(ByteView bytes) try {
    const bool found = unpacks_whole(bytes, unpack_image);
    PYFORCALC_ENSURES(!found || (bytes.size() >= 32 && peek_tag(Reader(bytes)) == Tag::image));
    return found;
}
PYFORCALC_THROWS()

} // namespace pyforcalc::codec
