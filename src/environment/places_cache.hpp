#pragma once

#include "environment/sandbox_plan.hpp"

#include <functional>

namespace pyforcalc::environment {

// Asking where Python lives costs as much as starting it, so the last answer is kept. It holds until the program, its
// variables, one of its module folders or a .pth file there changes. Each thread needs a copy of its own.
class PlacesCache {
public:
    PlacesCache() = default;
    // The answer then outlasts the office, for as long as the extension stays in the folder `package`.
    PlacesCache(const std::filesystem::path& user_profile, std::filesystem::path package);

    const PythonPlaces& find_or_ask(const std::filesystem::path& program, const std::function<PythonPlaces()>& ask);
    void forget();

private:
    [[nodiscard]] std::string signature_for(const std::filesystem::path& program) const;
    void load();
    void save() const;

    std::filesystem::path file_;
    std::filesystem::path package_;
    PythonPlaces places_;
    std::string signature_; // empty unless the answer may be used again
};

} // namespace pyforcalc::environment
