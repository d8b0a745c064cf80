// The codec alone, beside a memcpy of the same float64 data.

#include "codec/grid_builder.hpp"
#include "codec/grid_wire.hpp"

#include <benchmark/benchmark.h>

#include <cstring>

namespace pyforcalc::codec {
namespace {

constexpr Shape shape{.rows = 100'000, .columns = 5};

// With text, the first column has five distinct strings and the second has no two alike.
Grid build(bool with_text) {
    GridBuilder builder(shape);
    for (std::uint32_t row = 0; row < shape.rows; ++row) {
        const std::array name{u'i', u'd', static_cast<char16_t>(row % 5), static_cast<char16_t>(row / 5)};
        if (with_text) {
            builder.add_text({name.data(), 3});
            builder.add_text({name.data(), 4});
        }
        for (std::uint32_t column = with_text ? 2 : 0; column < shape.columns; ++column) {
            builder.add_number(row + 0.5);
        }
    }
    return std::move(builder).finish();
}

Bytes pack(const Grid& grid) {
    Writer writer;
    pack_split_grid(writer, grid);
    return writer.joined();
}

template <typename Work>
void repeat(benchmark::State& state, Work work) {
    while (state.KeepRunning()) {
        benchmark::DoNotOptimize(work());
        benchmark::ClobberMemory();
    }
    state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(shape.cells() * sizeof(double)));
}

void copy_memory(benchmark::State& state) {
    const std::vector<double> source(shape.cells(), 0.5);
    std::vector<double> target(shape.cells());
    repeat(state, [&] { return std::memcpy(target.data(), source.data(), source.size() * sizeof(double)); });
}

void building(benchmark::State& state, bool with_text) {
    repeat(state, [&] { return build(with_text); });
}

void packing(benchmark::State& state, bool with_text) {
    const auto grid = build(with_text);
    repeat(state, [&] { return pack(grid); });
}

void unpacking(benchmark::State& state, bool with_text) {
    const auto bytes = pack(build(with_text));
    repeat(state, [&] {
        Reader reader(bytes);
        return unpack_split_grid(reader);
    });
}

BENCHMARK(copy_memory);
BENCHMARK_CAPTURE(building, numbers, false);
BENCHMARK_CAPTURE(packing, numbers, false);
BENCHMARK_CAPTURE(unpacking, numbers, false);
BENCHMARK_CAPTURE(building, text, true);
BENCHMARK_CAPTURE(packing, text, true);
BENCHMARK_CAPTURE(unpacking, text, true);

} // namespace
} // namespace pyforcalc::codec

BENCHMARK_MAIN();
