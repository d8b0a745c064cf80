#include "excel/write/package.hpp"

#include "archive/xlsx_parts.hpp"
#include "codec/utf.hpp"
#include "kernel/handle_text.hpp"

#include <algorithm>
#include <sstream>

#include <boost/algorithm/hex.hpp>
#include <boost/algorithm/string/replace.hpp>

namespace pyforcalc::excel::write {
namespace {

constexpr std::uint64_t largest_own_part = std::uint64_t{4} << 30U;

pugi::xml_node parse_into(pugi::xml_document& document, const std::string& part, std::string_view xml) {
    const auto parsed = document.load_buffer(xml.data(), xml.size(), pugi::parse_default | pugi::parse_ws_pcdata);
    if (!parsed) {
        throw std::runtime_error("its part " + part + " can't be rewritten: " + parsed.description());
    }
    return document.document_element();
}

std::string text_of(const pugi::xml_document& document) {
    std::ostringstream text;
    text << R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>)" << '\n';
    document.save(text, "", pugi::format_raw | pugi::format_no_declaration);
    // The library leaves a carriage return bare, which a reader would take for a line feed.
    return boost::replace_all_copy(std::move(text).str(), "\r", "&#13;");
}

bool looks_like_escape(std::u16string_view text) {
    constexpr std::u16string_view digits = u"0123456789abcdefABCDEF";
    return text.starts_with(u"_x") && text.find_first_not_of(digits, 2) == 6 && text[6] == u'_';
}

} // namespace

std::string Package::bytes(const std::string& part) const {
    return zip_.read(part, largest_own_part);
}

pugi::xml_node Package::root(const std::string& part) {
    const auto found = changed_.find(part);
    return found != changed_.end() ? found->second.document_element() : add(part, bytes(part));
}

pugi::xml_node Package::add(const std::string& part, std::string_view xml) {
    return parse_into(changed_[part], part, xml);
}

std::string Package::relate(const std::string& owner, const std::string& part, const std::string& type) {
    const std::filesystem::path path(owner);
    const auto list = archive::relations_part_of(owner);
    auto relations =
        zip_.has(list) || changed_.contains(list)
            ? root(list)
            : add(list, R"(<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>)");
    std::string id;
    for (auto number = std::distance(relations.begin(), relations.end()) + 1;
         id.empty() || !relations.find_child_by_attribute("Id", id.c_str()).empty(); ++number) {
        id = "rId" + std::to_string(number);
    }
    const auto relation = relations.append_child("Relationship");
    set_attribute(relation, "Id", id);
    set_attribute(relation, "Type", type);
    set_attribute(relation, "Target", std::filesystem::path(part).lexically_relative(path.parent_path()));
    return id;
}

void Package::drop_lost_custom_parts(const std::string& owner) {
    for (const auto& relation : archive::relations_of(zip_, owner)) {
        if (relation.kind == "customxml" && !zip_.has(relation.part)) {
            remove_element(root(archive::relations_part_of(owner)).find_child_by_attribute("Id", relation.id.c_str()));
        }
    }
}

void Package::declare(const std::string& part, const std::string& content_type) {
    const auto entry = root("[Content_Types].xml").append_child("Override");
    set_attribute(entry, "PartName", "/" + part);
    set_attribute(entry, "ContentType", content_type);
}

void Package::write(const std::filesystem::path& file) const {
    auto parts = zip_.names();
    for (const auto& [part, document] : changed_) {
        if (!zip_.has(part)) {
            parts.push_back(part);
        }
    }
    archive::ZipWriter zip(file);
    for (const auto& part : parts) {
        const auto changed = changed_.find(part);
        auto content = changed != changed_.end() ? text_of(changed->second) : bytes(part);
        if (part.ends_with(".xml") && std::ranges::count(with_handles_, part) == 0) {
            content = without_handle_tokens(content);
        }
        zip.add(part, content, part != "mimetype" && !part.ends_with('/'));
    }
    zip.finish();
}

std::vector<pugi::xml_node> elements_named(const pugi::xml_node& root, const std::string& name) {
    std::vector<pugi::xml_node> found;
    root.find_node([&](const pugi::xml_node& node) {
        if (node.name() == name) {
            found.push_back(node);
        }
        return false;
    });
    return found;
}

void remove_element(const pugi::xml_node& element) {
    element.parent().remove_child(element);
}

void set_attribute(pugi::xml_node element, const char* name, const std::string& value) {
    auto attribute = element.attribute(name);
    (attribute.empty() ? element.append_attribute(name) : attribute).set_value(value.c_str());
}

std::string without_handle_tokens(std::string_view text) {
    static const auto token_size = codec::utf8_of(kernel::handle_text(u"", {})).size();
    std::string visible;
    std::size_t done = 0;
    for (auto at = text.find(start_of_handle_token); at != std::string_view::npos;
         at = text.find(start_of_handle_token, std::max(at + 1, done))) {
        if (kernel::handle_id_in(codec::utf16_of(text.substr(at, token_size)))) {
            visible += text.substr(done, at - done);
            done = at + token_size;
        }
    }
    return visible.append(text.substr(done));
}

std::string escaped(std::u16string_view text) {
    std::u16string safe;
    for (; !text.empty(); text.remove_prefix(1)) {
        const char16_t unit = text.front();
        if ((unit < u' ' && unit != u'\n' && unit != u'\t') || unit >= 0xFFFE || looks_like_escape(text)) {
            safe += u"_x" + boost::algorithm::hex(std::u16string(1, unit)) + u'_';
        } else {
            safe += unit;
        }
    }
    return codec::utf8_of(safe);
}

} // namespace pyforcalc::excel::write
