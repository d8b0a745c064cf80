#pragma once

#include "engine/host.hpp"

#include <chrono>

namespace pyforcalc::engine::fake {

// The result of one of the functions that scenarios.txt describes. `run` numbers the run, from 1.
codec::Result result_of(const codec::Call& call, int run);

// Runs those functions on a clock of its own. Code that starts with "slow;" takes two seconds. With
// "slow;par;" it is parallel, and the pool runs any number of such calls at once.
class Python : public Runner {
public:
    std::optional<kernel::Outcome> run_until(platform::Deadline pause, const codec::Call& call,
                                             const kernel::Meanwhile& meanwhile) override;
    std::optional<kernel::Outcome> resume_until(platform::Deadline pause, const codec::Call& call) override;
    kernel::Outcome ask(const codec::ServiceRequest& /*request*/) override {
        return kernel::Outcome::of_failure("The fake has no services");
    }
    [[nodiscard]] const kernel::ScriptFunction* function_named(std::u16string_view /*name*/) const override {
        return nullptr;
    }
    [[nodiscard]] bool is_parallel(const codec::Call& call) const override {
        return call.code.starts_with(u"slow;par;");
    }
    std::shared_ptr<kernel::PooledCall> start_in_pool(std::shared_ptr<const codec::Call> call) override;
    bool await_pool(platform::Deadline pause) override;
    void cancelling(const std::function<void()>& work) override;
    void end_round() override {}
    [[nodiscard]] std::u16string initialization_script() const override { return {}; }
    [[nodiscard]] bool is_stale_handle(std::u16string_view /*text*/) const override { return false; }
    bool take_handle_news() override { return false; }
    void keep_only(const std::set<std::u16string>& /*texts*/) override {}

    platform::Deadline now{};
    int runs = 0;
    int interrupted = 0;
    bool pool_lacks_memory = false;

private:
    std::multimap<platform::Deadline, std::shared_ptr<kernel::PooledCall>> pool_; // by when each ends
    platform::Clock::duration time_left_{};
    bool is_cancelled_ = false;
};

} // namespace pyforcalc::engine::fake
