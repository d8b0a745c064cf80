#pragma once

// Compares a file, the workbook, and what the file was made from, to tell which edits the workbook is to get.

#include "code_file/listing.hpp"

#include <functional>

namespace pyforcalc::code_file {

// Who wins where both sides have changed.
enum class Winner : std::uint8_t {
    neither,
    file,
    workbook, // and sections that don't fit are passed over
};

// What is known of a section that a Mirror has seen. Of any other there is only its title and `base`.
struct Origin {
    std::optional<formula::Block> cells{}; // where they are now; none for the script, or if they were deleted
    Content content{};
};
using OriginOf = std::function<std::optional<Origin>(const Section&)>;

struct Edit {
    Content content{};
    bool is_new = false; // the cell holds no code yet
};

// The lists of sentences start each with "line 7: ", if it has a line.
struct Merge {
    std::optional<std::u16string> script{};
    std::map<Spot, Edit> edits{};
    // Unless both of these are empty, the edits are not to be made.
    std::vector<std::string> conflicts{};
    std::vector<std::string> misfits{};
    std::vector<std::string> notes{};

    [[nodiscard]] bool changes_anything() const { return script || !edits.empty(); }
};

Merge merge(const std::vector<Section>& file, const Listing& workbook, Winner winner, const OriginOf& origin_of = {});

} // namespace pyforcalc::code_file
