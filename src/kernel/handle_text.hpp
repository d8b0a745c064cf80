#pragma once

// A handle as a cell shows it: a label to read, then its id in characters that draw as nothing.

#include "codec/envelopes.hpp"

#include <optional>

namespace pyforcalc::kernel {

codec::HandleId random_handle_id();

// The label is cut to one short line of what a file can hold.
std::u16string handle_text(std::u16string_view label, codec::HandleId id);

// Nothing unless the text has a handle's form.
std::optional<codec::HandleId> handle_id_in(std::u16string_view text);

// The part to read, of text that has a handle's form.
std::u16string_view handle_label_in(std::u16string_view text);

} // namespace pyforcalc::kernel
