// Answers each line of JSON on standard input with the real codec. README.md has the protocol.

#include "codec/detectors.hpp"
#include "codec/frame.hpp"
#include "tests/differential/values.hpp"

#include <iostream>

#ifndef PYFORCALC_CONTRACTS
#error "the driver is for checking, so it needs contracts"
#endif

namespace pyforcalc::codec::differential {
namespace {

// A writer borrows large arrays, so it is joined while the values still live.
template <typename Pack, typename... Values>
Bytes packed(Pack pack, const Values&... values) {
    if constexpr (std::is_invocable_v<Pack, Writer&, Values...>) {
        Writer writer;
        pack(writer, values...);
        return writer.joined();
    } else {
        return pack(values...).joined();
    }
}

Bytes encode_message(const std::string& form, const Json& value, WirePolicy policy) {
    if (form == "configure") {
        return packed(pack_configure, Configuration{value.at("cells_out"), value.at("picture_bytes"),
                                                    value.at("output_bytes"), policy});
    }
    if (form == "release") {
        std::vector<HandleId> ids;
        std::ranges::transform(value, std::back_inserter(ids), handle_from);
        return packed(pack_release, ids);
    }
    const std::uint32_t id = value.at("id");
    if (form == "scripts") {
        return packed(pack_scripts, id, Scripts{text_from(value.at("script")), value.at("is_shared")});
    }
    if (form == "service") {
        return packed(pack_service, id, ServiceRequest{text_from(value.at("name")), text_from(value.at("request"))});
    }
    if (form == "hold") {
        return packed(pack_hold, id, handle_from(value.at("handle")),
                      HeldRange{range_from(value.at("range")), value.at("null_date")}, policy);
    }
    if (form == "call" || form == "keep") {
        const Call call{text_from(value.at("code")), arguments_from(value.at("arguments")), value.at("null_date"),
                        form == "keep"};
        return packed(pack_call, id, call, policy, call.keeps_result ? handle_from(value.at("handle")) : HandleId{});
    }
    throw std::invalid_argument("can't encode a " + form);
}

Bytes encode(const std::string& form, const Json& value, WirePolicy policy) {
    if (form == "grid") {
        return packed(pack_grid, grid_from(value), policy);
    }
    if (form == "calc_range") {
        return packed(pack_calc_range, range_from(value), policy);
    }
    if (form == "multi_data") {
        return packed(pack_multi_data, arguments_from(value), policy);
    }
    if (form == "dataframe") {
        return packed(pack_dataframe, DataFrame{grid_from(value.at("labels")), grid_from(value.at("body"))}, policy);
    }
    if (form == "image") {
        return packed(pack_image, Image{value.at("format"), value.at("width"), value.at("height"),
                                        bytes_from(value.at("content"))});
    }
    return form == "handle" ? packed(pack_handle, handle_from(value)) : encode_message(form, value, policy);
}

Json decode(const std::string& form, ByteView bytes) {
    const auto whole = [&](auto unpack) {
        Reader reader(bytes);
        const auto value = unpack(reader);
        reader.finish();
        return described(value);
    };
    if (form == "grid") {
        return whole(unpack_grid);
    }
    if (form == "calc_range") {
        return whole(unpack_calc_range);
    }
    if (form == "multi_data") {
        return whole(unpack_multi_data);
    }
    if (form == "dataframe") {
        return whole(unpack_dataframe);
    }
    if (form == "image") {
        return whole(unpack_image);
    }
    if (form == "handle") {
        return whole(unpack_handle);
    }
    if (form == "header") {
        const auto header = unpack_frame_header(bytes);
        return {{"type", header.type}, {"size", header.payload_size}};
    }
    if (form == "hello") {
        return {{"version", in_hex("utf8", unpack_hello(payload_of(bytes, FrameType::hello)))}};
    }
    if (form == "reply") {
        const auto reply = unpack_reply(payload_of(bytes, FrameType::reply));
        return {{"id", reply.call_id}, {"output", in_hex("utf8", reply.output)}, {"result", described(reply.result)}};
    }
    throw std::invalid_argument("can't decode a " + form);
}

Json detect(ByteView bytes) {
    return {{"nested_grid", is_nested_grid(bytes)},
            {"split_grid", is_split_grid(bytes)},
            {"calc_range", is_calc_range(bytes)},
            {"multi_data", is_multi_data(bytes)},
            {"dataframe", is_dataframe(bytes)},
            {"image", is_image(bytes)},
            {"handle", is_handle(bytes)}};
}

Json answer(const Json& request) {
    const std::string operation = request.at("op");
    const auto& input = request.at("input");
    const auto policy = [&] { return WirePolicy{.mode = request.at("mode"), .threshold = request.at("threshold")}; };
    if (operation == "encode") {
        return in_hex("bytes", encode(request.at("form"), input, policy()));
    }
    if (operation == "decode" || operation == "detect") {
        const auto content = bytes_from(input);
        const auto bytes = std::as_bytes(std::span(content));
        return operation == "decode" ? decode(request.at("form"), bytes) : detect(bytes);
    }
    if (operation == "cell_count") {
        const auto count = cell_count(input.at(0), input.at(1));
        return count ? Json(*count) : Json();
    }
    if (operation == "choose_encoding") {
        const auto choice = choose_encoding(input, policy());
        return {{"binary", choice.binary}, {"reason", choice.reason}};
    }
    if (operation == "is_whole") {
        return is_whole(std::bit_cast<double>(input.get<std::uint64_t>()));
    }
    throw std::invalid_argument("no such op: " + operation);
}

Json respond(const std::string& line) {
    try {
        return {{"ok", answer(Json::parse(line))}};
    } catch (const WireError& error) {
        return {{"refused", error.what()}};
    } catch (const std::exception& error) {
        return {{"fault", error.what()}};
    }
}

} // namespace
} // namespace pyforcalc::codec::differential

int main() { // NOLINT(bugprone-exception-escape): the tests report a driver that died
    std::ios::sync_with_stdio(false);
    for (std::string line; std::getline(std::cin, line);) {
        std::cout << pyforcalc::codec::differential::respond(line) << '\n' << std::flush;
    }
}
