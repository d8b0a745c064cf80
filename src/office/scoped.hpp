#pragma once

#include "office/uno.hpp"

#include <functional>
#include <utility>

namespace pyforcalc::calc {

// Calls a function when the scope ends.
class AtExit {
public:
    explicit AtExit(std::function<void()> work) : work_(std::move(work)) {}
    AtExit(const AtExit&) = delete;
    AtExit& operator=(const AtExit&) = delete;
    AtExit(AtExit&&) = delete;
    AtExit& operator=(AtExit&&) = delete;
    ~AtExit() { contain(work_); }

private:
    std::function<void()> work_;
};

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

} // namespace pyforcalc::calc
