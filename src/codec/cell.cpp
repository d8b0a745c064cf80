#include "codec/cell.hpp"

#include <array>

namespace pyforcalc::codec {

std::string_view error_name(CellError error) {
    constexpr std::array names{"#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A"};
    return names.at(static_cast<std::size_t>(error) - 1);
}

} // namespace pyforcalc::codec
