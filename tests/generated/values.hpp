#pragma once

// Makes and shows a value of any type. A class with private state needs an overload of `make` and of `show`.

#include "generated/harness.hpp"

#include <array>
#include <bit>
#include <charconv>
#include <span>
#include <tuple>
#include <variant>

namespace pyforcalc::generated {

// Brings this namespace's later overloads into reach of the templates.
template <typename Value>
struct As {};

template <typename Value>
Value any(Source& source) {
    return make(As<Value>{}, source);
}

template <typename Value>
std::string text_of(const Value& value) {
    return show(As<Value>{}, value);
}

// Numbers. Any bit pattern can come, but small values and those near a power of two come often.

template <std::integral Number>
Number make(As<Number>, Source& source) {
    if (std::is_same_v<Number, bool> || !source.one_in(2)) {
        return static_cast<Number>(source.below(std::is_same_v<Number, bool> ? 2 : 4));
    }
    if (source.one_in(2)) {
        const auto power = std::uint64_t{2} << source.below(8 * sizeof(Number));
        return static_cast<Number>(power - source.below(3));
    }
    return static_cast<Number>(source.bits(source.one_in(2) ? sizeof(Number) : 1));
}

inline double make(As<double>, Source& source) {
    if (!source.one_in(2)) {
        return static_cast<std::int8_t>(source.bits(1)) / (source.one_in(2) ? 4.0 : 1.0);
    }
    if (source.one_in(2)) {
        return std::bit_cast<double>(source.bits(8));
    }
    // Zeros, subnormals, the end of exact integers, the largest numbers, infinities and NaNs.
    constexpr std::array<std::uint64_t, 4> exponents{0, 1023 + 53, 2046, 2047};
    auto bits = source.bits(1) << 63U;
    bits |= exponents.at(source.below(exponents.size())) << 52U;
    return std::bit_cast<double>(bits | any<std::uint64_t>(source) % (std::uint64_t{1} << 52U));
}

template <std::integral Number>
std::string show(As<Number>, Number number) {
    return std::to_string(number);
}

inline std::string show(As<double>, double number) {
    std::array<char, 32> digits{};
    std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
    return text.ends_with("nan") ? "nan(" + std::to_string(std::bit_cast<std::uint64_t>(number)) + ")" : text;
}

// Enumerations: the named values below 32. Compilers print any other as a cast.

template <auto value>
constexpr bool is_named() {
    return std::string_view(__PRETTY_FUNCTION__).find("= (") == std::string_view::npos;
}

template <typename Enum>
    requires std::is_enum_v<Enum>
Enum make(As<Enum>, Source& source) {
    static const auto named = []<int... numbers>(std::integer_sequence<int, numbers...>) {
        std::vector<int> found;
        ((is_named<static_cast<Enum>(numbers)>() ? found.push_back(numbers) : void()), ...);
        return found;
    }(std::make_integer_sequence<int, 32>());
    return static_cast<Enum>(named[source.below(named.size())]);
}

template <typename Enum>
    requires std::is_enum_v<Enum>
std::string show(As<Enum>, Enum value) {
    return std::to_string(static_cast<int>(value));
}

// Text and containers.

template <typename Unit>
std::basic_string<Unit> make(As<std::basic_string<Unit>>, Source& source) {
    std::basic_string<Unit> text(source.below(6), 0);
    for (auto& unit : text) {
        unit = static_cast<Unit>(source.one_in(2) ? source.bits(sizeof unit) : 'a' + source.below(2));
    }
    // Long enough for a Writer to borrow it.
    return source.one_in(64) ? text.append(40'000, 'a') : text;
}

template <typename Unit>
std::basic_string_view<Unit> make(As<std::basic_string_view<Unit>>, Source& source) {
    return source.keep(any<std::basic_string<Unit>>(source));
}

template <typename Item>
std::vector<Item> make(As<std::vector<Item>>, Source& source) {
    std::vector<Item> items;
    for (auto left = source.below(4); left > 0; --left) {
        items.push_back(any<Item>(source));
    }
    return items;
}

template <typename Item>
std::span<const Item> make(As<std::span<const Item>>, Source& source) {
    return source.keep(any<std::vector<Item>>(source));
}

template <std::ranges::range Range>
std::string show(As<Range>, const Range& items) {
    std::string text;
    if constexpr (requires { literal(items); }) {
        text = literal(items);
    } else {
        for (const auto& item : items) {
            text += (text.empty() ? "" : " ") + text_of(item);
        }
        text = "[" + text + "]";
    }
    return text.size() > 1000 ? text.substr(0, 1000) + "... (" + std::to_string(items.size()) + " in all)" : text;
}

template <typename... Choices>
std::variant<Choices...> make(As<std::variant<Choices...>>, Source& source) {
    constexpr std::array makers{+[](Source& from) { return std::variant<Choices...>(any<Choices>(from)); }...};
    return makers.at(source.below(makers.size()))(source);
}

template <typename... Choices>
std::string show(As<std::variant<Choices...>>, const std::variant<Choices...>& value) {
    return std::visit([](const auto& choice) { return text_of(choice); }, value);
}

template <typename... Items>
std::string show(As<std::tuple<Items...>>, const std::tuple<Items...>& tuple) {
    std::string text;
    std::apply([&](const auto&... items) { ((text += (text.empty() ? "" : ", ") + text_of(items)), ...); }, tuple);
    return "(" + text + ")";
}

// Structs, field by field.

struct AnyField {
    template <typename Field>
    operator Field() const;
};

template <typename Struct>
auto fields_of(Struct& value) {
    using Field = AnyField;
    if constexpr (requires { Struct{Field(), Field(), Field(), Field(), Field()}; }) {
        auto& [first, second, third, fourth, fifth] = value;
        return std::tie(first, second, third, fourth, fifth);
    } else if constexpr (requires { Struct{Field(), Field(), Field(), Field()}; }) {
        auto& [first, second, third, fourth] = value;
        return std::tie(first, second, third, fourth);
    } else if constexpr (requires { Struct{Field(), Field(), Field()}; }) {
        auto& [first, second, third] = value;
        return std::tie(first, second, third);
    } else {
        auto& [first, second] = value;
        return std::tie(first, second);
    }
}

template <typename Struct>
    requires std::is_aggregate_v<Struct>
Struct make(As<Struct>, Source& source) {
    Struct value{};
    std::apply([&]<typename... Fields>(Fields&... fields) { ((fields = any<Fields>(source)), ...); }, fields_of(value));
    return value;
}

template <typename Struct>
    requires std::is_aggregate_v<Struct>
std::string show(As<Struct>, const Struct& value) {
    return text_of(fields_of(value));
}

} // namespace pyforcalc::generated
