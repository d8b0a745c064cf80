#pragma once

#include "codec/writer.hpp"

#include <string_view>

namespace pyforcalc::codec {

inline constexpr std::string_view frame_magic = "PYFC";
inline constexpr std::uint16_t wire_version = 1;
inline constexpr std::size_t frame_header_size = 16;

enum class FrameType : std::uint8_t { hello = 1, configure, call, reply, keep, hold, release, scripts, service, form };

struct FrameHeader {
    FrameType type;
    std::uint64_t payload_size;
};

// A writer that holds the header. Write the payload to it, then call end_frame.
Writer begin_frame(FrameType type);
void end_frame(Writer& frame);

// The frame, if it is a call and lies in one piece; else empty.
ByteView whole_call_in(const Writer& frame);

// These throw WireError.
FrameHeader unpack_frame_header(ByteView bytes);
std::uint64_t payload_size_of(ByteView header, FrameType type);
ByteView payload_of(ByteView frame, FrameType type);

} // namespace pyforcalc::codec
