#pragma once

#include "office/uno.hpp"

#include <functional>

namespace pyforcalc::calc {

// The office asks for its filters and the like by the names of their implementations, but looks among the names of
// services first. So while this lives, whoever asks for `implementation`, which offers `service`, gets what `wrap`
// makes of the office's own object.
class StandIn {
public:
    using Wrap = std::function<Reference<XInterface>(const Reference<XInterface>& original)>;

    StandIn(const Reference<XComponentContext>& context, const OUString& service, const OUString& implementation,
            Wrap wrap);
    StandIn(const StandIn&) = delete;
    StandIn& operator=(const StandIn&) = delete;
    StandIn(StandIn&&) = delete;
    StandIn& operator=(StandIn&&) = delete;
    ~StandIn();

private:
    Reference<XComponentContext> context_;
    Any factory_;
};

} // namespace pyforcalc::calc
