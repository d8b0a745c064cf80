#pragma once

#include "ui/uno.hpp"

#include <com/sun/star/frame/XDispatchProvider.hpp>

#include <algorithm>

namespace pyforcalc::ui {

// The body of queryDispatches, which asks queryDispatch for each request.
inline Sequence<Reference<css::frame::XDispatch>>
query_dispatches(css::frame::XDispatchProvider& provider, const Sequence<css::frame::DispatchDescriptor>& requests) {
    Sequence<Reference<css::frame::XDispatch>> found(requests.getLength());
    std::ranges::transform(items(requests), found.getArray(), [&](const auto& request) {
        return provider.queryDispatch(request.FeatureURL, request.FrameName, request.SearchFlags);
    });
    return found;
}

} // namespace pyforcalc::ui
