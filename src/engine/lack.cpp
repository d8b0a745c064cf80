#include "engine/lack.hpp"

#include <algorithm>
#include <initializer_list>

namespace pyforcalc::engine {
namespace {

std::string module_after(std::string_view message, std::string_view lead) {
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";
    constexpr std::size_t longest_name = 40;
    const auto start = message.find(lead);
    const auto rest = start == std::string_view::npos ? "" : message.substr(start + lead.size(), longest_name);
    return std::string(rest.substr(0, rest.find_first_not_of(letters)));
}

} // namespace

std::optional<Lack> Lack::of(std::string_view message) {
    const auto says = [&](std::initializer_list<std::string_view> phrases) {
        return std::ranges::any_of(phrases, [&](auto phrase) { return message.find(phrase) != std::string::npos; });
    };
    if (says({"The sandbox blocks ", "can't be sandboxed"})) {
        return Lack{.kind = Kind::sandbox};
    }
    if (says({" or later was found", "Set it to a Python program", ") did not start"})) {
        return Lack{.kind = Kind::python};
    }
    for (const auto* lead : {"No module named '", "Missing optional dependency '"}) {
        if (auto name = module_after(message, lead); !name.empty()) {
            return Lack{.kind = Kind::package, .package = std::move(name)};
        }
    }
    return says({depends_on_saved_result}) ? std::optional(Lack{.kind = Kind::of_another_cell}) : std::nullopt;
}

} // namespace pyforcalc::engine
