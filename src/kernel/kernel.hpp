#pragma once

#include "codec/messages.hpp"
#include "kernel/settings.hpp"

#include <filesystem>
#include <memory>

namespace pyforcalc::kernel {

class Worker;

struct Outcome {
    codec::Result result;
    std::string output{}; // what the code printed

    static Outcome of_failure(std::string message) { return {.result = codec::Failure{.message = std::move(message)}}; }
};

// One workbook's Python. The worker starts with the first call, and again after it is lost. One caller at a time.
class Kernel {
public:
    // `package` is the folder of the unpacked extension.
    explicit Kernel(std::filesystem::path package);
    Kernel(const Kernel&) = delete;
    Kernel& operator=(const Kernel&) = delete;
    Kernel(Kernel&&) = delete;
    Kernel& operator=(Kernel&&) = delete;
    ~Kernel();

    // Every fault of the code, the worker or the settings comes back as a codec::Failure.
    Outcome run(const codec::Call& call, const Settings& settings);
    void stop();

private:
    void apply(const Settings& settings);
    Worker& ready_worker();

    std::filesystem::path package_;
    std::optional<Settings> settings_;
    Limits limits_;
    std::unique_ptr<Worker> worker_;
};

} // namespace pyforcalc::kernel
