#pragma once

// A stress test from a function's signature. A method's object is its first argument.

#include "generated/codec_values.hpp"

namespace pyforcalc::generated {

template <typename... Parameters, typename Function>
Target target_taking(Function function, const char* name, const Definition& definition) {
    // Braces make the arguments from left to right with every compiler.
    const auto arguments_from = [](Source& source) {
        return std::tuple<std::decay_t<Parameters>...>{any<std::decay_t<Parameters>>(source)...};
    };
    const auto call = [=](Source& source) {
        auto arguments = arguments_from(source);
        try {
            std::apply([&](auto&... values) { (void)std::invoke(function, static_cast<Parameters&&>(values)...); },
                       arguments);
            return Outcome{};
        } catch (...) {
            return judge_exception(definition);
        }
    };
    return {name, call, [=](Source& source) { return text_of(arguments_from(source)); }};
}

template <typename Result, typename... Parameters>
Target target_of(Result (*function)(Parameters...), const char* name, const Definition& definition) {
    return target_taking<Parameters...>(function, name, definition);
}

template <typename Result, typename Class, typename... Parameters>
Target target_of(Result (Class::*method)(Parameters...), const char* name, const Definition& definition) {
    return target_taking<Class&, Parameters...>(method, name, definition);
}

template <typename Result, typename Class, typename... Parameters>
Target target_of(Result (Class::*method)(Parameters...) const, const char* name, const Definition& definition) {
    return target_taking<const Class&, Parameters...>(method, name, definition);
}

template <typename Result, typename Class, typename... Parameters>
Target target_of(Result (Class::*method)(Parameters...) &&, const char* name, const Definition& definition) {
    return target_taking<Class&&, Parameters...>(method, name, definition);
}

} // namespace pyforcalc::generated
