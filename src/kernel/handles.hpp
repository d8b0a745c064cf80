#pragma once

#include "codec/messages.hpp"
#include "kernel/call_key.hpp"

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <utility>

namespace pyforcalc::kernel {

// About what it takes to keep the call in memory.
std::size_t bytes_of(const codec::Call& call);

struct Held;
using HeldPtr = std::shared_ptr<Held>;

// What a handle stands for, in a form from which any worker can make it.
struct Held {
    using Source = std::variant<codec::HeldRange, codec::Call>;

    Held(codec::HandleId own_id, std::u16string own_text, Source own_source, std::vector<HeldPtr> own_inputs);
    Held(const Held&) = delete;
    Held& operator=(const Held&) = delete;
    Held(Held&&) = delete;
    Held& operator=(Held&&) = delete;
    ~Held();

    // A range's cells; 1 for an object.
    [[nodiscard]] std::uint64_t cells() const;

    codec::HandleId id;
    std::u16string text;
    Source source;
    std::vector<HeldPtr> inputs; // the call's handles, which may be in no cell any more
    std::u16string preview;      // of an object, as it was made
    std::string remarks;         // likewise of a Python cell; they hold a checksum of its variables
};

// Visits `wanted` and what it is made from, each after its inputs, unless it is done. A visit must leave it done.
void for_each_inputs_first(const Held& wanted, const std::function<bool(const Held&)>& is_done,
                           const std::function<void(const Held&)>& visit);

// One workbook's handles. Calc doesn't say when a cell drops its value, so a handle is recent until keep_only says
// whether a cell shows it.
class Handles {
public:
    Handles();

    // Both return the handle's text. An equal range gets an equal handle; every object gets its own.
    std::u16string add_range(codec::HeldRange range);
    std::u16string add_object(codec::HandleId id, std::u16string_view label, const codec::Call& call,
                              std::u16string_view preview = {});
    // Makes the handle that this call last gave valid again, for a caller that may answer the call from memory.
    void revive_result_of(const codec::Call& call);

    // Null unless the whole text is a handle of ours.
    [[nodiscard]] const Held* find(std::u16string_view text) const;
    [[nodiscard]] const Held* find(codec::HandleId id) const;
    [[nodiscard]] bool empty() const { return entries_.empty(); }
    // Throws Refusal if there is no such handle.
    HeldPtr use(codec::HandleId id);
    [[nodiscard]] bool belongs_in_worker(codec::HandleId id) const;

    // True if a handle was added since the last time.
    bool take_news() { return std::exchange(has_news_, false); }
    // For one that can't be made again as it was. That counts as news.
    void forget(codec::HandleId id) { has_news_ |= entries_.erase(id) != 0; }
    // Forgets every other handle.
    void keep_only(const std::set<std::u16string>& texts);

    // For a long run of calculations with no keep_only: once it is crowded, say how many handles the workbook's
    // formulas can make in one calculation. The surplus leaves the worker, but still works.
    [[nodiscard]] bool is_crowded() const { return recent_count_ > crowd_; }
    void set_aside_surplus(std::size_t made_by_one_calculation);

private:
    enum class Standing : std::uint8_t { shown, recent, set_aside };

    struct Entry {
        HeldPtr held;
        Standing standing = Standing::set_aside;
        std::uint64_t last_use = 0;
    };

    Entry& add(codec::HandleId id, std::u16string text, Held::Source source);
    void touch(Entry& entry);
    std::vector<Entry*> oldest_first(Standing standing);
    void forget_oldest_set_aside();

    static constexpr std::size_t smallest_crowd = 8;

    codec::HandleId salt_; // so that no other workbook has the same handle for the same range
    std::map<codec::HandleId, Entry> entries_;
    std::map<CallKey, std::u16string> last_results_;
    std::deque<CallKey> last_results_order_;
    std::uint64_t uses_ = 0;
    std::size_t recent_count_ = 0;
    std::size_t crowd_ = smallest_crowd;
    bool has_news_ = false;
};

} // namespace pyforcalc::kernel
