#include "kernel/result_limits.hpp"

#include "codec/egress.hpp"
#include "codec/svg_check.hpp"

#include <algorithm>

namespace pyforcalc::kernel {
namespace {

constexpr std::uint64_t largest_frame = 2048 * megabyte;

// The worker's limits.py and pictures.py have the same two rules.
std::uint64_t most_characters(std::uint64_t cells_out) {
    return std::max<std::uint64_t>(32 * std::min(cells_out, largest_frame), 16'000'000);
}

std::uint64_t most_pixels(std::uint64_t picture_bytes) {
    return std::max<std::uint64_t>(2 * picture_bytes, 50'000'000);
}

// A string travels once, but Calc gets a copy for each cell.
std::uint64_t characters_in(const codec::Grid& grid) {
    std::uint64_t count = 0;
    for (const auto number : grid.parts().text_strings) {
        count += grid.parts().string(number).size();
    }
    return count;
}

std::uint64_t characters_in(const codec::Result& result) {
    if (const auto* frame = std::get_if<codec::DataFrame>(&result)) {
        return characters_in(frame->labels) + characters_in(frame->body);
    }
    const auto* grid = std::get_if<codec::Grid>(&result);
    return grid != nullptr ? characters_in(*grid) : 0;
}

// A few kilobytes of PNG can unpack to gigabytes.
std::uint64_t pixels_in(std::string_view png) {
    if (png.size() < 24 || png.substr(12, 4) != "IHDR") {
        throw Refusal("The picture is refused: the PNG has no header");
    }
    const auto number_at = [&](std::size_t offset) {
        std::uint64_t number = 0;
        for (const char byte : png.substr(offset, 4)) {
            number = number << 8U | static_cast<unsigned char>(byte);
        }
        return number;
    };
    return number_at(16) * number_at(20);
}

void check_picture(const codec::Image& image, const Limits& limits) {
    if (image.bytes.size() > limits.picture_bytes) {
        throw Refusal("The picture is over the limit of " + std::to_string(limits.picture_bytes / megabyte) +
                      " MB (setting PictureMegabytes)");
    }
    if (image.format == codec::ImageFormat::svg) {
        if (const auto fault = codec::svg_fault(image.bytes)) {
            throw Refusal("The SVG picture is refused: " + *fault);
        }
    } else if (const auto most = most_pixels(limits.picture_bytes); pixels_in(image.bytes) > most) {
        throw Refusal("The picture is over the limit of " + std::to_string(most) +
                      " pixels (it grows with the setting PictureMegabytes)");
    }
}

} // namespace

std::uint64_t largest_reply(const codec::Configuration& configuration) {
    const auto bounded = [](std::uint64_t count) { return std::min(count, largest_frame); };
    constexpr std::uint64_t most_for_a_cell = 32;
    const auto cells = most_for_a_cell * bounded(configuration.cells_out);
    const auto grid = cells + 2 * most_characters(configuration.cells_out);
    // A byte that is no UTF-8 comes as three.
    return bounded(std::max(grid, bounded(configuration.picture_bytes)) + 3 * bounded(configuration.output_bytes) +
                   megabyte);
}

void check_result(const codec::Result& result, const Limits& limits) {
    if (const auto cells = codec::shown_shape(result).cells(); cells > std::max<std::uint64_t>(limits.cells_out, 1)) {
        throw Refusal("The result holds " + std::to_string(cells) + " cells, over the limit of " +
                      std::to_string(limits.cells_out) + " cells out (setting CellsOut)");
    }
    if (const auto count = characters_in(result), most = most_characters(limits.cells_out); count > most) {
        throw Refusal("The result holds " + std::to_string(count) + " characters, over the limit of " +
                      std::to_string(most) + " (it grows with the setting CellsOut)");
    }
    if (const auto* image = std::get_if<codec::Image>(&result)) {
        check_picture(*image, limits);
    }
}

void cut_to_limit(std::string& text, const Limits& limits) {
    // Leaves room for the worker's own note that it cut the text.
    if (const auto longest = limits.output_bytes + 32 * kilobyte; text.size() > longest) {
        text.resize(longest);
        text += "\n[cut at the output limit (setting OutputKilobytes)]";
        text.shrink_to_fit();
    }
}

} // namespace pyforcalc::kernel
