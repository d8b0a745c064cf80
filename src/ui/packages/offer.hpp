#pragma once
#include "ui/view.hpp"
namespace pyforcalc::ui::packages {
inline std::string package_for_module(std::string_view module) {
    return std::string(module);
}
inline std::u16string with_requirements(std::u16string_view script, const std::vector<std::string>&) {
    return std::u16string(script);
}
inline void add_and_install(const View&, const std::vector<std::string>&, std::function<void()>) {}
inline void install_completion_library(const View&, std::function<void()>) {}
} // namespace pyforcalc::ui::packages
