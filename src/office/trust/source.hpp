#pragma once

#include "environment/trust_digest.hpp"
#include "office/uno.hpp"

// Which file a document came from. Everything here comes from the office's loader, never from the document's content.
namespace pyforcalc::calc {

// Nothing unless `url` is an absolute file URL.
std::optional<std::filesystem::path> local_path(const OUString& url);

// One of the arguments that the document was loaded with, or nothing.
Any load_argument(const Reference<XInterface>& document, const OUString& name);

// The file at the document's location, as it is now. It works during loading too. Nothing for a document that is new,
// embedded, remote or recovered, or is made from a stream or a template.
std::optional<environment::FileVersion> file_behind(const Reference<XInterface>& document);

// Whether the stream that the office reads the document from holds the bytes of `file`.
bool is_read_from(const Reference<XComponentContext>& context, const Reference<XInterface>& document,
                  const environment::FileVersion& file, bool may_be_loading);

} // namespace pyforcalc::calc
