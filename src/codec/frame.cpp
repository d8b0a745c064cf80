#include "codec/frame.hpp"

#include "codec/reader.hpp"
#include "contract/contract.hpp"

#include <array>
#include <optional>

namespace pyforcalc::codec {
namespace {

constexpr auto magic_number =
    std::bit_cast<std::uint32_t>(std::array{frame_magic[0], frame_magic[1], frame_magic[2], frame_magic[3]});

[[maybe_unused]] bool owns_a_header(const Writer& frame) {
    std::optional<ByteView> first;
    frame.for_each_piece([&](ByteView piece) { first = first.value_or(piece); });
    return first->size() >= frame_header_size;
}

} // namespace

Writer begin_frame(FrameType type) {
    Writer frame;
    frame.number(magic_number);
    frame.number(wire_version);
    frame.number(static_cast<std::uint16_t>(type));
    frame.number<std::uint64_t>(0);
    PYFORCALC_ENSURES(frame.size() == frame_header_size);
    return frame;
}

void end_frame(Writer& frame) {
    PYFORCALC_REQUIRES(owns_a_header(frame) && frame.size() % 8 == 0);
    frame.patch(frame_header_size - sizeof(std::uint64_t), frame.size() - frame_header_size);
}

ByteView whole_call_in(const Writer& frame) {
    ByteView last;
    frame.for_each_piece([&](ByteView piece) { last = piece; });
    if (last.size() != frame.size()) {
        return {};
    }
    const auto type = unpack_frame_header(last.first(frame_header_size)).type;
    return type == FrameType::call || type == FrameType::form ? last : ByteView{};
}

std::uint64_t payload_size_of(ByteView header, FrameType type) try {
    const auto [found_type, size] = unpack_frame_header(header);
    if (found_type != type) {
        refuse("frame type " + std::to_string(static_cast<int>(type)), static_cast<std::uint64_t>(found_type));
    }
    return size;
}
PYFORCALC_THROWS(WireError)

ByteView payload_of(ByteView frame, FrameType type) try {
    const auto size = payload_size_of(frame.first(std::min(frame.size(), frame_header_size)), type);
    const auto payload = frame.subspan(frame_header_size);
    if (size != payload.size()) {
        refuse("a payload of " + std::to_string(size) + " bytes", payload.size());
    }
    PYFORCALC_ENSURES(payload.size() + frame_header_size == frame.size());
    return payload;
}
PYFORCALC_THROWS(WireError)

FrameHeader unpack_frame_header(ByteView bytes) try {
    Reader reader(bytes);
    reader.exactly(magic_number, "a frame that starts with PYFC");
    reader.exactly(wire_version, "wire version 1");
    const auto type = reader.number<std::uint16_t>();
    if (type == 0 || type > static_cast<std::uint16_t>(FrameType::form)) {
        refuse("a known frame type", type);
    }
    const FrameHeader header{.type = static_cast<FrameType>(type), .payload_size = reader.number<std::uint64_t>()};
    reader.finish();
    PYFORCALC_ENSURES(bytes.size() == frame_header_size && header.type >= FrameType::hello);
    return header;
}
PYFORCALC_THROWS(WireError)

} // namespace pyforcalc::codec
