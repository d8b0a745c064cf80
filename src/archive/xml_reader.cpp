#include "archive/xml_reader.hpp"

#include <expat.h>

namespace pyforcalc::archive {
namespace {

// Expat puts it between a namespace's URI and the name.
constexpr char separator = '\n';

std::string_view local_name(std::string_view name) {
    return name.substr(name.rfind(separator) + 1);
}

class XmlParser {
public:
    XmlParser(std::string_view part, const XmlEvents& events) : part_(part), events_(events) {
        if (!parser_) {
            throw std::bad_alloc();
        }
        XML_SetUserData(parser_.get(), this);
        XML_SetElementHandler(
            parser_.get(),
            [](void* self, const char* name, const char** attributes) {
                handle(self, [&](XmlParser& own) { own.start({name, attributes}); });
            },
            [](void* self, const char* name) { handle(self, [&](XmlParser& own) { own.end(local_name(name)); }); });
        XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int length) {
            handle(self, [&](XmlParser& own) {
                if (own.events_.on_text) {
                    own.events_.on_text({text, static_cast<std::size_t>(length)});
                }
            });
        });
        XML_SetStartDoctypeDeclHandler(parser_.get(), [](void* self, const char*, const char*, const char*, int) {
            handle(self, [](XmlParser& own) { own.refuse("has a DOCTYPE"); });
        });
    }

    void feed(std::string_view bytes, bool is_last) {
        // Expat keeps a tag or a comment whole until it ends.
        constexpr std::size_t longest_tag = std::size_t{8} << 20U;
        if (bytes_since_event_ > longest_tag) {
            refuse("has a tag of more than " + std::to_string(longest_tag >> 20U) + " MB");
        }
        bytes_since_event_ += bytes.size();
        const auto status = XML_Parse(parser_.get(), bytes.data(), static_cast<int>(bytes.size()), is_last ? 1 : 0);
        if (thrown_) {
            std::rethrow_exception(thrown_);
        }
        if (status != XML_STATUS_OK) {
            refuse("is damaged (" + std::string(XML_ErrorString(XML_GetErrorCode(parser_.get()))) + ", in line " +
                   std::to_string(XML_GetCurrentLineNumber(parser_.get())) + ")");
        }
    }

private:
    // No exception may pass through expat, which is C.
    template <typename Work>
    static void handle(void* self, Work work) {
        auto& own = *static_cast<XmlParser*>(self);
        own.bytes_since_event_ = 0;
        try {
            if (!own.thrown_) {
                work(own);
            }
        } catch (...) {
            own.thrown_ = std::current_exception();
            XML_StopParser(own.parser_.get(), XML_FALSE);
        }
    }

    void start(const XmlTag& tag) {
        constexpr int deepest = 256;
        if (++depth_ > deepest) {
            refuse("is nested more than " + std::to_string(deepest) + " levels deep");
        }
        if (events_.on_start) {
            events_.on_start(tag);
        }
    }

    void end(std::string_view name) {
        --depth_;
        if (events_.on_end) {
            events_.on_end(name);
        }
    }

    [[noreturn]] void refuse(const std::string& what) const {
        throw BadFile("its part " + std::string(part_) + " " + what);
    }

    std::string_view part_;
    const XmlEvents& events_;
    std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreateNS(nullptr, separator),
                                                                    XML_ParserFree};
    std::exception_ptr thrown_;
    std::size_t bytes_since_event_ = 0;
    int depth_ = 0;
};

} // namespace

std::string_view XmlTag::name() const {
    return local_name(full_name_);
}

std::optional<std::string_view> XmlTag::find(std::string_view name, std::string_view in_namespace) const {
    for (const auto* const* pair = attributes_; pair[0] != nullptr; pair += 2) {
        const std::string_view full = pair[0];
        if (local_name(full) == name &&
            full.substr(0, full.size() - name.size()).find(in_namespace) != std::string_view::npos) {
            return pair[1];
        }
    }
    return std::nullopt;
}

void read_xml(std::string_view part, const std::function<void(const TakeBytes&)>& source, const XmlEvents& events) {
    XmlParser parser(part, events);
    source([&](std::string_view bytes) { parser.feed(bytes, false); });
    parser.feed({}, true);
}

void read_xml(const ZipReader& zip, std::string_view part, std::uint64_t most_bytes, const XmlEvents& events) {
    read_xml(part, [&](const TakeBytes& take) { zip.read(part, most_bytes, take); }, events);
}

} // namespace pyforcalc::archive
