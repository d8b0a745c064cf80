#pragma once

#include "archive/zip.hpp"

#include <pugixml.hpp>

namespace pyforcalc::excel::write {

// A zip file that Calc has just written, with changes to some of its parts. The others are copied.
class Package {
public:
    explicit Package(const std::filesystem::path& file) : zip_(file) {}

    [[nodiscard]] const archive::ZipReader& zip() const { return zip_; }
    // As Calc wrote it.
    [[nodiscard]] std::string bytes(const std::string& part) const;
    // The part's root element, to change.
    pugi::xml_node root(const std::string& part);
    pugi::xml_node add(const std::string& part, std::string_view xml);

    // For an .xlsx file. The first gives the new relationship's id.
    std::string relate(const std::string& owner, const std::string& part, const std::string& type);
    void declare(const std::string& part, const std::string& content_type);
    // LibreOffice 26.8 can name a custom part that it doesn't write, which makes the file an invalid package.
    void drop_lost_custom_parts(const std::string& owner);

    // No handle keeps its invisible characters, except in the parts that `keep_handles_in` was given.
    void write(const std::filesystem::path& file) const;
    void keep_handles_in(const std::string& part) { with_handles_.push_back(part); }

private:
    archive::ZipReader zip_;
    std::map<std::string, pugi::xml_document> changed_;
    std::vector<std::string> with_handles_;
};

// Every element below `root` that has this name, in the file's order.
std::vector<pugi::xml_node> elements_named(const pugi::xml_node& root, const std::string& name);
void remove_element(const pugi::xml_node& element);
void set_attribute(pugi::xml_node element, const char* name, const std::string& value);

// The first bytes of a handle's invisible characters.
inline constexpr std::string_view start_of_handle_token = "\xE2\x81";
std::string without_handle_tokens(std::string_view text);

// With _xHHHH_ for what XML can't hold, as .xlsx files have it.
std::string escaped(std::u16string_view text);

} // namespace pyforcalc::excel::write
