#pragma once

#include <chrono>
#include <ctime>

namespace pyforcalc::kernel {

// Calc doesn't tell an add-in where a recalculation ends, but within one the office never rests between calls.
class Pause {
public:
    void begin() {
        began_ = std::chrono::steady_clock::now();
        work_before_ = std::clock();
    }

    // Time that went into Calc's own work, such as gathering a large argument, is no rest.
    [[nodiscard]] bool was_a_rest() const {
        const std::chrono::duration<double> work(static_cast<double>(std::clock() - work_before_) / CLOCKS_PER_SEC);
        return std::chrono::steady_clock::now() - began_ - work >= std::chrono::milliseconds(500);
    }

private:
    std::chrono::steady_clock::time_point began_;
    std::clock_t work_before_ = 0;
};

} // namespace pyforcalc::kernel
