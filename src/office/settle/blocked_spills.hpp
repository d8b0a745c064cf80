#pragma once

#include "office/settle/watch_list.hpp"
#include "office/sightings.hpp"

#include <map>
#include <set>

namespace pyforcalc::calc {

// What a blocked cell's call is answered with.
kernel::OutcomePtr ref_error();

Block block_for(const Position& first, codec::Shape shape);

// The cells that show #REF! in place of a result, with that result, so that it can spill without running again.
class BlockedSpills {
public:
    struct Blocked {
        FollowedCell cell;
        Sighting result;
        std::string obstacle;
        bool is_unsteady = false; // nothing is in its way, so only a new calculation can help
    };

    void add(const Document& document, const Position& position, Sighting result, std::string obstacle,
             bool is_unsteady);
    void remove(const Position& position) { by_position_.erase(position); }

    // Catches up with edits. Forgets and returns the cells that were changed or computed again.
    std::set<Position> follow_cells();
    // The cells whose obstacle is gone or is another one.
    [[nodiscard]] std::map<Position, Sighting> worth_another_try(const Document& document) const;

    [[nodiscard]] bool contains(const Position& position) const { return by_position_.contains(position); }
    [[nodiscard]] std::map<Position, kernel::CodeId> codes() const;
    [[nodiscard]] std::optional<std::string> message_at(const Position& position) const;

private:
    std::map<Position, Blocked> by_position_;
};

} // namespace pyforcalc::calc
