#include "office/audience.hpp"

#include "platform/system.hpp"

#include <com/sun/star/frame/XModel.hpp>
#include <osl/process.h>

#include <algorithm>

namespace pyforcalc::calc {
namespace {

bool was_started_without_windows() {
    for (sal_uInt32 index = 0; index < osl_getCommandArgCount(); ++index) {
        OUString word;
        osl_getCommandArg(index, &word.pData);
        const auto option = word.startsWith("--") ? word.copy(1) : word;
        if (option == "-headless" || option == "-convert-to" || option == "-cat" || option == "-print-to-file") {
            return true;
        }
    }
    return false;
}

bool is_hidden(const Document& document) {
    const auto arguments = as<css::frame::XModel>(document.model())->getArgs();
    return std::ranges::any_of(items(arguments), [](const auto& argument) {
        return (argument.Name == "Hidden" || argument.Name == "Preview") && argument.Value == Any(true);
    });
}

// No API tells. But a script reaches Calc through UNO's reflection, as Calc reaches our functions: so there is one on
// the stack if reflection has called anything but us.
bool is_called_by_a_script() {
    const auto own = platform::own_binary().filename().string();
    std::string callee;
    for (const auto& library : platform::libraries_on_stack()) {
        if (library.starts_with("libpyuno") || library.starts_with("libbinaryurp") ||
            library.starts_with("libjava_uno") || (library.starts_with("libreflection") && callee != own)) {
            return true;
        }
        if (!library.starts_with("libgcc3_uno") && !library.starts_with("libreflection") &&
            !library.starts_with("libuno_")) {
            callee = library;
        }
    }
    return false;
}

} // namespace

bool office_has_windows() {
    static const bool has_windows = !was_started_without_windows();
    return has_windows;
}

bool calculates_for_a_person(const Document& document) {
    return document.model().is() && !is_hidden(document) && !is_called_by_a_script();
}

} // namespace pyforcalc::calc
