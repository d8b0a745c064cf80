#pragma once

#include "engine/parts.hpp"
#include "kernel/remarks.hpp"

namespace pyforcalc::engine {

// Asks Python's parser what a cell's code reads and binds, and remembers the replies.
class CodeReader {
public:
    explicit CodeReader(Parts& parts) : parts_(parts) {}

    // Null if Python can't say now. The reply stays valid until follow_script.
    const kernel::CodeNames* names_of(const std::u16string& code);
    [[nodiscard]] bool knows(const std::u16string& code) const { return names_.contains(id_of_code(code)); }
    // The initialization script decides what the names in code mean, so a new one voids the replies.
    void follow_script();
    [[nodiscard]] bool has_new_script() const { return parts_.runner.initialization_script() != script_; }

    // Why Python couldn't be asked. It isn't asked again until this is reset.
    std::optional<codec::Failure>& fault() { return fault_; }
    [[nodiscard]] const std::optional<codec::Failure>& fault() const { return fault_; }

private:
    Parts& parts_;
    std::u16string script_;
    std::map<CodeId, kernel::CodeNames> names_;
    std::optional<codec::Failure> fault_;
};

} // namespace pyforcalc::engine
