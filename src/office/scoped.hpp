#pragma once

#include "engine/override.hpp"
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

using engine::Override;

} // namespace pyforcalc::calc
