#include "excel/write/initialization.hpp"

#include <algorithm>
#include <array>

namespace pyforcalc::excel::write {
namespace {

// Those of READY_MODULES in the worker that Excel lacks, or has as something else.
constexpr std::array<std::pair<std::u16string_view, std::u16string_view>, 12> ready_modules{{
    {u"sp", u"sympy"},
    {u"st", u"scipy.stats"},
    {u"sm", u"statsmodels.api"},
    {u"dt", u"datetime"},
    {u"math", u"math"},
    {u"re", u"re"},
    {u"random", u"random"},
    {u"statistics", u"statistics"},
    {u"collections", u"collections"},
    {u"itertools", u"itertools"},
    {u"json", u"json"},
    {u"csv", u"csv"},
}};

// It works here too, where the file may come back.
constexpr std::u16string_view stand_in = uR"(# Where Python for Calc is absent, its decorators do nothing.
try:
    import pyforcalc
except ImportError:
    import sys as _sys, types as _types

    def _unchanged(*given, **options):
        is_bare = len(given) == 1 and callable(given[0]) and getattr(given[0], "__name__", "") != "<lambda>"
        return given[0] if is_bare else lambda target: target

    pyforcalc = _sys.modules["pyforcalc"] = _types.ModuleType("pyforcalc")
    pyforcalc.function = pyforcalc.test = pyforcalc.i_dont_know = _unchanged

)";

// Python wants these before all other statements.
std::u16string take_future_imports(std::u16string& script) {
    std::u16string imports;
    while (true) {
        const auto tokens = python_tokens(script);
        const auto found = std::ranges::adjacent_find(tokens, [](const auto& first, const auto& second) {
            return first.text == u"from" && second.text == u"__future__";
        });
        if (found == tokens.end()) {
            return imports;
        }
        auto end = script.find_first_of(u"(\n", found->begin);
        end = end != std::u16string::npos && script[end] == u'(' ? script.find(u'\n', script.find(u')', end)) : end;
        imports += script.substr(found->begin, end - found->begin) + u'\n';
        script.erase(found->begin, end - found->begin);
    }
}

} // namespace

std::u16string standard_initialization() {
    return u"import numpy as np\n"
           u"import pandas as pd\n"
           u"import matplotlib.pyplot as plt\n"
           u"import seaborn as sns\n"
           u"import statsmodels as sm\n"
           u"import excel\n"
           u"import warnings\n"
           u"\n"
           u"warnings.simplefilter('ignore')\n"
           u"\n"
           u"excel.set_xl_scalar_conversion(excel.convert_to_scalar)\n"
           u"excel.set_xl_array_conversion(excel.convert_to_dataframe)\n";
}

std::u16string initialization_for(std::u16string_view script, bool follows_excel, Words words) {
    words.merge(words_in(script));
    std::u16string before;
    if (!follows_excel) {
        std::u16string imports;
        for (const auto& [name, module] : ready_modules) {
            if (words.contains(name)) {
                imports.append(u"import ").append(module);
                imports += name == module ? u"\n" : u" as " + std::u16string(name) + u'\n';
            }
        }
        before = standard_initialization() + (imports.empty() ? u"" : u'\n' + imports) + (script.empty() ? u"" : u"\n");
    }
    if (words.contains(u"pyforcalc") && script.find(stand_in) == std::u16string_view::npos) {
        before += stand_in;
    }
    std::u16string rest(script);
    const auto first = before.empty() ? std::u16string() : take_future_imports(rest);
    return first + before + rest;
}

} // namespace pyforcalc::excel::write
