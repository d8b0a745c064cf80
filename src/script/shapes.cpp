#include "script/shapes.hpp"

#include "office/drawings.hpp"

#include <com/sun/star/container/XNamed.hpp>
#include <com/sun/star/lang/XServiceInfo.hpp>

namespace pyforcalc::script {
std::vector<Reference<css::drawing::XShape>> shapes_on(const Document& document, std::int32_t sheet,
                                                       const OUString& service) {
    std::vector<Reference<css::drawing::XShape>> found;
    const auto shapes = draw_page(document, sheet);
    for (sal_Int32 index = 0, count = shapes->getCount(); index < count; ++index) {
        const auto shape = as<css::drawing::XShape>(shapes->getByIndex(index));
        if (as<css::lang::XServiceInfo>(shape)->supportsService(service) != 0) {
            found.push_back(shape);
        }
    }
    return found;
}

css::awt::Rectangle rectangle_of(const Operation& operation) {
    constexpr std::int32_t farthest = 1'000'000'000;
    constexpr std::int32_t largest = 500'000;
    const auto& numbers = operation.request.at("rectangle");
    return {whole_number(numbers.at(0), -farthest, farthest), whole_number(numbers.at(1), 0, farthest),
            whole_number(numbers.at(2), 1, largest), whole_number(numbers.at(3), 1, largest)};
}

Json describe_shape(const Reference<css::drawing::XShape>& shape) {
    const auto corner = shape->getPosition();
    const auto size = shape->getSize();
    return {{"name", to_utf8(as<css::container::XNamed>(shape)->getName())},
            {"rectangle", {corner.X, corner.Y, size.Width, size.Height}}};
}

} // namespace pyforcalc::script
