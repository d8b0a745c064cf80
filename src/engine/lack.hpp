#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pyforcalc::engine {

// The failure of a call that needs the variables or the object of a cell that only has its saved result.
inline constexpr const char* depends_on_saved_result = "It depends on a cell that shows its saved result";

// Why code failed, where the cure lies outside the workbook.
struct Lack {
    enum class Kind : std::uint8_t { sandbox, python, package, of_another_cell };

    Kind kind;
    std::string package{};

    // From a failure's message. Code can forge one, so nothing of it is passed on but a module's name.
    static std::optional<Lack> of(std::string_view message);
    auto operator<=>(const Lack&) const = default;
};

} // namespace pyforcalc::engine
