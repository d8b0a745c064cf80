#include "environment/trust_store.hpp"

#include <fstream>
#include <thread>

#include <nlohmann/json.hpp>

namespace pyforcalc::environment {
namespace {

constexpr int trust_format = 1;
constexpr std::chrono::milliseconds between_looks(1);

TrustStore::Entries parse_trust(std::istream& text) {
    constexpr const char* damaged = "is damaged. Repair it, or delete it and trust your workbooks again";
    try {
        const auto store = nlohmann::json::parse(text);
        const auto& version = store.at("version");
        if (version.is_number_integer() && version > trust_format) {
            throw std::runtime_error("is from a later version of Python for Calc. Install that version");
        }
        if (version != trust_format || !store.at("workbooks").is_array()) {
            throw std::runtime_error(damaged);
        }
        TrustStore::Entries entries;
        for (const auto& entry : store.at("workbooks")) {
            const auto path = entry.at("path").get<std::string>();
            const auto digest = entry.at("sha256").get<std::string>();
            if (!path.starts_with('/') || digest.size() != 64 ||
                digest.find_first_not_of("0123456789abcdef") != std::string::npos) {
                throw std::runtime_error(damaged);
            }
            entries[path] = digest;
        }
        return entries;
    } catch (const nlohmann::json::exception&) {
        throw std::runtime_error(damaged);
    }
}

std::string format_trust(const TrustStore::Entries& entries) {
    auto workbooks = nlohmann::json::array();
    for (const auto& [path, digest] : entries) {
        workbooks.push_back({{"path", path.string()}, {"sha256", digest}});
    }
    return nlohmann::json{{"version", trust_format}, {"workbooks", workbooks}}.dump(2) + "\n";
}

} // namespace

TrustStore::TrustStore(const std::filesystem::path& user_profile) : file_(user_profile / "pyforcalc/trust.json") {}

bool TrustStore::refresh() {
    const auto now = platform::Clock::now();
    if (now < next_look_) {
        return false;
    }
    next_look_ = now + between_looks;
    const auto stamp = platform::stamp_of(file_);
    if (stamp == stamp_) {
        return false;
    }
    stamp_ = stamp;
    read();
    return true;
}

bool TrustStore::holds(const FileVersion& version) const {
    const auto found = entries_.find(version.path);
    return found != entries_.end() && found->second == version.digest;
}

void TrustStore::change(const std::function<void(Entries&)>& edit) {
    std::filesystem::create_directories(file_.parent_path());
    const auto lock = platform::lock_exclusively(file_.string() + ".lock");
    stamp_.reset();
    next_look_ = {};
    read();
    if (fault_) {
        throw std::runtime_error(*fault_);
    }
    auto edited = entries_;
    edit(edited);
    if (edited == entries_) {
        return;
    }
    platform::write_privately(file_, format_trust(edited));
    entries_ = std::move(edited);
    // Once we return, every reader is due for another look.
    std::this_thread::sleep_for(between_looks);
}

void TrustStore::read() {
    entries_.clear();
    fault_.reset();
    // A profile that this user can't even look into isn't theirs.
    if (std::error_code ignored; !std::filesystem::exists(file_, ignored)) {
        return;
    }
    try {
        if (const auto error = platform::check_readable(file_)) {
            throw std::runtime_error("can't be read (" + error.message() + "). Correct its owner or permissions");
        }
        if (!std::filesystem::is_regular_file(file_)) {
            throw std::runtime_error("isn't an ordinary file. Move it away");
        }
        std::ifstream text(file_);
        entries_ = parse_trust(text);
    } catch (const std::runtime_error& error) {
        fault_ =
            "The list of trusted workbooks counts for nothing, because " + file_.string() + " " + error.what() + ".";
    }
}

} // namespace pyforcalc::environment
