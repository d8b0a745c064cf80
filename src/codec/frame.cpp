#include "codec/frame.hpp"

#include "codec/reader.hpp"
#include "contract/contract.hpp"

namespace pyforcalc::codec {

Writer begin_frame(FrameType type) {
    Writer frame;
    for (const char letter : frame_magic) {
        frame.number(letter);
    }
    frame.number(wire_version);
    frame.number(static_cast<std::uint16_t>(type));
    frame.number<std::uint64_t>(0);
    PYFORCALC_ENSURES(frame.size() == frame_header_size);
    return frame;
}

void end_frame(Writer& frame) {
    PYFORCALC_REQUIRES(frame.size() >= frame_header_size && frame.size() % 8 == 0);
    frame.patch(frame_header_size - sizeof(std::uint64_t), frame.size() - frame_header_size);
}

FrameHeader unpack_frame_header(ByteView bytes) try {
    Reader reader(bytes);
    for (const char letter : frame_magic) {
        reader.exactly(static_cast<std::uint8_t>(letter), "a frame that starts with PYFC");
    }
    reader.exactly(wire_version, "wire version 1");
    const auto type = reader.number<std::uint16_t>();
    if (type == 0 || type > static_cast<std::uint16_t>(FrameType::scripts)) {
        refuse("a known frame type", type);
    }
    const FrameHeader header{.type = static_cast<FrameType>(type), .payload_size = reader.number<std::uint64_t>()};
    reader.finish();
    PYFORCALC_ENSURES(bytes.size() == frame_header_size && header.type >= FrameType::hello);
    return header;
}
PYFORCALC_THROWS(WireError)

} // namespace pyforcalc::codec
