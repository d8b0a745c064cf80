#include "excel/write/python_parts.hpp"

#include "codec/utf.hpp"
#include "excel/write/initialization.hpp"

#include <algorithm>

namespace pyforcalc::excel::write {
namespace {

std::string microsoft(const char* rest) {
    return std::string("http://schemas.microsoft.com/office/") + rest;
}

std::string open_xml(const char* rest) {
    return std::string("http://schemas.openxmlformats.org/") + rest;
}

std::string excel_type(const char* name) {
    return std::string("application/vnd.ms-excel.") + name + "+xml";
}

// Excel blocks the code of a workbook whose environment it doesn't know.
constexpr const char* known_environment = "{882DD1B0-6546-4DFA-8A08-902A380B44EA}";
constexpr std::size_t longest_description = 255;
// The CalcOrigin of a picture that Python made.
constexpr const char* made_by_python = "9";

constexpr std::string_view number_structure =
    R"(<s t="_python"><k n="Python_type" t="s"/><k n="Python_typeName" t="s"/><k n="Python_str" t="s"/>)"
    R"(<k n="basicValue"/></s>)";
constexpr std::string_view text_structure =
    R"(<s t="_python"><k n="Python_type" t="s"/><k n="Python_typeName" t="s"/><k n="Python_str" t="s"/>)"
    R"(<k n="basicValue" t="s"/></s>)";
constexpr std::string_view object_structure =
    R"(<s t="_python"><k n="Python_type" t="s"/><k n="Python_typeName" t="s"/><k n="Python_str" t="s"/>)"
    R"(<k n="preview" t="r"/></s>)";
constexpr std::string_view preview_structure = R"(<s t="_entity"><k n="_DisplayString" t="s"/></s>)";
constexpr std::string_view image_preview_structure =
    R"(<s t="_entity"><k n="_DisplayString" t="s"/><k n="image" t="r"/></s>)";
constexpr std::string_view image_structure =
    R"(<s t="_localImage"><k n="_rvRel:LocalImageIdentifier" t="i"/><k n="CalcOrigin" t="i"/></s>)";

// A handle's label has only the last part of its type's name.
std::string class_named(const std::string& name) {
    const std::map<std::string, std::string> modules{
        {"DataFrame", "pandas.core.frame."}, {"Series", "pandas.core.series."}, {"ndarray", "numpy."}};
    const auto found = modules.find(name);
    return "<class '" + (found == modules.end() ? "" : found->second) + name + "'>";
}

void add_text(pugi::xml_node parent, const char* name, const std::string& text) {
    auto element = parent.append_child(name);
    if (text.find_first_of(" \n\t") != std::string::npos) {
        set_attribute(element, "xml:space", "preserve");
    }
    element.text().set(text.c_str());
}

std::string counted(const std::string& element, const std::string& attributes, std::size_t count,
                    const std::string& content) {
    return count == 0 ? ""
                      : "<" + element + attributes + " count=\"" + std::to_string(count) + "\">" + content + "</" +
                            element + ">";
}

} // namespace

std::size_t PythonParts::add_script(const std::u16string& script) {
    const auto [entry, is_new] = script_numbers_.emplace(script, scripts_.size());
    if (is_new) {
        scripts_.push_back(script);
    }
    return entry->second;
}

void PythonParts::make_dynamic(const FormulaCell& formula) {
    has_dynamic_arrays_ = true;
    set_attribute(formula.cell, "cm", "1");
    auto text = formula.cell.child("f");
    text.remove_attribute("aca");
    set_attribute(text, "t", "array");
    set_attribute(text, "ref", address_of(formula.block));
}

std::size_t PythonParts::add_rich_value(std::string_view structure, RichValue value) {
    value.structure = std::ranges::find(structures_, structure) - structures_.begin();
    if (value.structure == structures_.size()) {
        structures_.push_back(structure);
    }
    rich_values_.push_back(std::move(value));
    return rich_values_.size() - 1;
}

std::size_t PythonParts::add_image(const std::string& part) {
    images_.push_back(part);
    return add_rich_value(image_structure, {.values = {std::to_string(images_.size() - 1), made_by_python}});
}

std::size_t PythonParts::add_object(const std::string& type, const std::string& name, const std::string& text,
                                    std::size_t preview) {
    return add_rich_value(object_structure, {.values = {type, name, text, std::to_string(preview)}});
}

void PythonParts::attach(pugi::xml_node cell, std::size_t rich_value, bool hides_value) {
    attached_.push_back(rich_value);
    set_attribute(cell, "vm", std::to_string(attached_.size()));
    if (hides_value) {
        set_attribute(cell, "t", "e");
        cell.child("v").text().set("#VALUE!");
    }
}

void PythonParts::cache_basic_value(pugi::xml_node cell) {
    const std::string value = cell.child_value("v");
    const bool is_text = std::string_view(cell.attribute("t").value()) == "str";
    const std::string name = is_text ? "str" : value.find_first_of(".eE") == std::string::npos ? "int" : "float";
    const auto text = escaped(archive::unescaped(value).substr(0, longest_description));
    attach(cell,
           add_rich_value(is_text ? text_structure : number_structure,
                          {.values = {class_named(name), name, text, value}, .basic_value = value, .is_text = is_text}),
           false);
}

void PythonParts::cache_object(pugi::xml_node cell, std::u16string_view label, std::u16string_view preview) {
    const auto name = escaped(label.substr(0, label.find(u' ')));
    const auto text = escaped((preview.empty() ? label : preview).substr(0, longest_description));
    attach(cell, add_object(class_named(name), name, text, add_rich_value(preview_structure, {.values = {name}})),
           true);
}

void PythonParts::cache_picture(pugi::xml_node cell, const std::string& image_part) {
    attach(cell, add_image(image_part), true);
}

void PythonParts::cache_picture_object(pugi::xml_node cell, const std::string& image_part) {
    const auto preview =
        add_rich_value(image_preview_structure, {.values = {"Image", std::to_string(add_image(image_part))}});
    attach(cell,
           add_object("<class 'PIL.PngImagePlugin.PngImageFile'>", "PngImageFile",
                      "<PIL.PngImagePlugin.PngImageFile image>", preview),
           true);
}

void PythonParts::write_cached_values() {
    if (has_dynamic_arrays_) {
        write_metadata();
    }
    if (!rich_values_.empty()) {
        write_rich_values();
    }
    if (!images_.empty()) {
        write_images();
    }
}

pugi::xml_node PythonParts::add_part(const std::string& name, const std::string& relation,
                                     const std::string& content_type, const std::string& xml) {
    auto& package = book_.package();
    package.relate(book_.parts().workbook, name, relation);
    package.declare(name, content_type);
    return package.add(name, xml);
}

void PythonParts::write_code(const std::u16string& initialization) {
    auto root = add_part("xl/python.xml", microsoft("2023/09/relationships/Python"), excel_type("python"),
                         "<python xmlns=\"" + microsoft("spreadsheetml/2023/python") + "\"/>");
    auto environment = root.append_child("environmentDefinition");
    set_attribute(environment, "id", known_environment);
    const auto start = environment.append_child("initialization");
    if (initialization != standard_initialization()) {
        set_attribute(start, "userModified", "1");
    }
    add_text(start, "code", escaped(initialization));
    // The schema allows no empty list.
    auto list = scripts_.empty() ? pugi::xml_node() : root.append_child("pythonScripts");
    for (const auto& script : scripts_) {
        add_text(list.append_child("pythonScript"), "code", escaped(script));
    }
}

void PythonParts::write_metadata() {
    const std::string behaviour = R"( minSupportedVersion="120000" copy="1" pasteAll="1" pasteValues="1" merge="1")"
                                  R"( splitFirst="1" rowColShift="1" clearFormats="1" clearComments="1" assign="1")"
                                  R"( coerce="1")";
    const auto types = R"(<metadataType name="XLDAPR")" + behaviour + R"( cellMeta="1"/>)" +
                       (attached_.empty() ? "" : R"(<metadataType name="XLRICHVALUE")" + behaviour + "/>");
    const std::string dynamic = R"(<bk><extLst><ext uri="{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}">)"
                                R"(<xda:dynamicArrayProperties fDynamic="1" fCollapsed="0"/></ext></extLst></bk>)";
    std::string rich;
    std::string records;
    for (std::size_t number = 0; number < attached_.size(); ++number) {
        rich += R"(<bk><extLst><ext uri="{3e2802c4-a4d2-4d8b-9148-e3be6c30e623}"><xlrd:rvb i=")" +
                std::to_string(attached_[number]) + R"("/></ext></extLst></bk>)";
        records += R"(<bk><rc t="2" v=")" + std::to_string(number) + R"("/></bk>)";
    }
    add_part("xl/metadata.xml", open_xml("officeDocument/2006/relationships/sheetMetadata"),
             "application/vnd.openxmlformats-officedocument.spreadsheetml.sheetMetadata+xml",
             "<metadata xmlns=\"" + open_xml("spreadsheetml/2006/main") + "\" xmlns:xlrd=\"" +
                 microsoft("spreadsheetml/2017/richdata") + "\" xmlns:xda=\"" +
                 microsoft("spreadsheetml/2017/dynamicarray") + "\">" +
                 counted("metadataTypes", "", attached_.empty() ? 1 : 2, types) +
                 counted("futureMetadata", R"( name="XLDAPR")", 1, dynamic) +
                 counted("futureMetadata", R"( name="XLRICHVALUE")", attached_.size(), rich) +
                 counted("cellMetadata", "", 1, R"(<bk><rc t="1" v="0"/></bk>)") +
                 counted("valueMetadata", "", attached_.size(), records) + "</metadata>");
}

