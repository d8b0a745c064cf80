#pragma once

#include "codec/messages.hpp"
#include "kernel/breaker.hpp"
#include "kernel/handles.hpp"
#include "kernel/launch.hpp"
#include "kernel/remarks.hpp"
#include "kernel/settings.hpp"
#include "kernel/worker.hpp"

#include <filesystem>
#include <map>
#include <memory>

namespace pyforcalc::kernel {

struct Outcome {
    codec::Result result;
    std::string output{};                     // what the code printed
    Seconds duration{};                       // of the call itself, without starting Python
    std::shared_ptr<const Remarks> remarks{}; // null if there are none
    // Null unless the result is one that a file had saved, because the call has failed like this.
    std::shared_ptr<const codec::Failure> stands_in_for{};

    static Outcome of_failure(std::string message) { return {.result = codec::Failure{.message = std::move(message)}}; }
};

class Pool;
class Standby;
struct PooledCall;

// One workbook's Python. The worker starts with the first call, and again after it is lost. One caller at a time.
class Kernel {
public:
    // `package` is the folder of the unpacked extension.
    explicit Kernel(std::filesystem::path package,
                    std::shared_ptr<environment::PlacesCache> places = std::make_shared<environment::PlacesCache>());
    Kernel(const Kernel&) = delete;
    Kernel& operator=(const Kernel&) = delete;
    Kernel(Kernel&&) = delete;
    Kernel& operator=(Kernel&&) = delete;
    ~Kernel();

    // Every fault of the code, the worker or the settings comes back as a codec::Failure. For a call that keeps its
    // result, the outcome is one text cell: the handle.
    Outcome run(const codec::Call& call, const Settings& settings, const Meanwhile& meanwhile = {});
    // The same, but gives nothing if Python is still at work at `pause`. Any other call ends a paused one's worker.
    std::optional<Outcome> run_until(platform::Deadline pause, const codec::Call& call, const Settings& settings,
                                     const Meanwhile& meanwhile = {});
    // Goes on with the paused call, under the time limit that it began with; or anew, if its worker was replaced.
    std::optional<Outcome> resume_until(platform::Deadline pause, const codec::Call& call, const Settings& settings);
    // Asks a service, under the limits of a call and after the initialization script. It fails as a call does.
    Outcome ask(const codec::ServiceRequest& request, const Settings& settings);
    // Other scripts than before take a new worker.
    void use_scripts(codec::Scripts scripts);
    // So does other access. Until this is called, code is sandboxed.
    void use_access(Access access);

    // Unless it has a worker, one starts in the background and imports these. Throws Refusal.
    void warm_up(const Settings& settings, std::vector<std::u16string> libraries);
    // The next worker is this one, if it suits.
    void use_standby(std::unique_ptr<Standby> standby);

    // Those of the initialization script, once that has run.
    [[nodiscard]] const std::vector<ScriptFunction>& functions() const { return functions_; }
    // For a call of a parallel function, without handles. Null if there is no room for a pool.
    std::shared_ptr<PooledCall> start_in_pool(std::shared_ptr<const codec::Call> call);
    // Returns once the pool has no open call, or at `pause`.
    void await_pool(platform::Deadline pause);
    [[nodiscard]] bool is_cancelled() const { return is_cancelled_(); }

    // While this holds, running code is interrupted and no other is started.
    void cancel_when(IsCancelled is_cancelled) { is_cancelled_ = std::move(is_cancelled); }

    // False before the first call, and after one that lost the worker.
    [[nodiscard]] bool has_worker() const { return worker_ != nullptr; }

    [[nodiscard]] Handles& handles() { return handles_; }
    [[nodiscard]] const Handles& handles() const { return handles_; }
    // Frees what the worker holds for handles that were forgotten or set aside.
    void release_unwanted();

    // A calculation is over, so code that was held back by its faults gets a new try.
    void end_round();

    // Ends the worker, and forgets every handle and fault.
    void stop();

private:
    // What a call and a request to a service have in common.
    struct Job {
        std::u16string_view code; // by which its faults are remembered
        std::span<const codec::MultiData::value_type> arguments;
        std::function<codec::Reply()> send; // once the worker is prepared
    };

    [[nodiscard]] bool is_paused() const { return worker_ && worker_->has_open_request(); }
    std::optional<Outcome> advance(const codec::Call& call, const Settings& settings, const Meanwhile& meanwhile);
    std::optional<Outcome> advance(const Job& job, const Settings& settings);
    void start_afresh();
    void forget_faults();
    void apply(const Settings& settings);
    Outcome run_unless_broken(const Job& job);
    Outcome run_within_limits(const Job& job);
    void forgive_old_faults(platform::Deadline now);
    template <typename Request>
    codec::Reply ask_worker(Seconds timeout, Request request);
    Worker& ready_worker();
    std::unique_ptr<Worker> worker_from_standby();
    void fit_pool_to_free_memory();
    std::optional<codec::Failure> prepare(const Job& job, std::string& output);
    std::optional<codec::Failure> run_scripts(std::string& output);
    std::optional<codec::Failure> restore(const HeldPtr& held);
    codec::Reply run_prepared(const codec::Call& call, const Meanwhile& meanwhile);
    void note_what_is_held(const codec::Call& call, codec::Reply& reply);

    std::filesystem::path package_;
    std::shared_ptr<environment::PlacesCache> places_;
    std::optional<Settings> settings_;
    Limits limits_;
    std::unique_ptr<Worker> worker_;
    std::unique_ptr<Standby> standby_;
    std::unique_ptr<Pool> pool_;
    std::vector<ScriptFunction> functions_;
    Handles handles_;
    codec::Scripts scripts_;
    Access access_;
    IsCancelled is_cancelled_ = [] { return false; };
    Breaker breaker_;
    platform::Deadline pause_ = platform::Deadline::max();
    // These last from the start of a call to its end, through its pauses.
    platform::Deadline request_start_;
    std::string script_output_;
    codec::HandleId result_id_;
    std::shared_ptr<const Remarks> remarks_;
    platform::Deadline first_fault_;
    std::optional<Seconds> lost_in_call_; // set by a fault
    // Code that we run unasked gets one try, or each cell would wait for it again.
    std::optional<codec::Failure> script_failure_;
    std::map<std::weak_ptr<Held>, codec::Failure, std::owner_less<>> restore_faults_;
};

} // namespace pyforcalc::kernel
