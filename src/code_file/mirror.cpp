#include "code_file/mirror.hpp"

#include <algorithm>

namespace pyforcalc::code_file {
namespace {

std::int32_t newest_id_in(const std::vector<Section>& sections) {
    return sections.empty() ? 0 : std::ranges::max_element(sections, {}, &Section::id)->id;
}

} // namespace

// The title of a section that was added by hand may be typed again, for whichever cell is there by then. That is so
// once the editor has reloaded, which shows in the ids of its text, or the code is gone.
bool Mirror::is_outdated(const Key& key, const Remembered& remembered, std::int32_t newest_id,
                         const Listing& workbook) {
    const auto& [place, id] = key;
    if (id != 0 || !place) {
        return false;
    }
    const auto cells = remembered.now();
    const auto text_rows = cells && remembered.content.kind == Kind::text ? cells->rows : 0;
    return newest_id > remembered.last_id_then || !cells ||
           !workbook.pieces.contains({.cell = cells->first, .call = place->call, .text_rows = text_rows});
}

Merge Mirror::merge_saved(const std::vector<Section>& saved, const Listing& workbook, Winner winner) const {
    const auto newest_id = newest_id_in(saved);
    return merge(saved, workbook, winner, [&](const Section& section) -> std::optional<Origin> {
        const auto found = remembered_.find({section.place, section.id});
        if (found == remembered_.end() || is_outdated(found->first, found->second, newest_id, workbook)) {
            return std::nullopt;
        }
        return Origin{.cells = found->second.now(), .content = found->second.content};
    });
}

void Mirror::accept(std::vector<Section> saved, const Listing& workbook) {
    std::erase_if(remembered_, [&, newest_id = newest_id_in(saved)](const auto& entry) {
        return is_outdated(entry.first, entry.second, newest_id, workbook);
    });
    // Of two sections with one title, the one that was edited is what the workbook has now.
    std::map<Key, Content> edited;
    for (const auto& section : saved) {
        const Key key{section.place, section.id};
        const auto cells = section.place ? workbook.block_at(*section.place) : std::nullopt;
        if (const auto found = remembered_.find(key); found != remembered_.end()) {
            if (found->second.content != section.content) {
                edited.emplace(key, section.content);
            }
        } else if (cells || !section.place) {
            remembered_[key] = {.cells = cells ? std::make_shared<Tracker>(track_(*cells)) : nullptr,
                                .content = section.content,
                                .last_id_then = last_id_};
        }
    }
    for (auto& [key, content] : edited) {
        remembered_.at(key).content = std::move(content);
    }
    file_ = std::move(saved);
}

std::optional<std::vector<Section>> Mirror::renewal(const Listing& workbook) {
    // Calc tells each tracker of every edit, so those that there are serve again.
    std::map<formula::Block, std::shared_ptr<Tracker>> trackers;
    std::multimap<std::optional<Place>, const Section*> in_file;
    for (const auto& section : file_) {
        const auto found = remembered_.find({section.place, section.id});
        if (found == remembered_.end()) {
            continue;
        }
        const auto cells = found->second.now();
        if (cells) {
            trackers.emplace(*cells, found->second.cells);
        }
        if (!section.place || (cells && cells == workbook.block_at(*section.place))) {
            in_file.emplace(section.place, &section);
        }
    }
    auto sections = workbook.sections();
    bool is_in_step = sections.size() == file_.size();
    for (auto& section : sections) {
        const auto [first, end] = in_file.equal_range(section.place);
        const auto same =
            std::find_if(first, end, [&](const auto& old) { return old.second->content == section.content; });
        is_in_step &= same != end;
        section.id = same != end ? same->second->id : 0;
    }
    if (is_in_step) {
        return std::nullopt;
    }
    for (auto& section : sections) {
        if (section.id != 0) {
            continue;
        }
        section.id = ++last_id_;
        auto& entry = remembered_[{section.place, section.id}] = {.cells = nullptr, .content = section.content};
        if (const auto cells = section.place ? workbook.block_at(*section.place) : std::nullopt) {
            entry.cells = trackers.contains(*cells) ? trackers.at(*cells) : std::make_shared<Tracker>(track_(*cells));
        }
    }
    return sections;
}

void Mirror::note_written(std::vector<Section> sections) {
    file_ = std::move(sections);
}

} // namespace pyforcalc::code_file
