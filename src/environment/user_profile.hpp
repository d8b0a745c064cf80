#pragma once

namespace pyforcalc::environment {

// The bootstrap variable by which a private office learns the URL of the user's own profile, which holds the failure
// cards and the packages.
inline constexpr const char* user_profile_variable = "PYFORCALC_USER_PROFILE";

} // namespace pyforcalc::environment
