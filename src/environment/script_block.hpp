#pragma once

#include "environment/requirements.hpp"

// The comment at which a script lists its packages, by PEP 723. Both throw BadRequirements.
namespace pyforcalc::environment {

// Checked and sorted; none if there is no such comment.
Requirements requirements_in(std::string_view script);

// Adds those whose names aren't listed yet, and leaves all other text as it is.
std::string with_requirements(std::string_view script, const Requirements& more);

} // namespace pyforcalc::environment
