#include "codec/messages.hpp"

#include "codec/frame.hpp"
#include "codec/preconditions.hpp"
#include "codec/tag.hpp"
#include "contract/contract.hpp"

namespace pyforcalc::codec {
namespace {

constexpr std::uint32_t has_remarks = 2; // added to a reply's status

Result unpack_result(Reader& reader, std::uint32_t status) {
    if (status == 1) {
        auto message = reader.counted<std::string>();
        return Failure{.message = std::move(message), .traceback = reader.counted<std::string>()};
    }
    if (status != 0) {
        refuse("a known status", status);
    }
    switch (peek_tag(reader)) {
    case Tag::dataframe:
        return unpack_dataframe(reader);
    case Tag::image:
        return unpack_image(reader);
    default:
        return unpack_grid(reader);
    }
}

} // namespace

Writer pack_configure(const Configuration& configuration) try {
    PYFORCALC_REQUIRES(configuration.policy.mode <= BinaryMode::never);
    auto frame = begin_frame(FrameType::configure);
    frame.number(configuration.cells_out);
    frame.number(configuration.picture_bytes);
    frame.number(configuration.output_bytes);
    frame.number(configuration.policy.threshold);
    frame.number(static_cast<std::uint32_t>(configuration.policy.mode));
    frame.number<std::uint32_t>(0);
    end_frame(frame);
    return frame;
}
PYFORCALC_THROWS()

Writer pack_release(std::span<const HandleId> ids) try {
    auto frame = begin_frame(FrameType::release);
    for (const auto id : ids) {
        pack_handle(frame, id);
    }
    end_frame(frame);
    PYFORCALC_ENSURES(frame.size() == frame_header_size + 24 * ids.size());
    return frame;
}
PYFORCALC_THROWS()

Writer pack_call(std::uint32_t call_id, const Call& call, WirePolicy policy, HandleId result_id) try {
    PYFORCALC_REQUIRES(are_2d(call.arguments));
    const auto type = call.keeps_result ? FrameType::keep : FrameType::call;
    auto frame = begin_frame(call.form.empty() ? type : FrameType::form);
    frame.number(call_id);
    frame.number(call.null_date);
    frame.counted(call.code);
    pack_multi_data(frame, call.arguments, policy);
    if (!call.form.empty()) {
        frame.counted(call.form);
    }
    if (call.keeps_result || !call.form.empty()) {
        pack_handle(frame, result_id);
    }
    end_frame(frame);
    PYFORCALC_ENSURES(frame.size() > frame_header_size + 2 * call.code.size());
    return frame;
}
PYFORCALC_THROWS()

Writer pack_hold(std::uint32_t call_id, HandleId id, const HeldRange& held, WirePolicy policy) try {
    PYFORCALC_REQUIRES(!held.range.grid.shape().is_vector);
    auto frame = begin_frame(FrameType::hold);
    frame.number(call_id);
    frame.number(held.null_date);
    pack_calc_range(frame, held.range, policy);
    pack_handle(frame, id);
    end_frame(frame);
    PYFORCALC_ENSURES(frame.size() > frame_header_size + 2 * held.range.address.size());
    return frame;
}
PYFORCALC_THROWS()

Writer pack_scripts(std::uint32_t call_id, const Scripts& scripts) try {
    auto frame = begin_frame(FrameType::scripts);
    frame.number(call_id);
    frame.number<std::uint32_t>(scripts.shared_namespace ? 1 : 0);
    frame.counted(scripts.initialization);
    if (!scripts.options.empty()) {
        frame.counted(scripts.options);
    }
    end_frame(frame);
    PYFORCALC_ENSURES(frame.size() > frame_header_size + 2 * scripts.initialization.size());
    return frame;
}
PYFORCALC_THROWS()

Writer pack_service(std::uint32_t call_id, const ServiceRequest& request) try {
    auto frame = begin_frame(FrameType::service);
    frame.number(call_id);
    frame.number<std::uint32_t>(0);
    frame.counted(request.service);
    frame.counted(request.text);
    end_frame(frame);
    PYFORCALC_ENSURES(frame.size() > frame_header_size + 2 * (request.service.size() + request.text.size()));
    return frame;
}
PYFORCALC_THROWS()

std::string unpack_hello(ByteView payload) try {
    Reader reader(payload);
    auto version = reader.counted<std::string>();
    reader.finish();
    PYFORCALC_ENSURES(version.size() < payload.size());
    return version;
}
PYFORCALC_THROWS(WireError)

Reply unpack_reply(ByteView payload) try {
    Reader reader(payload);
    Reply reply;
    reply.call_id = reader.number<std::uint32_t>();
    const auto status = reader.number<std::uint32_t>();
    reply.output = reader.counted<std::string>();
    if ((status & has_remarks) != 0) {
        reply.remarks = reader.counted<std::string>();
    }
    reply.result = unpack_result(reader, status & ~has_remarks);
    reader.finish();
    PYFORCALC_ENSURES(std::holds_alternative<Failure>(reply.result) == ((status & 1U) != 0));
    return reply;
}
PYFORCALC_THROWS(WireError)

} // namespace pyforcalc::codec
