// Prints a line for each claim: its function, text, verdict, paths and counterexample, with tabs between.
// With an argument it tries wrong claims instead.

#include "codec/cell.hpp"
#include "codec/sizes.hpp"
#include "contract/contract.hpp"
#include "symbolic.hpp"

#include <cmath>
#include <iostream>
#include <optional>

// policy.cpp is compiled as it stands, contracts and all: from here on, the codec finds these types first.
namespace pyforcalc::codec::std {
using namespace ::std;
using uint64_t = proofs::Word;
using uint32_t = proofs::HalfWord;
} // namespace pyforcalc::codec::std

#include "codec/policy.cpp"

namespace pyforcalc::proofs {
namespace {

using codec::BinaryMode;
using enum Theory;

struct Claim {
    const char* function; // named only if the claim covers its whole contract
    const char* text;
    Theory theory;
    bool (*check)();
};

bool counts_cells() {
    const auto rows = Word::unknown("rows");
    const auto columns = Word::unknown("columns");
    const auto count = codec::cell_count(rows, columns);
    if (rows == 0 || columns == 0) {
        return rows <= 1U << 20U && columns <= 1U << 20U ? count && Word(*count) == 0 : !count;
    }
    const auto product = rows.exact() * columns.exact();
    return at_most(product, Word(0x7FFF'FFFF).exact()) ? count && equal(Word(*count).exact(), product) : !count;
}

bool chooses_encoding() {
    const auto cells = Word::unknown("cells");
    const auto threshold = Word::unknown("threshold");
    const auto is_binary = [&](BinaryMode mode) {
        return codec::choose_encoding(cells, {.mode = mode, .threshold = threshold}).binary;
    };
    // The other modes must be outside the precondition, or the three below wouldn't be the whole contract.
    for (int mode = 3; mode < 256; ++mode) {
        try {
            is_binary(static_cast<BinaryMode>(mode));
            return false;
        } catch (const contract::Violation& violation) {
            if (!std::string_view(violation.what()).starts_with("contract violated: precondition")) {
                throw;
            }
        }
    }
    return is_binary(BinaryMode::always) && !is_binary(BinaryMode::never) &&
           is_binary(BinaryMode::automatic) == (cells >= threshold);
}

bool pads() {
    const auto size = Word::unknown("size");
    const auto padding = codec::padding_after(size);
    return padding < 8 && (size + padding) % 8 == 0;
}

bool fits_items() {
    const auto count = Word::unknown("count");
    const auto size = Word::unknown("size");
    const auto available = Word::unknown("available");
    return size == 0 ||
           codec::items_fit(count, size, available) == at_most(count.exact() * size.exact(), available.exact());
}

bool multiplies_sides() {
    const Word rows = HalfWord(Word::unknown("rows"));
    const Word columns = HalfWord(Word::unknown("columns"));
    return equal(codec::cells_in(rows, columns).exact(), rows.exact() * columns.exact());
}

bool indexes_cells() {
    const auto rows = Word::unknown("rows");
    const auto columns = Word::unknown("columns");
    const auto row = Word::unknown("row");
    const auto column = Word::unknown("column");
    if (row >= rows || column >= columns || rows >= 1ULL << 32U || columns >= 1ULL << 32U) {
        return true;
    }
    const auto index = codec::flat_index(row, column, columns);
    return index < codec::cells_in(rows, columns) && index / columns == row &&
           codec::column_of(index, columns) == column;
}

constexpr Claim claims[] = {
    {"codec::cell_count", "cell_count is the exact product, and refuses just the shapes past the limits",
     wrapping_reals, counts_cells},
    {"codec::choose_encoding", "choose_encoding follows the mode, or else the threshold", bit_vectors,
     chooses_encoding},
    {"", "padding_after is the least that reaches a multiple of 8", bit_vectors, pads},
    {"", "items_fit, the test in Reader::require, is true just if the exact product fits", wrapping_reals, fits_items},
    {"", "cells_in never overflows on 32-bit sides", wrapping_reals, multiplies_sides},
    {"", "flat_index lies inside the grid, and gives back its row and column", wrapping_reals, indexes_cells},
};

bool multiplying_is_safe() {
    const auto count = Word::unknown("count");
    return codec::items_fit<Word>(count, 8, 64) == (count * 8 <= 64);
}

bool no_shape_reaches_the_limit() {
    const auto count = codec::cell_count(Word::unknown("rows"), 1);
    return !count || *count < codec::most_cells;
}

bool any_size_divides() {
    return codec::items_fit<Word>(0, Word::unknown("size"), 0);
}

bool narrowing_keeps_a_word() {
    const auto word = Word::unknown("word");
    return word > 1ULL << 32U || word == HalfWord(word);
}

bool breaks_a_contract() {
    PYFORCALC_ENSURES(Word::unknown("word") + 1 != 0);
    return true;
}

constexpr Claim wrong_claims[] = {
    {"", "overflow in bits", bit_vectors, multiplying_is_safe},
    {"", "overflow in reals", wrapping_reals, multiplying_is_safe},
    {"", "limit", wrapping_reals, no_shape_reaches_the_limit},
    {"", "division", wrapping_reals, any_size_divides},
    {"", "narrowing", wrapping_reals, narrowing_keeps_a_word},
    {"", "contract", bit_vectors, breaks_a_contract},
};

void report(const auto& list) {
    for (const auto& claim : list) {
        const auto verdict = prove(claim.theory, claim.check);
        std::cout << claim.function << '\t' << claim.text << '\t' << verdict.word << '\t' << verdict.paths << '\t'
                  << verdict.counterexample << '\n';
    }
}

} // namespace
} // namespace pyforcalc::proofs

int main(int count, char**) try {
    using namespace pyforcalc::proofs;
    count > 1 ? report(wrong_claims) : report(claims);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
