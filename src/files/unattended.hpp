#pragma once

#include "office/uno.hpp"

#include <functional>

// Loads and stores documents with nobody to ask. Errors are std::runtime_error with just the cause.
namespace pyforcalc::calc {

using WarningHandler = std::function<void(const std::string&)>;

// Hidden, with no lock on the file, no macros and no updating of links.
Reference<XInterface> load_unattended(const Reference<XComponentContext>& context, const OUString& url,
                                      const WarningHandler& warn);

// Whether it was loaded that way.
bool is_unattended(const Reference<XInterface>& document);

struct StoreRequest {
    OUString url;
    OUString filter;
    OUString base_url; // where the file will end up, for relative links
};

void store_unattended(const Reference<XComponentContext>& context, const Reference<XInterface>& document,
                      const StoreRequest& request, const WarningHandler& warn);

// File > Save, even if another program has changed the file.
void store_in_place(const Reference<XComponentContext>& context, const Reference<XInterface>& document,
                    const WarningHandler& warn);

} // namespace pyforcalc::calc
