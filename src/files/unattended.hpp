#pragma once

#include "office/uno.hpp"

#include <functional>
#include <vector>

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
    OUString base_url;             // where the file will end up, for relative links
    bool is_for_rewriting = false; // so it is to be as Calc writes it, even if the workbook came from Excel
};

void store_unattended(const Reference<XComponentContext>& context, const Reference<XInterface>& document,
                      const StoreRequest& request, const WarningHandler& warn);

// For a filter of ours, with the interaction handler that it was given. Both are false unless that comes from here.
bool stores_for_rewriting(const Reference<XInterface>& handler);
bool tell_absent_user(const Reference<XInterface>& handler, const std::vector<std::string>& warnings,
                      const std::optional<std::string>& error);
// For those who don't get to see a save's handler. False unless this thread is in an unattended save.
bool warn_absent_user(const std::string& warning);

// File > Save, even if another program has changed the file.
void store_in_place(const Reference<XComponentContext>& context, const Reference<XInterface>& document,
                    const WarningHandler& warn);

} // namespace pyforcalc::calc
