#pragma once

// Values as a record holds them. Unlike a reply to an assistant, nothing is cut or mended.

#include "audit/canonical_json.hpp"
#include "workbook/session.hpp"

#include <map>

namespace pyforcalc::calc {

// A string, or {utf16} if JSON can't hold it.
audit::Json recorded_text(std::u16string_view text);

// `null_date` is in days from 1970-01-01.
audit::Json recorded_rows(const codec::Grid& grid, std::int32_t null_date);

// A handle's id is random, so it counts by what it stands for.
class InputHasher {
public:
    explicit InputHasher(const Session& session) : session_(session) {}

    // A SHA-256 for each argument, and one for the form of a call that has one.
    audit::Json hashes_of(const codec::Call& call);

private:
    [[nodiscard]] audit::Json known_hashes_of(const codec::Call& call) const;
    void hash_handle(const kernel::Held& wanted);

    const Session& session_;
    std::map<codec::HandleId, std::string> handles_;
};

} // namespace pyforcalc::calc
