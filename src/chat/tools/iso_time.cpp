#include "chat/tools/iso_time.hpp"

#include <algorithm>
#include <chrono>

namespace pyforcalc::chat {
namespace {

using std::chrono::microseconds;

// Each step takes something off the front. Once one has failed, the results mean nothing.
class IsoReader {
public:
    explicit IsoReader(std::string_view text) : rest_(text) {}

    bool skip(std::string_view start) {
        const bool is_there = rest_.starts_with(start);
        rest_.remove_prefix(is_there ? start.size() : 0);
        return is_there;
    }

    std::chrono::sys_days date() {
        const auto year = number(4, 4, "-");
        const auto month = number(2, 2, "-");
        const auto date = std::chrono::year(year) / month / number(2, 2, "");
        is_sound_ = is_sound_ && year > 0 && date.ok();
        return is_sound_ ? std::chrono::sys_days(date) : std::chrono::sys_days();
    }

    microseconds time() {
        const auto hours = number(2, 2, ":");
        is_sound_ = is_sound_ && hours < 24;
        return std::chrono::hours(hours) + rest_of_hour(2, ":", "");
    }

    microseconds duration() {
        const std::chrono::hours hours(number(1, 8, "H"));
        return hours + rest_of_hour(1, "M", "S");
    }

    [[nodiscard]] bool has_read_all() const { return is_sound_ && rest_.empty(); }

private:
    microseconds rest_of_hour(std::size_t fewest, std::string_view after_minutes, std::string_view after_seconds) {
        const auto minutes = number(fewest, 2, after_minutes);
        const auto seconds = number(fewest, 2, "");
        std::int32_t fraction = 0;
        if (skip(".")) {
            const auto before = rest_.size();
            fraction = number(1, 6, "");
            for (auto digits = before - rest_.size(); digits < 6; ++digits) {
                fraction *= 10;
            }
        }
        is_sound_ = skip(after_seconds) && is_sound_ && minutes < 60 && seconds < 60;
        return std::chrono::minutes(minutes) + std::chrono::seconds(seconds) + microseconds(fraction);
    }

    std::int32_t number(std::size_t fewest, std::size_t most, std::string_view after) {
        const auto digits = rest_.substr(0, std::min(most, rest_.find_first_not_of("0123456789")));
        std::int32_t value = 0;
        for (const char digit : digits) {
            value = value * 10 + (digit - '0');
        }
        rest_.remove_prefix(digits.size());
        is_sound_ = skip(after) && is_sound_ && digits.size() >= fewest;
        return value;
    }

    std::string_view rest_;
    bool is_sound_ = true;
};

} // namespace

std::optional<IsoTime> iso_time_of(std::string_view text, std::int32_t null_date) {
    IsoReader reader(text);
    auto kind = calc::EntryKind::duration;
    microseconds elapsed{};
    if (reader.skip("PT")) {
        elapsed = reader.duration();
    } else if (reader.skip("-PT")) {
        elapsed = -reader.duration();
    } else if (text.find(':') == 2) {
        kind = calc::EntryKind::time;
        elapsed = reader.time();
    } else {
        kind = calc::EntryKind::date;
        elapsed = reader.date().time_since_epoch() - std::chrono::days(null_date);
        if (reader.skip("T")) {
            kind = calc::EntryKind::datetime;
            elapsed += reader.time();
        }
    }
    if (!reader.has_read_all()) {
        return std::nullopt;
    }
    return IsoTime{.kind = kind, .days = std::chrono::duration<double, std::micro>(elapsed) / std::chrono::days(1)};
}

} // namespace pyforcalc::chat
