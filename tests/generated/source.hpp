#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

namespace pyforcalc::generated {

// The choices that make one input. Past its end every byte is 0, and 0 picks what is simplest, so inputs shrink as
// their bytes do.
class Source {
public:
    explicit Source(std::string_view bytes) : rest_(bytes) {}

    std::uint64_t bits(std::size_t bytes) {
        std::uint64_t value = 0;
        for (std::size_t index = 0; index < bytes && !rest_.empty(); ++index, rest_.remove_prefix(1)) {
            value |= std::uint64_t{static_cast<unsigned char>(rest_.front())} << (8 * index);
        }
        return value;
    }
    std::size_t below(std::size_t count) { return bits(count > 256 ? 4 : 1) % count; }
    bool one_in(std::size_t count) { return below(count) == count - 1; }
    std::string_view rest() { return std::exchange(rest_, {}); }

    // Keeps alive what a view points to.
    template <typename Value>
    const Value& keep(Value value) {
        return *static_cast<const Value*>(kept_.emplace_back(std::make_shared<Value>(std::move(value))).get());
    }

private:
    std::string_view rest_;
    std::vector<std::shared_ptr<void>> kept_;
};

} // namespace pyforcalc::generated
