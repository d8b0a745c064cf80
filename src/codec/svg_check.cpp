#include "codec/svg_check.hpp"

#include <algorithm>
#include <memory>

#include <expat.h>

namespace pyforcalc::codec {
namespace {

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return lower;
}

// Prefixes are dropped, not resolved: the office is lax about them too.
std::string local_name(std::string_view name) {
    return lower_case(name.substr(name.rfind(':') + 1));
}

std::string_view after_any_of(std::string_view text, std::string_view letters) {
    return text.substr(std::min(text.find_first_not_of(letters), text.size()));
}

// The office goes by a picture's first bytes, whatever type is named.
bool is_inner_link(std::string_view link) {
    const auto is_embedded = [&](std::string_view header, std::string_view signature) {
        return link.starts_with(header) && after_any_of(link.substr(header.size()), " \t\r\n").starts_with(signature);
    };
    return link.starts_with('#') || is_embedded("data:image/png;base64,", "iVBORw0KGg") ||
           is_embedded("data:image/jpeg;base64,", "/9j/");
}

std::string without_css_comments(std::string_view style) {
    std::string kept;
    for (auto start = style.find("/*"); start != std::string_view::npos; start = style.find("/*")) {
        kept += style.substr(0, start);
        style.remove_prefix(std::min(style.find("*/", start + 2), style.size() - 2) + 2);
    }
    return kept.append(style);
}

bool has_outer_reference(std::string_view style) {
    // An escape could spell any of the others.
    for (const std::string_view word : {"\\", "@import", "src(", "image(", "image-set("}) {
        if (style.find(word) != std::string_view::npos) {
            return true;
        }
    }
    for (auto at = style.find("url"); at != std::string_view::npos; at = style.find("url", at + 1)) {
        const auto rest = after_any_of(style.substr(at + 3), " \t\r\n");
        if (rest.starts_with('(') && !after_any_of(rest.substr(1), " \t\r\n'\"").starts_with('#')) {
            return true;
        }
    }
    return false;
}

class SvgChecker {
public:
    std::optional<std::string> check(std::string_view svg) {
        if (!parser_) {
            throw std::bad_alloc();
        }
        listen();
        constexpr std::size_t chunk = 1 << 26;
        do {
            const auto size = std::min(svg.size(), chunk);
            if (XML_Parse(parser_.get(), svg.data(), static_cast<int>(size), static_cast<int>(size == svg.size())) !=
                XML_STATUS_OK) {
                return fault_ != nullptr ? std::string(fault_)
                                         : std::string("it isn't well-formed XML (") +
                                               XML_ErrorString(XML_GetErrorCode(parser_.get())) + ")";
            }
            svg.remove_prefix(size);
        } while (!svg.empty());
        return std::nullopt;
    }

private:
    // No exception may pass through the parser, which is C.
    template <auto method, typename... Arguments>
    static void handle(void* self, Arguments... arguments) noexcept {
        try {
            (static_cast<SvgChecker*>(self)->*method)(arguments...);
        } catch (const std::exception&) {
            static_cast<SvgChecker*>(self)->reject("it is too large to check");
        }
    }

    void listen() {
        XML_SetUserData(parser_.get(), this);
        XML_SetElementHandler(parser_.get(), handle<&SvgChecker::start_element>, handle<&SvgChecker::end_element>);
        XML_SetCharacterDataHandler(parser_.get(), handle<&SvgChecker::text>);
        XML_SetStartDoctypeDeclHandler(parser_.get(), handle<&SvgChecker::document_type>);
        XML_SetProcessingInstructionHandler(parser_.get(), handle<&SvgChecker::instruction>);
    }

    void reject(const char* fault) noexcept {
        if (fault_ == nullptr) {
            fault_ = fault;
            XML_StopParser(parser_.get(), XML_FALSE);
        }
    }

    void document_type(const char* /*name*/, const char* system_id, const char* /*public_id*/, int has_subset) {
        if (system_id != nullptr || has_subset != 0) {
            reject("its DOCTYPE names another file or declares entities");
        }
    }

    void instruction(const char* /*target*/, const char* /*data*/) {
        reject("it has a processing instruction, such as xml-stylesheet");
    }

    void start_element(const char* qualified_name, const char** attributes) {
        constexpr int deepest = 256; // the office reads by recursion
        const auto name = local_name(qualified_name);
        if (++depth_ == 1 && name != "svg") {
            reject("its root element isn't svg");
        } else if (depth_ > deepest) {
            reject("its elements nest too deeply");
        } else if (name == "script" || name == "handler" || name == "foreignobject") {
            reject("it holds a script or a foreign object");
        } else if (name == "style" && style_depth_ == 0) {
            style_depth_ = depth_;
        }
        for (; *attributes != nullptr; attributes += 2) {
            check_attribute(local_name(attributes[0]), attributes[1]);
        }
    }

    void check_attribute(std::string_view name, std::string_view value) {
        const auto is_link = [](std::string_view word) { return word == "href" || word == "src" || word == "base"; };
        if (name.starts_with("on")) {
            reject("it holds a script");
        } else if (is_link(name)) {
            if (name == "base" || !is_inner_link(value)) {
                reject("it links to something other than its own elements or an embedded PNG or JPEG");
            }
        } else if (name == "attributename" && (is_link(local_name(value)) || local_name(value).starts_with("on"))) {
            reject("it animates a link or a script");
        } else {
            check_style(value);
        }
    }

    void text(const char* letters, int length) {
        if (style_depth_ != 0) {
            style_.append(letters, length);
        }
    }

    void end_element(const char* /*name*/) {
        if (depth_-- == style_depth_) {
            check_style(style_);
            style_.clear();
            style_depth_ = 0;
        }
    }

    void check_style(std::string_view style) {
        if (const auto lower = lower_case(style);
            has_outer_reference(lower) || has_outer_reference(without_css_comments(lower))) {
            reject("a style refers to something outside it");
        }
    }

    std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate(nullptr), XML_ParserFree};
    const char* fault_ = nullptr;
    int depth_ = 0;
    int style_depth_ = 0;
    std::string style_;
};

} // namespace

std::optional<std::string> svg_fault(std::string_view svg) {
    return SvgChecker().check(svg);
}

} // namespace pyforcalc::codec
