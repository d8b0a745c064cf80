#pragma once

#include "codec/egress.hpp"
#include "kernel/kernel.hpp"
#include "platform/system.hpp"

#include <gmock/gmock.h>

namespace pyforcalc::kernel {

inline std::string required_variable(const char* name) {
    const auto value = platform::environment_variable(name);
    if (!value) {
        throw std::runtime_error(std::string(name) + " is not set; `make test-cpp` sets it");
    }
    return *value;
}

// A kernel with a real worker.
class KernelTest : public testing::Test {
protected:
    KernelTest() { settings.interpreter = "/usr/bin/python3"; }

    Outcome run(std::u16string code, codec::MultiData arguments = {}) {
        return kernel.run({.code = std::move(code), .arguments = std::move(arguments)}, settings);
    }

    double number(std::u16string code) {
        const auto outcome = run(std::move(code));
        const auto cell = codec::first_shown(outcome.result);
        EXPECT_TRUE(cell.is_numeric()) << message_of(outcome);
        return cell.number;
    }

    std::string failure(std::u16string code) { return message_of(run(std::move(code))); }
    double worker_id() { return number(u"import os; os.getpid()"); }

    static std::string message_of(const Outcome& outcome) {
        const auto* found = std::get_if<codec::Failure>(&outcome.result);
        return found != nullptr ? found->message : "no failure";
    }

    Settings settings;
    Kernel kernel{required_variable("PYFORCALC_TEST_PACKAGE")};
};

} // namespace pyforcalc::kernel
