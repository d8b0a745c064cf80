#include "office/options.hpp"

#include "formula/functions.hpp"
#include "kernel/settings.hpp"
#include "office/document.hpp"
#include "office/strings.hpp"
#include "office/user_properties.hpp"

#include <com/sun/star/sheet/FormulaLanguage.hpp>
#include <com/sun/star/sheet/FormulaMapGroup.hpp>
#include <com/sun/star/sheet/XFormulaOpCodeMapper.hpp>

#include <algorithm>
#include <set>

namespace pyforcalc::calc {
namespace {

constexpr std::uint64_t missing_values_version = 1;
constexpr const char* missing_values_property = "PyForCalc.MissingValues";
constexpr const char* excel_property = "PyForCalc.FromExcel";
// As the file and the wire spell each MissingValues.
constexpr std::array<std::string_view, 4> missing_values_words{"", "blank", "num", "na"};

std::string word_for(MissingValues choice) {
    return std::string(missing_values_words.at(static_cast<std::size_t>(choice)));
}

std::string stored_form_of(MissingValues choice) {
    return "version=" + std::to_string(missing_values_version) + " missing=" + word_for(choice);
}

// Refuses a later version.
std::optional<std::string> stored_missing_values(const Reference<css::beans::XPropertySet>& document) {
    const auto stored = stored_properties(document, missing_values_property);
    const auto found = stored.find(missing_values_property);
    if (found == stored.end()) {
        return std::nullopt;
    }
    constexpr std::string_view label = "version=";
    const auto field = std::string_view(found->second).substr(0, found->second.find(' '));
    const auto version = field.starts_with(label) ? number_in<std::uint64_t>(field.substr(label.size())) : std::nullopt;
    if (version && *version > missing_values_version) {
        throw kernel::Refusal("The workbook's option for missing values is stored in format " +
                              std::to_string(*version) + ", which needs a later version of Python for Calc");
    }
    return found->second;
}

// Calc lists the functions of add-ins with its own.
std::u16string function_names(const Document& document) {
    namespace language = css::sheet::FormulaLanguage;
    std::set<std::u16string> names;
    const auto mapper = document.create<css::sheet::XFormulaOpCodeMapper>("com.sun.star.sheet.FormulaOpCodeMapper");
    for (const auto spelling : {language::ENGLISH, language::NATIVE}) {
        const auto entries = mapper->getAvailableMappings(spelling, css::sheet::FormulaMapGroup::FUNCTIONS);
        for (const auto& entry : items(entries)) {
            names.insert(to_utf16(entry.Name.toAsciiUpperCase()));
        }
    }
    for (const auto* function : own::all) {
        names.emplace(function->short_name);
    }
    std::u16string list;
    for (const auto& name : names) {
        if (!name.empty() && name.find_first_of(u" \t\n#") == std::u16string::npos) {
            list += (list.empty() ? u"" : u" ") + name;
        }
    }
    return list;
}

// Any other would reach the worker as the name of another folder.
bool fits_in_a_field(const std::string& path) {
    return to_utf8(from_utf8(path)) == path && path.find_first_of("\t\n\r") == std::string::npos;
}

} // namespace

std::string_view name_of(MissingValues choice) {
    return missing_values_names.at(static_cast<std::size_t>(choice));
}

MissingValues missing_values_named(std::string_view name) {
    const auto* found = std::ranges::find(missing_values_names, name);
    if (found == missing_values_names.end()) {
        throw std::invalid_argument(R"(Missing values can be "blank", "#NUM!", "#N/A", or "" for the default; not ")" +
                                    std::string(name) + '"');
    }
    return static_cast<MissingValues>(found - missing_values_names.begin());
}

MissingValues read_missing_values(const Reference<css::beans::XPropertySet>& document) {
    const auto stored = document.is() ? stored_missing_values(document) : std::nullopt;
    if (!stored) {
        return MissingValues::unset;
    }
    for (const auto choice : {MissingValues::blank, MissingValues::num, MissingValues::na}) {
        if (*stored == stored_form_of(choice)) {
            return choice;
        }
    }
    throw kernel::Refusal(std::string("The workbook's option for missing values is damaged (document property ") +
                          missing_values_property + "); set it again, under Python > Initialization Script");
}

void write_missing_values(const Reference<css::beans::XPropertySet>& document, MissingValues choice) {
    stored_missing_values(document);
    StoredProperties wanted;
    if (choice != MissingValues::unset) {
        wanted[missing_values_property] = stored_form_of(choice);
    }
    store_properties(document, missing_values_property, wanted);
}

bool follows_excel(const Reference<css::beans::XPropertySet>& document) {
    return document.is() && stored_properties(document, excel_property).contains(excel_property);
}

void set_follows_excel(const Reference<css::beans::XPropertySet>& document, bool follows) {
    store_properties(document, excel_property,
                     follows ? StoredProperties{{excel_property, "version=1"}} : StoredProperties{});
}

std::u16string worker_options(const Reference<css::beans::XPropertySet>& document, std::u16string_view script,
                              const std::filesystem::path& folder_if_trusted) {
    std::u16string lines;
    const auto add = [&](const std::u16string& option, const std::u16string& value) {
        lines += (lines.empty() ? u"" : u"\n") + option + u'\t' + value;
    };
    if (const auto missing = read_missing_values(document); missing != MissingValues::unset) {
        add(u"missing", to_utf16(from_utf8(word_for(missing))));
    }
    if (follows_excel(document)) {
        add(u"excel", u"1");
    }
    if (may_define_functions(script)) {
        add(u"taken", function_names(Document(document)));
    }
    if (const auto folder = folder_if_trusted.string(); !folder.empty() && fits_in_a_field(folder)) {
        add(u"folder", to_utf16(from_utf8(folder)));
    }
    return lines;
}

} // namespace pyforcalc::calc