void PythonParts::write_rich_values() {
    const auto space = " xmlns=\"" + microsoft("spreadsheetml/2017/richdata") + "\"";
    std::string structures;
    for (const auto structure : structures_) {
        structures += structure;
    }
    add_part("xl/richData/rdrichvaluestructure.xml", microsoft("2017/06/relationships/rdRichValueStructure"),
             excel_type("rdrichvaluestructure"), counted("rvStructures", space, structures_.size(), structures));
    auto root = add_part("xl/richData/rdrichvalue.xml", microsoft("2017/06/relationships/rdRichValue"),
                         excel_type("rdrichvalue"), counted("rvData", space, rich_values_.size(), ""));
    for (const auto& rich : rich_values_) {
        const auto element = root.append_child("rv");
        set_attribute(element, "s", std::to_string(rich.structure));
        if (rich.basic_value) {
            add_text(element, "fb", *rich.basic_value);
        }
        if (rich.is_text) {
            set_attribute(element.child("fb"), "t", "s");
        }
        for (const auto& value : rich.values) {
            add_text(element, "v", value);
        }
    }
}

void PythonParts::write_images() {
    const std::string part = "xl/richData/richValueRel.xml";
    auto root = add_part(part, microsoft("2022/10/relationships/richValueRel"), excel_type("richvaluerel"),
                         "<richValueRels xmlns=\"" + microsoft("spreadsheetml/2022/richvaluerel") + "\" xmlns:r=\"" +
                             open_xml("officeDocument/2006/relationships") + "\"/>");
    for (const auto& image : images_) {
        set_attribute(root.append_child("rel"), "r:id",
                      book_.package().relate(part, image, open_xml("officeDocument/2006/relationships/image")));
    }
}

} // namespace pyforcalc::excel::write
