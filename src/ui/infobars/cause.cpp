#include "ui/infobars/cause.hpp"

#include <algorithm>
#include <initializer_list>

namespace pyforcalc::ui {
namespace {

std::string module_after(std::string_view message, std::string_view lead) {
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";
    constexpr std::size_t longest_name = 40;
    const auto start = message.find(lead);
    const auto rest = start == std::string_view::npos ? "" : message.substr(start + lead.size(), longest_name);
    return std::string(rest.substr(0, rest.find_first_not_of(letters)));
}

} // namespace

std::optional<Cause> Cause::of(std::string_view message) {
    const auto says = [&](std::initializer_list<std::string_view> phrases) {
        return std::ranges::any_of(phrases, [&](auto phrase) { return message.find(phrase) != std::string::npos; });
    };
    if (says({"The sandbox blocks ", "can't be sandboxed"})) {
        return Cause{.kind = Kind::sandbox};
    }
    if (says({" or later was found", "Set it to a Python program", ") did not start"})) {
        return Cause{.kind = Kind::python};
    }
    for (const auto* lead : {"No module named '", "Missing optional dependency '"}) {
        if (auto name = module_after(message, lead); !name.empty()) {
            return Cause{.kind = Kind::package, .package = std::move(name)};
        }
    }
    return std::nullopt;
}

} // namespace pyforcalc::ui
