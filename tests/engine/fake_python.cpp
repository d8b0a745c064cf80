#include "engine/fake_python.hpp"

#include "codec/grid_builder.hpp"
#include "engine/override.hpp"
#include "kernel/pool.hpp"

namespace pyforcalc::engine::fake {
namespace {

double total_of(const codec::Call& call) {
    double total = 0;
    if (!call.arguments.empty()) {
        std::get<codec::CalcRange>(call.arguments[0]).grid.for_each([&](auto, auto, const codec::Cell& cell) {
            total += cell.is_numeric() ? cell.number : 0;
        });
    }
    return total;
}

template <typename CellAt>
codec::Grid table(double rows, double columns, CellAt cell_at) {
    const codec::Shape shape{.rows = static_cast<std::uint32_t>(std::clamp(rows, 1.0, 1e6)),
                             .columns = static_cast<std::uint32_t>(std::clamp(columns, 1.0, 1e3))};
    codec::GridBuilder builder(shape);
    for (std::size_t index = 0; index < shape.cells(); ++index) {
        builder.add(cell_at(static_cast<double>(index)));
    }
    return std::move(builder).finish();
}

} // namespace

codec::Result result_of(const codec::Call& call, int run) {
    using codec::Cell;
    const auto is = [&](std::u16string_view name) { return call.code.find(name) != std::u16string::npos; };
    const double total = total_of(call);
    const auto counting = [](double index) { return Cell::of_number(index + 1); };
    if (is(u"down(") || is(u"across(")) {
        return is(u"down(") ? table(total, 1, counting) : table(1, total, counting);
    }
    if (is(u"labelled(")) {
        return table(total + 1, 1,
                     [&](double index) { return index == 0 ? Cell::of_text(u"n") : Cell::of_number(run); });
    }
    if (is(u"restless(")) {
        return table(run % 3 + 2, 1, counting);
    }
    if (is(u"dates(")) {
        return table(total, 1, [](double index) { return Cell::of_number(45292 + index, codec::CellType::date); });
    }
    if (is(u"positive(")) {
        return codec::Grid::of_one(Cell::of_number(total > 0 ? 1 : 0, codec::CellType::logical));
    }
    if (is(u"fail(")) {
        return codec::Failure{.message = "ValueError: " + std::to_string(static_cast<int>(total))};
    }
    return codec::Grid::of_one(Cell::of_number(is(u"run(") ? run : total));
}

std::optional<kernel::Outcome> Python::run_until(platform::Deadline pause, const codec::Call& call,
                                                 const kernel::Meanwhile& meanwhile) {
    if (is_cancelled_) {
        return kernel::Outcome::of_failure("Stopped");
    }
    ++runs;
    time_left_ = call.code.starts_with(u"slow;") ? std::chrono::milliseconds(2000) : std::chrono::milliseconds(0);
    if (meanwhile) {
        meanwhile();
    }
    return resume_until(pause, call);
}

std::optional<kernel::Outcome> Python::resume_until(platform::Deadline pause, const codec::Call& call) {
    if (is_cancelled_) {
        ++interrupted;
        return kernel::Outcome::of_failure("Stopped");
    }
    const auto spent = std::min(time_left_, pause - now);
    now += spent;
    time_left_ -= spent;
    return time_left_.count() > 0 ? std::nullopt : std::optional(kernel::Outcome{.result = result_of(call, runs)});
}

std::shared_ptr<kernel::PooledCall> Python::start_in_pool(std::shared_ptr<const codec::Call> call) {
    auto pooled = std::make_shared<kernel::PooledCall>();
    pooled->call = std::move(call);
    pool_.emplace(now + std::chrono::seconds(2), pooled);
    return pooled;
}

bool Python::await_pool(platform::Deadline pause) {
    using State = kernel::PooledCall::State;
    if (!is_cancelled_ && !pool_.empty()) {
        now = std::max(now, std::min(pause, pool_.rbegin()->first));
    }
    std::erase_if(pool_, [&](const auto& item) {
        auto& pooled = *item.second;
        if (pooled.is_cancelled) {
            ++interrupted;
            pooled.outcome = kernel::Outcome::of_failure("Stopped");
            pooled.state = State::ended;
        } else if (item.first <= now && pool_lacks_memory) {
            pooled.state = State::given_back;
        } else if (item.first <= now) {
            pooled.outcome = {.result = result_of(*pooled.call, ++runs)};
            pooled.state = State::ended;
        }
        return pooled.state != State::open;
    });
    return !is_cancelled_;
}

void Python::cancelling(const std::function<void()>& work) {
    const Override cancelled(is_cancelled_, true);
    work();
}

} // namespace pyforcalc::engine::fake
