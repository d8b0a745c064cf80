#pragma once

#include <utility>

namespace pyforcalc::engine {

// Gives a variable another value until the scope ends.
template <typename Value>
class Override {
public:
    Override(Value& variable, Value value) : variable_(variable), before_(std::exchange(variable, std::move(value))) {}
    Override(const Override&) = delete;
    Override& operator=(const Override&) = delete;
    Override(Override&&) = delete;
    Override& operator=(Override&&) = delete;
    ~Override() { variable_ = std::move(before_); }

private:
    Value& variable_;
    Value before_;
};

} // namespace pyforcalc::engine
