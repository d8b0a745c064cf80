#include "office/trust/source.hpp"

#include "office/scoped.hpp"
#include "office/strings.hpp"

#include <com/sun/star/container/XChild.hpp>
#include <com/sun/star/frame/XDesktop.hpp>
#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/frame/XStorable.hpp>
#include <com/sun/star/io/XSeekable.hpp>
#include <com/sun/star/io/XStream.hpp>
#include <osl/file.hxx>
#include <osl/thread.h>

#include <algorithm>
#include <cstring>

namespace pyforcalc::calc {
namespace {

Reference<css::io::XInputStream> source_stream(const Reference<XInterface>& document) {
    Reference<css::io::XInputStream> input;
    Reference<css::io::XStream> stream;
    load_argument(document, "InputStream") >>= input;
    load_argument(document, "Stream") >>= stream;
    return input.is() || !stream.is() ? input : stream->getInputStream();
}

std::string digest_of_stream(const Reference<css::io::XInputStream>& input) {
    const auto seekable = as<css::io::XSeekable>(input);
    const AtExit restore([&, position = seekable->getPosition()] { seekable->seek(position); });
    seekable->seek(0);
    Sequence<sal_Int8> bytes;
    return environment::digest_of([&](std::span<std::byte> buffer) {
        const auto count = input->readBytes(bytes, static_cast<sal_Int32>(buffer.size()));
        const auto size = std::min({static_cast<std::size_t>(count), items(bytes).size(), buffer.size()});
        std::memcpy(buffer.data(), bytes.getConstArray(), size);
        return size;
    });
}

// File > Reload reads from the location, with the old document's arguments, and after a save those have no UCBContent.
// It adds an empty Referer, and the old document stays open meanwhile. One from a caller's input stream is read-only.
bool is_reload_after_save(const Reference<XComponentContext>& context, const Reference<XInterface>& document) {
    if (load_argument(document, "Referer") != Any(OUString()) || load_argument(document, "ReadOnly") == Any(true)) {
        return false;
    }
    const auto location = as<css::frame::XStorable>(document)->getLocation();
    const auto desktop = create<css::frame::XDesktop>(context, "com.sun.star.frame.Desktop");
    for (const auto others = desktop->getComponents()->createEnumeration(); others->hasMoreElements() != 0;) {
        const Reference<css::frame::XStorable> other(others->nextElement(), css::uno::UNO_QUERY);
        if (other.is() && other != document && other->getLocation() == location &&
            !load_argument(other, "UCBContent").hasValue()) {
            return true;
        }
    }
    return false;
}

} // namespace

Any load_argument(const Reference<XInterface>& document, const OUString& name) {
    const auto arguments = as<css::frame::XModel>(document)->getArgs();
    const auto found = std::ranges::find(items(arguments), name, &css::beans::PropertyValue::Name);
    return found != items(arguments).end() ? found->Value : Any();
}

std::optional<std::filesystem::path> local_path(const OUString& url) {
    OUString path;
    if (!url.startsWithIgnoreAsciiCase("file:") ||
        osl::FileBase::getSystemPathFromFileURL(url, path) != osl::FileBase::E_None || !path.startsWith("/")) {
        return std::nullopt;
    }
    // The encoding in which the office itself opens files.
    return rtl::OUStringToOString(path, osl_getThreadTextEncoding()).getStr();
}

std::optional<environment::FileVersion> file_behind(const Reference<XInterface>& document) {
    std::optional<environment::FileVersion> file;
    std::ignore = error_of([&] {
        // Unlike the model's URL, the location is there from the start of loading.
        const auto path = local_path(as<css::frame::XStorable>(document)->getLocation());
        const bool is_derived = load_argument(document, "AsTemplate") == Any(true) ||
                                load_argument(document, "RepairPackage") == Any(true) ||
                                load_argument(document, "SalvagedFile").hasValue();
        if (path && !is_derived && !as<css::container::XChild>(document)->getParent().is()) {
            file = environment::FileVersion::of(*path);
        }
    });
    return file;
}

bool is_read_from(const Reference<XComponentContext>& context, const Reference<XInterface>& document,
                  const environment::FileVersion& file, bool may_be_loading) {
    bool matches = false;
    std::ignore = error_of([&] {
        const auto input = source_stream(document);
        if (!input.is()) {
            // The office keeps the stream of an ODF package to itself, but holds that file or its own copy open.
            // It has no UCBContent if a caller gave it a stream along with the URL.
            const auto digests = environment::digests_of_open_files(std::filesystem::file_size(file.path));
            matches = (load_argument(document, "UCBContent").hasValue() || is_reload_after_save(context, document)) &&
                      std::ranges::count(digests, file.digest) > 0;
            return;
        }
        if (may_be_loading) {
            // Parser threads may be using the stream, so leave its position alone if every file that it can be matches.
            const auto digests = environment::digests_of_open_files(as<css::io::XSeekable>(input)->getLength());
            matches = !digests.empty() && std::ranges::count(digests, file.digest) == std::ssize(digests);
        }
        matches = matches || digest_of_stream(input) == file.digest;
    });
    return matches;
}

} // namespace pyforcalc::calc
