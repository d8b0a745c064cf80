#include "kernel/handles.hpp"

#include "kernel/handle_text.hpp"
#include "kernel/settings.hpp"

#include <algorithm>

namespace pyforcalc::kernel {
namespace {

constexpr std::size_t most_bytes_set_aside = 64 * megabyte;
constexpr std::size_t most_last_results = 100'000;

// Successive results of one cell mostly share this.
std::u16string_view origin_of(const Held& held) {
    const auto* call = std::get_if<codec::Call>(&held.source);
    return call != nullptr ? call->code : std::get<codec::HeldRange>(held.source).range.address;
}

std::size_t own_bytes_of(const Held& held) {
    if (const auto* range = std::get_if<codec::HeldRange>(&held.source)) {
        return kilobyte + 2 * range->range.address.size() + range->range.grid.size_in_bytes();
    }
    return bytes_of(std::get<codec::Call>(held.source));
}

} // namespace

std::size_t bytes_of(const codec::Call& call) {
    std::size_t bytes = kilobyte + 2 * call.code.size();
    for (const auto& argument : call.arguments) {
        const auto* range = std::get_if<codec::CalcRange>(&argument);
        bytes += range != nullptr ? range->grid.size_in_bytes() : 0;
    }
    return bytes;
}

Held::Held(codec::HandleId own_id, std::u16string own_text, Source own_source, std::vector<HeldPtr> own_inputs)
    : id(own_id), text(std::move(own_text)), source(std::move(own_source)), inputs(std::move(own_inputs)) {}

// Takes a long chain apart link by link; nested destructors would overflow the stack.
Held::~Held() {
    while (!inputs.empty()) {
        const auto input = std::move(inputs.back());
        inputs.pop_back();
        if (input.use_count() == 1) {
            std::ranges::move(input->inputs, std::back_inserter(inputs));
            input->inputs.clear();
        }
    }
}

std::uint64_t Held::cells() const {
    const auto* held = std::get_if<codec::HeldRange>(&source);
    return held != nullptr ? held->range.grid.shape().cells() : 1;
}

// Without recursion: a column of objects may each be made from the one above.
void for_each_inputs_first(const Held& wanted, const std::function<bool(const Held&)>& is_done,
                           const std::function<void(const Held&)>& visit) {
    for (std::vector pending{&wanted}; !pending.empty();) {
        const auto& held = *pending.back();
        const auto missing = std::ranges::find_if(held.inputs, [&](const auto& input) { return !is_done(*input); });
        if (missing != held.inputs.end()) {
            pending.push_back(missing->get());
            continue;
        }
        pending.pop_back();
        if (!is_done(held)) {
            visit(held);
        }
    }
}

Handles::Handles() : salt_(random_handle_id()) {}

std::u16string Handles::add_range(codec::HeldRange range) {
    const auto digest = digest_of(codec::pack_hold(0, salt_, range, {.mode = codec::BinaryMode::always}));
    const codec::HandleId id{.high = digest.high, .low = digest.low};
    auto text = handle_text(u"Range " + range.range.address, id);
    if (const auto found = entries_.find(id); found != entries_.end()) {
        touch(found->second);
    } else {
        touch(add(id, text, std::move(range)));
    }
    return text;
}

std::u16string Handles::add_object(codec::HandleId id, std::u16string_view label, const codec::Call& call,
                                   std::u16string_view preview) {
    constexpr std::size_t longest_preview = 4096;
    auto text = handle_text(label, id);
    auto& entry = add(id, text, call);
    entry.held->preview = preview.substr(0, longest_preview);
    touch(entry);
    if (!call.keeps_result) {
        return text;
    }
    if (const auto key = key_of(call); last_results_.insert_or_assign(key, text).second) {
        last_results_order_.push_back(key);
    }
    if (last_results_order_.size() > most_last_results) {
        last_results_.erase(last_results_order_.front());
        last_results_order_.pop_front();
    }
    return text;
}

void Handles::revive_result_of(const codec::Call& call) {
    const auto last = last_results_.find(key_of(call));
    if (last == last_results_.end()) {
        return;
    }
    if (const auto id = handle_id_in(last->second); id && !entries_.contains(*id)) {
        add(*id, last->second, call).last_use = ++uses_;
    }
}

const Held* Handles::find(std::u16string_view text) const {
    const auto id = handle_id_in(text);
    const auto* held = id ? find(*id) : nullptr;
    return held != nullptr && held->text == text ? held : nullptr;
}

const Held* Handles::find(codec::HandleId id) const {
    const auto found = entries_.find(id);
    return found != entries_.end() ? found->second.held.get() : nullptr;
}

HeldPtr Handles::use(codec::HandleId id) {
    const auto found = entries_.find(id);
    if (found == entries_.end()) {
        throw Refusal("An argument is a handle that was freed; calculate its cell again");
    }
    touch(found->second);
    return found->second.held;
}

bool Handles::belongs_in_worker(codec::HandleId id) const {
    const auto found = entries_.find(id);
    return found != entries_.end() && found->second.standing != Standing::set_aside;
}

void Handles::keep_only(const std::set<std::u16string>& texts) {
    std::erase_if(entries_, [&](const auto& entry) { return !texts.contains(entry.second.held->text); });
    for (auto& [id, entry] : entries_) {
        entry.standing = Standing::shown;
    }
    recent_count_ = 0;
    crowd_ = smallest_crowd;
}

void Handles::set_aside_surplus(std::size_t made_by_one_calculation) {
    const auto room = std::max(made_by_one_calculation, smallest_crowd / 2);
    const auto recent = oldest_first(Standing::recent);
    std::map<std::u16string_view, const Entry*> latest;
    for (const auto* entry : recent) {
        latest[origin_of(*entry->held)] = entry;
    }
    const auto thin_out = [&](std::size_t most, bool spares_latest) {
        for (auto* entry : recent) {
            const bool is_spared = spares_latest && latest.at(origin_of(*entry->held)) == entry;
            if (recent_count_ > most && entry->standing == Standing::recent && !is_spared) {
                entry->standing = Standing::set_aside;
                --recent_count_;
            }
        }
    };
    // The latest of its origin is likely to be in a cell still, unless a formula builds the code anew each time.
    thin_out(room, true);
    thin_out(2 * room, false);
    crowd_ = recent_count_ + room;
    forget_oldest_set_aside();
}

Handles::Entry& Handles::add(codec::HandleId id, std::u16string text, Held::Source source) {
    std::vector<HeldPtr> inputs;
    if (const auto* call = std::get_if<codec::Call>(&source)) {
        for (const auto& argument : call->arguments) {
            if (const auto* input = std::get_if<codec::HandleId>(&argument)) {
                inputs.push_back(use(*input));
            }
        }
    }
    has_news_ = true;
    auto held = std::make_shared<Held>(id, std::move(text), std::move(source), std::move(inputs));
    return entries_.emplace(id, Entry{.held = std::move(held)}).first->second;
}

void Handles::touch(Entry& entry) {
    entry.last_use = ++uses_;
    if (entry.standing == Standing::set_aside) {
        entry.standing = Standing::recent;
        ++recent_count_;
    }
}

std::vector<Handles::Entry*> Handles::oldest_first(Standing standing) {
    std::vector<Entry*> chosen;
    for (auto& [id, entry] : entries_) {
        if (entry.standing == standing) {
            chosen.push_back(&entry);
        }
    }
    std::ranges::sort(chosen, {}, &Entry::last_use);
    return chosen;
}

void Handles::forget_oldest_set_aside() {
    auto newest_first = oldest_first(Standing::set_aside);
    std::ranges::reverse(newest_first);
    std::size_t bytes = 0;
    for (const auto* entry : newest_first) {
        bytes += own_bytes_of(*entry->held);
        if (const auto id = entry->held->id; bytes > most_bytes_set_aside) {
            entries_.erase(id);
        }
    }
}

} // namespace pyforcalc::kernel
