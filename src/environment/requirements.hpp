#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// A requirement is a package's name and perhaps its versions, as in "scikit-learn>=1.4,<2".
namespace pyforcalc::environment {

using Requirements = std::vector<std::string>;

// The message names the cause.
class BadRequirements : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// In the one spelling that we store and pass on. Throws BadRequirements for anything but a name and versions.
std::string checked_requirement(std::string_view text);

// Of a checked requirement.
std::string name_in(const std::string& requirement);

// "scikit-learn" for "sklearn". Empty if no package can supply the module.
std::string package_for_module(std::string_view module);

} // namespace pyforcalc::environment
