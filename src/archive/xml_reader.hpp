#pragma once

#include "archive/zip.hpp"

#include <optional>

namespace pyforcalc::archive {

// A start tag. It is valid only during the call that is given it.
class XmlTag {
public:
    XmlTag(std::string_view full_name, const char** attributes) : full_name_(full_name), attributes_(attributes) {}

    // Names are without their prefixes.
    [[nodiscard]] std::string_view name() const;
    // The first attribute of this name, in a namespace whose URI holds `in_namespace`.
    [[nodiscard]] std::optional<std::string_view> find(std::string_view name, std::string_view in_namespace = {}) const;
    // Empty if it has none.
    [[nodiscard]] std::string_view operator[](std::string_view name) const { return find(name).value_or(""); }

private:
    std::string_view full_name_;
    const char** attributes_;
};

struct XmlEvents {
    std::function<void(const XmlTag&)> on_start{};
    std::function<void(std::string_view name)> on_end{};
    std::function<void(std::string_view piece)> on_text{}; // in UTF-8; one text may come in several pieces
};

// Reads XML as `source` hands it over, in little memory. Throws BadFile, which calls it `part`, if it is malformed, has
// a DOCTYPE, nests too deeply or has a huge tag. What an event throws passes through.
void read_xml(std::string_view part, const std::function<void(const TakeBytes&)>& source, const XmlEvents& events);
void read_xml(const ZipReader& zip, std::string_view part, std::uint64_t most_bytes, const XmlEvents& events);

} // namespace pyforcalc::archive
