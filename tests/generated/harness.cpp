#include "generated/harness.hpp"

#include "contract/contract.hpp"

#include <random>

namespace pyforcalc::generated {

Outcome judge_exception(const Definition& function) try { throw; } catch (const contract::Violation& violation) {
    // The message ends with "file:line".
    const std::string message = violation.what();
    const auto colon = message.rfind(':');
    const int line = std::stoi(message.substr(colon + 1));
    const bool is_own =
        message.substr(0, colon).ends_with(function.file) && line >= function.first && line <= function.last;
    const bool is_precondition = message.starts_with("contract violated: precondition");
    return {is_own && is_precondition ? Verdict::discarded : Verdict::counterexample, message};
} catch (const std::bad_alloc&) {
    return {Verdict::counterexample, "a small input used up the memory"};
} catch (const std::exception& error) {
    // PYFORCALC_THROWS lets through only what it declares.
    return {function.declares_exceptions ? Verdict::refused : Verdict::counterexample,
            std::string("undeclared exception: ") + error.what()};
} catch (...) {
    return {Verdict::counterexample, "undeclared exception of an unknown type"};
}

Outcome attempt(const Target& target, std::string_view bytes) try {
    Source source(bytes);
    return target.call(source);
} catch (const std::exception& error) {
    return {Verdict::counterexample, error.what()};
}

std::string shrunk_report(const Target& target, std::string bytes) {
    const auto adopt = [&](const std::string& simpler) {
        const bool fails = simpler != bytes && attempt(target, simpler).verdict == Verdict::counterexample;
        bytes = fails ? simpler : bytes;
        return fails;
    };
    for (std::string before; before != bytes;) {
        before = bytes;
        for (auto length = bytes.size(); length > 0; length = length > 8 ? length / 2 : length - 1) {
            for (std::size_t start = 0; start + length <= bytes.size();) {
                start += adopt(std::string(bytes).erase(start, length)) ? 0 : length;
            }
        }
        for (std::size_t index = 0; index < bytes.size(); ++index) {
            for (int lower = 0; lower < static_cast<unsigned char>(bytes[index]); ++lower) {
                adopt(std::string(bytes).replace(index, 1, 1, static_cast<char>(lower)));
            }
        }
    }
    std::string input;
    try {
        Source source(bytes);
        input = target.show_input(source);
    } catch (const std::exception&) {
        input = "arguments that can't be made, from the bytes " + literal(bytes);
    }
    return attempt(target, bytes).fault + ", for " + input;
}

void Tally::count(Verdict verdict) {
    ++tried;
    discarded += verdict == Verdict::discarded ? 1 : 0;
    returned += verdict == Verdict::returned ? 1 : 0;
}

Tally stress(const Target& target, std::uint64_t examples, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    Tally tally;
    while ((tally.tried - tally.discarded < examples || tally.returned * 10 < examples) &&
           tally.tried < 100 * examples) {
        std::vector<std::uint64_t> words(std::size_t{4} << (random() % 6));
        for (auto& word : words) {
            word = random();
        }
        const std::string bytes(reinterpret_cast<const char*>(words.data()), words.size() * sizeof words[0]);
        const auto verdict = attempt(target, bytes).verdict;
        tally.count(verdict);
        if (verdict == Verdict::returned) {
            tally.sample = bytes;
        } else if (verdict == Verdict::counterexample) {
            tally.counterexample = shrunk_report(target, bytes);
            break;
        }
    }
    return tally;
}

std::string literal(std::u16string_view text) {
    std::string shown = "\"";
    for (const char16_t unit : text) {
        if (unit >= u' ' && unit <= u'~') {
            shown.append(unit == u'"' || unit == u'\\' ? "\\" : "").push_back(static_cast<char>(unit));
            continue;
        }
        shown += "\\u";
        for (int shift = 12; shift >= 0; shift -= 4) {
            shown += std::string_view("0123456789abcdef")[(unit >> shift) & 15];
        }
    }
    return shown + '"';
}

std::string literal(std::string_view text) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(text.data());
    return literal(std::u16string(bytes, bytes + text.size()));
}

} // namespace pyforcalc::generated
