#pragma once

#include "workbook/code_helper.hpp"

namespace pyforcalc::calc {

struct AdviceReply {
    Advice advice;
    std::vector<std::string> references{}; // the texts given to xl whose columns the advice would know
};

// Checks a reply of the service `advice` (docs/internals/wire-format.md). Throws if it is malformed.
AdviceReply read_advice_reply(std::u16string_view reply, const CodeQuestion& question);

} // namespace pyforcalc::calc
