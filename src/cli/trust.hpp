#pragma once

#include "cli/failure.hpp"

#include <string>
#include <vector>

// `pyforcalc trust`. Each changes nothing unless it can do all that was asked.
namespace pyforcalc::cli {

Status add_trust(const std::vector<std::string>& books);
Status remove_trust(const std::vector<std::string>& books);
Status list_trust();

} // namespace pyforcalc::cli
