#pragma once

#include "office/uno.hpp"

#include <chrono>
#include <functional>
#include <memory>

namespace pyforcalc::calc {

// Calls a function on the main thread after a delay. UNO offers no timer.
class Alarm {
public:
    Alarm(const Reference<XComponentContext>& context, std::function<void()> ring);
    Alarm(const Alarm&) = delete;
    Alarm& operator=(const Alarm&) = delete;
    Alarm(Alarm&&) = delete;
    Alarm& operator=(Alarm&&) = delete;
    ~Alarm() { disable(); }

    // Does nothing while it is set already.
    void set(std::chrono::milliseconds delay);
    void disable();

private:
    struct State;
    std::shared_ptr<State> state_;
};

} // namespace pyforcalc::calc
