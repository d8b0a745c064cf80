#include "codec/envelopes.hpp"

#include "codec/preconditions.hpp"
#include "codec/tag.hpp"
#include "contract/contract.hpp"

namespace pyforcalc::codec {
namespace {

constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";
constexpr std::uint32_t longest_image_side = 10'000'000;

Grid unpack_2d_grid(Reader& reader) {
    auto grid = unpack_grid(reader);
    if (grid.shape().is_vector) {
        refuse("2 dimensions", 1);
    }
    return grid;
}

bool is_image_side(std::uint32_t length) {
    return length > 0 && length <= longest_image_side;
}

bool has_image_content(const Image& image) {
    return image.format == ImageFormat::png ? image.bytes.starts_with(png_signature) : !image.bytes.empty();
}

} // namespace

void pack_calc_range(Writer& writer, const CalcRange& range, WirePolicy policy) try {
    PYFORCALC_REQUIRES(writer.size() % 8 == 0);
    PYFORCALC_REQUIRES(!range.grid.shape().is_vector);
    pack_tag(writer, Tag::calc_range);
    writer.number<std::uint32_t>(0);
    writer.counted(range.address);
    pack_grid(writer, range.grid, policy);
    PYFORCALC_ENSURES(writer.size() % 8 == 0);
}
PYFORCALC_THROWS()

CalcRange unpack_calc_range(Reader& reader) try {
    unpack_tag(reader, Tag::calc_range, "the tag of a calc_range");
    reader.zero();
    CalcRange range;
    range.address = reader.counted<std::u16string>();
    range.grid = unpack_2d_grid(reader);
    PYFORCALC_ENSURES(!range.grid.shape().is_vector);
    return range;
}
PYFORCALC_THROWS(WireError)

void pack_handle(Writer& writer, HandleId id) try {
    PYFORCALC_REQUIRES(writer.size() % 8 == 0);
    pack_tag(writer, Tag::handle);
    writer.number<std::uint32_t>(0);
    writer.number(id.high);
    writer.number(id.low);
    PYFORCALC_ENSURES(writer.size() % 8 == 0);
}
PYFORCALC_THROWS()

HandleId unpack_handle(Reader& reader) try {
    unpack_tag(reader, Tag::handle, "the tag of a handle");
    reader.zero();
    const auto high = reader.number<std::uint64_t>();
    return {.high = high, .low = reader.number<std::uint64_t>()};
}
PYFORCALC_THROWS(WireError)

void pack_multi_data(Writer& writer, const MultiData& arguments, WirePolicy policy) try {
    PYFORCALC_REQUIRES(writer.size() % 8 == 0 && are_2d(arguments));
    PYFORCALC_REQUIRES(arguments.size() <= UINT32_MAX);
    pack_tag(writer, Tag::multi_data);
    writer.number(static_cast<std::uint32_t>(arguments.size()));
    for (const auto& argument : arguments) {
        if (const auto* range = std::get_if<CalcRange>(&argument)) {
            pack_calc_range(writer, *range, policy);
        } else {
            pack_handle(writer, std::get<HandleId>(argument));
        }
    }
    PYFORCALC_ENSURES(writer.size() % 8 == 0);
}
PYFORCALC_THROWS()

MultiData unpack_multi_data(Reader& reader) try {
    unpack_tag(reader, Tag::multi_data, "the tag of a multi_data");
    const auto argument_count = reader.number<std::uint32_t>();
    MultiData arguments;
    while (arguments.size() < argument_count) {
        if (peek_tag(reader) == Tag::handle) {
            arguments.emplace_back(unpack_handle(reader));
        } else {
            arguments.emplace_back(unpack_calc_range(reader));
        }
    }
    PYFORCALC_ENSURES(arguments.size() == argument_count);
    return arguments;
}
PYFORCALC_THROWS(WireError)

void pack_dataframe(Writer& writer, const DataFrame& frame, WirePolicy policy) try {
    PYFORCALC_REQUIRES(writer.size() % 8 == 0);
    PYFORCALC_REQUIRES(!frame.body.shape().is_vector);
    PYFORCALC_REQUIRES(frame.labels.shape() == Shape{.rows = 1, .columns = frame.body.shape().columns});
    pack_tag(writer, Tag::dataframe);
    writer.number<std::uint32_t>(0);
    pack_grid(writer, frame.labels, policy);
    pack_grid(writer, frame.body, policy);
    PYFORCALC_ENSURES(writer.size() % 8 == 0);
}
PYFORCALC_THROWS()

DataFrame unpack_dataframe(Reader& reader) try {
    unpack_tag(reader, Tag::dataframe, "the tag of a dataframe");
    reader.zero();
    DataFrame frame;
    frame.labels = unpack_2d_grid(reader);
    frame.body = unpack_2d_grid(reader);
    if (frame.labels.shape().rows != 1) {
        refuse("one row of labels", frame.labels.shape().rows);
    }
    if (frame.labels.shape().columns != frame.body.shape().columns) {
        refuse("a label for each of " + std::to_string(frame.body.shape().columns) + " columns",
               frame.labels.shape().columns);
    }
    PYFORCALC_ENSURES(frame.labels.shape().cells() == frame.body.shape().columns);
    return frame;
}
PYFORCALC_THROWS(WireError)

void pack_image(Writer& writer, const Image& image) try {
    PYFORCALC_REQUIRES(image.format == ImageFormat::png || image.format == ImageFormat::svg);
    PYFORCALC_REQUIRES(is_image_side(image.width) && is_image_side(image.height) && has_image_content(image));
    pack_tag(writer, Tag::image);
    writer.number(static_cast<std::uint32_t>(image.format));
    writer.number(image.width);
    writer.number(image.height);
    writer.counted(image.bytes);
    PYFORCALC_ENSURES(writer.size() > image.bytes.size());
}
PYFORCALC_THROWS()

Image unpack_image(Reader& reader) try {
    unpack_tag(reader, Tag::image, "the tag of an image");
    const auto format = reader.number<std::uint32_t>();
    if (format != static_cast<std::uint32_t>(ImageFormat::png) &&
        format != static_cast<std::uint32_t>(ImageFormat::svg)) {
        refuse("image format 1 or 2", format);
    }
    Image image;
    image.format = static_cast<ImageFormat>(format);
    image.width = reader.number<std::uint32_t>();
    image.height = reader.number<std::uint32_t>();
    for (const auto side : {image.width, image.height}) {
        if (!is_image_side(side)) {
            refuse("an image side of 1 to 10000000", side);
        }
    }
    image.bytes = reader.counted<std::string>();
    if (!has_image_content(image)) {
        throw WireError("expected an image of the format named, found " + std::to_string(image.bytes.size()) +
                        " other bytes");
    }
    PYFORCALC_ENSURES(!image.bytes.empty() && image.width > 0 && image.height > 0);
    return image;
}
PYFORCALC_THROWS(WireError)

} // namespace pyforcalc::codec
