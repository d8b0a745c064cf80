#pragma once

#include "office/uno.hpp"

#include <com/sun/star/beans/NamedValue.hpp>

#include <algorithm>

namespace pyforcalc::calc {

// The document whose event started a job, from the job's arguments.
inline Any model_of_job(const Sequence<css::beans::NamedValue>& arguments) {
    const auto value_named = [](const Sequence<css::beans::NamedValue>& values, const OUString& name) {
        const auto found = std::ranges::find(items(values), name, &css::beans::NamedValue::Name);
        return found != items(values).end() ? found->Value : Any();
    };
    Sequence<css::beans::NamedValue> environment;
    value_named(arguments, "Environment") >>= environment;
    return value_named(environment, "Model");
}

} // namespace pyforcalc::calc
