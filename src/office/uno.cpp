#include "office/uno.hpp"

#include "office/strings.hpp"

#include <cstdio>

namespace pyforcalc::calc {

std::string current_error() {
    try {
        throw;
    } catch (const css::uno::Exception& error) {
        return error.Message.isEmpty() ? "LibreOffice refused a request" : to_utf8(error.Message);
    } catch (const std::bad_alloc&) {
        return "LibreOffice is out of memory";
    } catch (const std::exception& error) {
        return error.what();
    } catch (...) {
        return "an unknown error";
    }
}

void log_error(const std::string& message) noexcept {
    std::fprintf(stderr, "pyforcalc: %s\n", message.c_str());
}

} // namespace pyforcalc::calc
