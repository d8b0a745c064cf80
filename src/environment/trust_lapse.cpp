#include "environment/trust_lapse.hpp"

namespace pyforcalc::environment {

std::string cause_of_lapse(const FileVersion& entry) {
    try {
        return FileVersion::of(entry.path) == entry ? "" : "the file has changed";
    } catch (const std::runtime_error& error) {
        return error.what();
    }
}

} // namespace pyforcalc::environment
