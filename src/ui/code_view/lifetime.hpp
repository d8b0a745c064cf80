#pragma once

#include <memory>

namespace pyforcalc::ui::code_view {

// The office keeps listeners and posted calls for longer than a window is open.
class Lifetime {
public:
    // A function that does nothing once this has ended or is destroyed.
    template <typename React>
    [[nodiscard]] auto guard(React react) const {
        return [alive = std::weak_ptr(token_), react = std::move(react)](const auto&... arguments) {
            if (!alive.expired()) {
                react(arguments...);
            }
        };
    }

    void end() { token_.reset(); }

private:
    std::shared_ptr<bool> token_ = std::make_shared<bool>();
};

} // namespace pyforcalc::ui::code_view
