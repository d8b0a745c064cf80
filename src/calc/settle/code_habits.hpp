#pragma once

#include "calc/settle/python_cell.hpp"

#include <unordered_map>

namespace pyforcalc::calc {

// Which code has only ever given plain single values. Its cells are seldom worth looking for.
class CodeHabits {
public:
    void learn(const Sightings& sightings, const std::vector<PythonCell>& cells);
    // True if each is a plain value from such code.
    [[nodiscard]] bool expects(const Sightings& sightings) const;

private:
    std::unordered_map<kernel::CodeId, bool> is_plain_;
};

} // namespace pyforcalc::calc
