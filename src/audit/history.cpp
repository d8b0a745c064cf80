#include "audit/history.hpp"

#include "audit/cards.hpp"
#include "environment/trust_digest.hpp"
#include "platform/files.hpp"

#include <nlohmann/json.hpp>

namespace pyforcalc::audit {
namespace {

namespace fs = std::filesystem;

constexpr int history_version = 1;
constexpr std::size_t most_histories = 200;

void forget_oldest_histories(const fs::path& folder) {
    std::multimap<fs::file_time_type, fs::path> by_age;
    for (const auto& entry : fs::directory_iterator(folder)) {
        if (entry.path().extension() == ".json") {
            by_age.emplace(entry.last_write_time(), entry.path());
        }
    }
    for (; by_age.size() > most_histories; by_age.erase(by_age.begin())) {
        fs::remove(by_age.begin()->second);
    }
}

bool is_declaration(const Json& entry) {
    return entry.is_object() && entry.value("fingerprint", Json()).is_string() &&
           entry.value("first_seen", Json()).is_string();
}

} // namespace

History::History(const fs::path& user_profile, fs::path workbook)
    : workbook_(std::move(workbook)),
      file_(user_profile / "pyforcalc/cards" /
            (environment::digest_of_bytes(workbook_.native()).substr(0, 16) + ".json")) {}

Json History::blank() {
    return {{"version", history_version}, {"workbook", ""}, {"cards", Json::array()}, {"declarations", Json::object()}};
}

void History::change(const std::function<void(Json&)>& edit) const {
    // A workbook with nothing to remember leaves no trace in the profile.
    if (std::error_code ignored; !fs::exists(file_, ignored)) {
        auto content = blank();
        edit(content);
        if (content == blank()) {
            return;
        }
    }
    fs::create_directories(file_.parent_path());
    const auto lock = platform::lock_exclusively(file_.parent_path() / "lock");
    auto content = read();
    edit(content);
    content["workbook"] = workbook_.string();
    platform::write_privately(file_, content.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
    forget_oldest_histories(file_.parent_path());
}

Json History::read() const {
    if (!fs::exists(file_)) {
        return blank();
    }
    const auto content = fs::is_regular_file(file_) ? Json::parse(platform::read_text(file_), nullptr, false) : Json();
    const auto part = [&](const char* name) { return content.is_object() ? content.value(name, Json()) : Json(); };
    if (part("version").is_number_integer() && part("version") > history_version) {
        throw std::runtime_error(file_.string() + " is from a later version of Python for Calc. Install that version");
    }
    const auto cards = part("cards");
    const auto declarations = part("declarations");
    if (part("version") != history_version || !cards.is_array() || !std::all_of(cards.begin(), cards.end(), is_card) ||
        !declarations.is_object() || !std::all_of(declarations.begin(), declarations.end(), is_declaration)) {
        throw std::runtime_error(file_.string() + " is damaged or can't be read. Repair it, or delete it");
    }
    return content;
}

} // namespace pyforcalc::audit
