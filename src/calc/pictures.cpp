#include "calc/pictures.hpp"

namespace pyforcalc::calc {

std::vector<Position> picture_owners(const Document& /*document*/) {
    return {};
}

void update_pictures(const Reference<XComponentContext>& /*context*/, const Document& /*document*/,
                     const std::map<Position, const codec::Image*>& /*images*/) {}

} // namespace pyforcalc::calc
