#pragma once

// Contracts state what our own code guarantees; checks on outside input are ordinary code.
// Without PYFORCALC_CONTRACTS every macro expands to nothing, and its arguments are not compiled.
//
//   PYFORCALC_REQUIRES(condition);   the caller's duty, first in a function
//   PYFORCALC_ENSURES(condition);    the function's duty, just before it returns
//   PYFORCALC_INVARIANT(condition);  what always holds of an object
//   PYFORCALC_THROWS(Types...)       in place of `catch` after a function's `try` block; std::bad_alloc is implied

#ifdef PYFORCALC_CONTRACTS

#include <new>
#include <source_location>
#include <stdexcept>
#include <string>

namespace pyforcalc::contract {

class Violation : public std::logic_error {
public:
    Violation(const char* kind, const std::string& condition, const std::source_location& place)
        : std::logic_error(std::string("contract violated: ") + kind + " `" + condition + "` in " +
                           place.function_name() + " at " + place.file_name() + ":" + std::to_string(place.line())) {}
};

inline void check(bool holds, const char* kind, const char* condition,
                  const std::source_location& place = std::source_location::current()) {
    if (!holds) [[unlikely]] {
        throw Violation(kind, condition, place);
    }
}

// Call while handling an exception: passes it on if it is declared, else reports it.
template <typename... Declared>
[[noreturn]] void rethrow_declared(const char* names,
                                   const std::source_location& place = std::source_location::current()) {
    try {
        throw;
    } catch (const Violation&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        if (((dynamic_cast<const Declared*>(&error) != nullptr) || ...)) {
            throw;
        }
        throw Violation("declared exceptions", std::string("throws(") + names + "), but threw: " + error.what(), place);
    }
}

} // namespace pyforcalc::contract

#define PYFORCALC_REQUIRES(...) ::pyforcalc::contract::check((__VA_ARGS__), "precondition", #__VA_ARGS__)
#define PYFORCALC_ENSURES(...) ::pyforcalc::contract::check((__VA_ARGS__), "postcondition", #__VA_ARGS__)
#define PYFORCALC_INVARIANT(...) ::pyforcalc::contract::check((__VA_ARGS__), "invariant", #__VA_ARGS__)
#define PYFORCALC_THROWS(...)                                                                                          \
    catch (...) {                                                                                                      \
        ::pyforcalc::contract::rethrow_declared<__VA_ARGS__>(#__VA_ARGS__);                                            \
    }

#else

#define PYFORCALC_REQUIRES(...)
#define PYFORCALC_ENSURES(...)
#define PYFORCALC_INVARIANT(...)
#define PYFORCALC_THROWS(...)                                                                                          \
    catch (...) {                                                                                                      \
        throw;                                                                                                         \
    }

#endif
