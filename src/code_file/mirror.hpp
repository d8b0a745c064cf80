#pragma once

#include "code_file/merge.hpp"

#include <memory>

namespace pyforcalc::code_file {

// Keeps a file and an open workbook in step. An editor may save a text that is older than the file, with the addresses
// of then. So each section gets an id, under which this remembers its cells and the code that it last had.
class Mirror {
public:
    // Tells where some cells are now, or nothing once they are deleted.
    using Tracker = std::function<std::optional<formula::Block>()>;
    using Track = std::function<Tracker(const formula::Block&)>;

    explicit Mirror(Track track) : track_(std::move(track)) {}

    [[nodiscard]] Merge merge_saved(const std::vector<Section>& saved, const Listing& workbook, Winner winner) const;
    // Call once the edits of that merge are made.
    void accept(std::vector<Section> saved, const Listing& workbook);
    // What the file must be replaced with, or nothing if it is in step. Then call `note_written`.
    [[nodiscard]] std::optional<std::vector<Section>> renewal(const Listing& workbook);
    void note_written(std::vector<Section> sections);

private:
    using Key = std::pair<std::optional<Place>, std::int32_t>; // with the id
    struct Remembered {
        std::shared_ptr<Tracker> cells; // null for the script
        Content content;
        std::int32_t last_id_then = 0; // of a section that was added by hand, which has no id of its own

        [[nodiscard]] std::optional<formula::Block> now() const { return cells ? (*cells)() : std::nullopt; }
    };

    [[nodiscard]] static bool is_outdated(const Key& key, const Remembered& remembered, std::int32_t newest_id,
                                          const Listing& workbook);

    Track track_;
    std::map<Key, Remembered> remembered_;
    std::vector<Section> file_;
    std::int32_t last_id_ = 0;
};

} // namespace pyforcalc::code_file
