#include "platform/library.hpp"

#include <dlfcn.h>

namespace pyforcalc::platform {

std::optional<std::string> load_library(const std::filesystem::path& file) {
    if (::dlopen(file.c_str(), RTLD_NOW) != nullptr) {
        return std::nullopt;
    }
    const char* message = ::dlerror();
    return message != nullptr ? message : file.string();
}

} // namespace pyforcalc::platform
