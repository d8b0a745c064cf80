#include "office/pictures/label.hpp"

#include "formula/literals.hpp"
#include "office/strings.hpp"

#include <array>
#include <charconv>

#include <xxhash.h>

namespace pyforcalc::calc {
namespace {

constexpr std::string_view label_start = "Python picture (";
// Keeps sums of a label's numbers in range.
constexpr std::int32_t largest_label_number = (1 << 28) - 1;

template <typename Label>
auto numbers_of(Label& label) {
    return std::array{&label.owner.row, &label.owner.column, &label.anchor.row, &label.anchor.column, &label.code,
                      &label.rank,      &label.siblings,     &label.width,      &label.height};
}

} // namespace

std::optional<PictureLabel> PictureLabel::read(const OUString& name, std::int32_t sheet) {
    const auto text = to_utf8(name);
    if (!text.starts_with(label_start)) {
        return std::nullopt;
    }
    PictureLabel label{.owner = {.sheet = sheet}, .anchor = {.sheet = sheet}};
    auto rest = std::string_view(text).substr(label_start.size());
    for (auto* number : numbers_of(label)) {
        const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), *number);
        rest.remove_prefix(end - rest.data());
        if (error != std::errc() || *number < 0 || *number > largest_label_number ||
            !rest.starts_with(number == &label.height ? ')' : ' ')) {
            return std::nullopt;
        }
        rest.remove_prefix(1);
    }
    label.is_copy = !rest.empty();
    return rest.find_first_not_of(" 0123456789") == std::string_view::npos ? std::optional(label) : std::nullopt;
}

OUString PictureLabel::name() const {
    std::string text(label_start);
    for (const auto* number : numbers_of(*this)) {
        text += std::to_string(*number) + ' ';
    }
    text.back() = ')';
    return from_utf8(text);
}

std::int32_t code_digest(std::u16string_view formula) {
    const auto strings = to_utf8(from_utf16(strings_in(formula)));
    return static_cast<std::int32_t>(XXH32(strings.data(), strings.size(), 0) & largest_label_number);
}

} // namespace pyforcalc::calc
