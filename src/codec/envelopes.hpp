#pragma once

// The envelopes around grids. Unpacking throws WireError.

#include "codec/grid_wire.hpp"

#include <compare>
#include <string>
#include <variant>
#include <vector>

namespace pyforcalc::codec {

struct CalcRange {
    std::u16string address; // empty if unknown
    Grid grid;

    bool operator==(const CalcRange&) const = default;
};

// Names a range or an object that the worker holds.
struct HandleId {
    std::uint64_t high = 0;
    std::uint64_t low = 0;

    auto operator<=>(const HandleId&) const = default;
};

using Argument = std::variant<CalcRange, HandleId>;
using MultiData = std::vector<Argument>;

struct DataFrame {
    Grid labels;
    Grid body;

    bool operator==(const DataFrame&) const = default;
};

enum class ImageFormat : std::uint8_t { png = 1, svg };

struct Image {
    ImageFormat format = ImageFormat::png;
    std::uint32_t width = 0; // in 1/100 mm
    std::uint32_t height = 0;
    std::string bytes;

    bool operator==(const Image&) const = default;
};

void pack_calc_range(Writer& writer, const CalcRange& range, WirePolicy policy);
void pack_handle(Writer& writer, HandleId id);
void pack_multi_data(Writer& writer, const MultiData& arguments, WirePolicy policy);
void pack_dataframe(Writer& writer, const DataFrame& frame, WirePolicy policy);
void pack_image(Writer& writer, const Image& image);

CalcRange unpack_calc_range(Reader& reader);
HandleId unpack_handle(Reader& reader);
MultiData unpack_multi_data(Reader& reader);
DataFrame unpack_dataframe(Reader& reader);
Image unpack_image(Reader& reader);

} // namespace pyforcalc::codec
