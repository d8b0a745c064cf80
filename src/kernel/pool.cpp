#include "kernel/pool.hpp"

namespace pyforcalc::kernel {

Pool::Pool(Setup setup) : setup_(std::move(setup)) {
    setup_.scripts.options += u"\npool\t1\n";
    while (threads_.size() < setup_.workers) {
        threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
    }
}

Pool::~Pool() {
    for (auto& thread : threads_) {
        thread.request_stop();
    }
    threads_.clear();
    for (const auto& pooled : waiting_) {
        pooled->state = PooledCall::State::given_back;
    }
}

std::shared_ptr<PooledCall> Pool::start(std::shared_ptr<const codec::Call> call) {
    if (has_given_up_) {
        return nullptr;
    }
    const auto pooled = std::make_shared<PooledCall>();
    pooled->call = std::move(call);
    const std::lock_guard hold(lock_);
    waiting_.push_back(pooled);
    ++open_;
    has_work_.notify_one();
    return pooled;
}

void Pool::end_round() {
    ++round_;
    has_given_up_ = has_given_up_ && !is_idle_by({});
}

bool Pool::is_idle_by(platform::Deadline pause) {
    std::unique_lock hold(lock_);
    return became_idle_.wait_until(hold, pause, [&] { return open_ == 0; });
}

void Pool::serve(const std::stop_token& stop) {
    Kernel kernel(setup_.package, std::make_shared<environment::PlacesCache>(setup_.places));
    kernel.use_access(setup_.access);
    kernel.use_scripts(setup_.scripts);
    std::shared_ptr<PooledCall> pooled;
    kernel.cancel_when([&] { return stop.stop_requested() ? throw Abandoned() : pooled->is_cancelled.load(); });
    bool is_proven = false;
    for (std::size_t round = round_; !stop.stop_requested();) {
        if (pooled = next_call(stop); !pooled) {
            kernel.stop();
            is_proven = false;
            continue;
        }
        if (const std::size_t now = round_; std::exchange(round, now) != now) {
            kernel.end_round();
        }
        const auto state = run(kernel, *pooled, is_proven);
        if (state == PooledCall::State::given_back) {
            has_given_up_ = true;
            kernel.stop();
            is_proven = false;
        }
        close(*pooled, state);
    }
}

// Null if it is time for the worker to end.
std::shared_ptr<PooledCall> Pool::next_call(const std::stop_token& stop) {
    std::unique_lock hold(lock_);
    if (!has_work_.wait_for(hold, stop, setup_.longest_idling, [&] { return !waiting_.empty(); })) {
        return nullptr;
    }
    auto pooled = std::move(waiting_.front());
    waiting_.pop_front();
    return pooled;
}

// `is_proven`: the script has run within this worker's share of the memory.
PooledCall::State Pool::run(Kernel& kernel, PooledCall& pooled, bool& is_proven) const try {
    using State = PooledCall::State;
    if (!is_proven && !has_given_up_) {
        is_proven =
            !std::holds_alternative<codec::Failure>(kernel.ask({.service = u"functions"}, setup_.settings).result);
    }
    if (!pooled.is_cancelled && (!is_proven || has_given_up_)) {
        return State::given_back;
    }
    pooled.outcome = kernel.run(*pooled.call, setup_.settings);
    const auto* failure = std::get_if<codec::Failure>(&pooled.outcome.result);
    const auto limit = describe_memory_limit(effective_limits(setup_.settings.limits).memory_bytes);
    return failure != nullptr && failure->message.find(limit) != std::string::npos ? State::given_back : State::ended;
} catch (const std::exception&) {
    return PooledCall::State::given_back;
}

void Pool::close(PooledCall& pooled, PooledCall::State state) {
    const std::lock_guard hold(lock_);
    pooled.state = state;
    if (--open_ == 0) {
        became_idle_.notify_all();
    }
}

} // namespace pyforcalc::kernel
