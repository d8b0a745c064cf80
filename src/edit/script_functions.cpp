#include "edit/script_functions.hpp"

#include "codec/egress.hpp"
#include "codec/utf.hpp"
#include "formula/functions.hpp"
#include "workbook/session.hpp"

namespace pyforcalc::calc {

ScriptFunctions ScriptFunctions::of(Session& session) {
    ScriptFunctions functions;
    if (!may_define_functions(session.initialization_script())) {
        return functions;
    }
    const auto reply = session.ask({.service = u"functions"}).result;
    if (const auto* failure = std::get_if<codec::Failure>(&reply)) {
        return {.fault = failure->message};
    }
    for (const auto& name : kernel::names_in(codec::utf8_of(codec::first_shown(reply).text))) {
        functions.names.push_back(codec::utf16_of(name));
    }
    return functions;
}

} // namespace pyforcalc::calc
