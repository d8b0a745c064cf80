#include "excel/read/stored_code.hpp"

#include <algorithm>

namespace pyforcalc::excel {
namespace {

constexpr std::u16string_view usual_initialization = uR"(import numpy as np
import pandas as pd
import matplotlib.pyplot as plt
import seaborn as sns
import statsmodels as sm
import excel
import warnings

warnings.simplefilter('ignore')

excel.set_xl_scalar_conversion(excel.convert_to_scalar)
excel.set_xl_array_conversion(excel.convert_to_dataframe)
)";

void read_code_part(PartReader& reader, const std::string& part, StoredCode& code) {
    constexpr std::size_t most_scripts = 100'000;
    constexpr std::size_t longest_script = 1'000'000;
    std::optional<std::string> text;
    bool is_in_initialization = false;
    bool is_in_script = false;
    const auto on_start = [&](const archive::XmlTag& tag) {
        is_in_initialization |= tag.name() == "initialization";
        if (tag.name() == "pythonScript") {
            is_in_script = true;
            code.scripts.emplace_back();
            check_count(code.scripts.size(), most_scripts, part, "scripts");
        } else if (tag.name() == "code" && (is_in_initialization || is_in_script)) {
            text.emplace();
        }
    };
    const auto on_end = [&](std::string_view name) {
        if (name == "code" && text) {
            (is_in_script ? code.scripts.back() : code.initialization) = archive::unescaped(*text);
            text.reset();
        }
        is_in_initialization &= name != "initialization";
        is_in_script &= name != "pythonScript";
    };
    const auto on_text = [&](std::string_view piece) {
        if (text) {
            check_count(text->append(piece).size(), longest_script, part, "bytes in one script");
        }
    };
    reader.read_xml(part, {.on_start = on_start, .on_end = on_end, .on_text = on_text});
}

} // namespace

bool StoredCode::is_in(const archive::ZipReader& zip) {
    const auto own = archive::relations_of(zip, "");
    const auto workbook = std::ranges::find(own, "officedocument", &archive::Relation::kind);
    return workbook != own.end() &&
           std::ranges::any_of(archive::relations_of(zip, workbook->part), [](const archive::Relation& relation) {
               return relation.kind == "python" || relation.kind == "pythonscripts";
           });
}

StoredCode StoredCode::read(PartReader& reader, const archive::XlsxParts& parts) {
    StoredCode code{.initialization = std::u16string(usual_initialization), .scripts = {}};
    for (const auto* kind : {"python", "pythonscripts"}) {
        if (const auto part = parts.part_of_kind(kind); part && code.scripts.empty()) {
            read_code_part(reader, *part, code);
        }
    }
    return code;
}

} // namespace pyforcalc::excel
