#include "kernel/handle_text.hpp"

#include <random>

namespace pyforcalc::kernel {
namespace {

// The four invisible operators, U+2061 to U+2064, carry two bits each. Unlike joiners, direction marks and variation
// selectors they change no neighbour, and unlike zero-width spaces they allow no line break.
constexpr char16_t first_token_digit = 0x2061;
constexpr std::size_t token_length = 64;
constexpr std::size_t longest_label = 120;

bool is_high_surrogate(char16_t unit) {
    return (unit & 0xFC00) == 0xD800;
}

bool is_low_surrogate(char16_t unit) {
    return (unit & 0xFC00) == 0xDC00;
}

bool can_be_saved(std::u16string_view text, std::size_t index) {
    const char16_t unit = text[index];
    if (is_high_surrogate(unit)) {
        return index + 1 < text.size() && is_low_surrogate(text[index + 1]);
    }
    if (is_low_surrogate(unit)) {
        return index > 0 && is_high_surrogate(text[index - 1]);
    }
    return unit >= u' ' && unit < 0xFFFE;
}

} // namespace

codec::HandleId random_handle_id() {
    // Asking the system each time would take longer than a small call.
    thread_local auto source = [] {
        std::random_device system;
        std::seed_seq seed{system(), system(), system(), system(), system(), system()};
        return std::mt19937_64(seed);
    }();
    return {.high = source(), .low = source()};
}

std::u16string handle_text(std::u16string_view label, codec::HandleId id) {
    label = label.substr(0, longest_label);
    std::u16string text;
    for (std::size_t index = 0; index < label.size(); ++index) {
        text += can_be_saved(label, index) ? label[index] : u'?';
    }
    for (const auto half : {id.high, id.low}) {
        for (int shift = 62; shift >= 0; shift -= 2) {
            text += static_cast<char16_t>(first_token_digit + ((half >> shift) & 3));
        }
    }
    return text;
}

std::optional<codec::HandleId> handle_id_in(std::u16string_view text) {
    if (text.size() < token_length) {
        return std::nullopt;
    }
    codec::HandleId id;
    for (const char16_t unit : text.substr(text.size() - token_length)) {
        const auto digit = static_cast<std::uint64_t>(unit - first_token_digit);
        if (digit > 3) {
            return std::nullopt;
        }
        id = {.high = id.high << 2 | id.low >> 62, .low = id.low << 2 | digit};
    }
    return id;
}

std::u16string_view handle_label_in(std::u16string_view text) {
    return text.substr(0, text.size() - token_length);
}

} // namespace pyforcalc::kernel
