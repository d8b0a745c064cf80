#pragma once

#include "environment/sandbox_plan.hpp"

#include <functional>

namespace pyforcalc::environment {

// Asking where Python lives costs as much as starting it, so the workbooks of an office share the last answer. It
// holds until the program, one of its module folders or a .pth file there changes.
class PlacesCache {
public:
    const PythonPlaces& find_or_ask(const std::filesystem::path& program, const std::function<PythonPlaces()>& ask);

private:
    using Stamps = std::vector<std::filesystem::file_time_type>;
    [[nodiscard]] Stamps stamps_now() const;

    std::filesystem::path program_;
    PythonPlaces places_;
    Stamps stamps_;
};

} // namespace pyforcalc::environment
