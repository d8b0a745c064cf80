#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pyforcalc::ui {

// Why code failed, where the cure lies outside the code.
struct Cause {
    enum class Kind : std::uint8_t { sandbox, python, package };

    Kind kind;
    std::string package{};

    // From a failure's message. Code can forge one, so nothing of it is passed on but a module's name.
    static std::optional<Cause> of(std::string_view message);
    auto operator<=>(const Cause&) const = default;
};

} // namespace pyforcalc::ui
