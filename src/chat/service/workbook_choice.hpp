#pragma once

#include "office/uno.hpp"

#include <com/sun/star/frame/XModel.hpp>

namespace pyforcalc::chat {

// A file's path, or the title of a workbook that has no file.
std::string full_name_of(const calc::Reference<calc::css::frame::XModel>& workbook);

// The open workbook of this name, or with an empty name the only one. Throws, listing those that are open.
calc::Reference<calc::css::frame::XModel> choose_workbook(const calc::Reference<calc::XComponentContext>& context,
                                                          const std::string& name);

} // namespace pyforcalc::chat
