#include "workbook/settle_news.hpp"

#include <vector>

namespace pyforcalc::calc {
namespace {

struct SettlingFollower {
    Reference<XInterface> document;
    std::function<void()> react;
};

std::vector<std::weak_ptr<SettlingFollower>>& settling_followers() {
    static std::vector<std::weak_ptr<SettlingFollower>> followers;
    return followers;
}

} // namespace

std::shared_ptr<void> follow_settling(const Reference<XInterface>& document, std::function<void()> react) {
    auto follower =
        std::make_shared<SettlingFollower>(SettlingFollower{.document = document, .react = std::move(react)});
    std::erase_if(settling_followers(), [](const auto& other) { return other.expired(); });
    settling_followers().push_back(follower);
    return follower;
}

void announce_settled(const Reference<XInterface>& document) {
    for (const auto followers = settling_followers(); const auto& weak : followers) {
        if (const auto follower = weak.lock(); follower && follower->document == document) {
            contain(follower->react);
        }
    }
}

} // namespace pyforcalc::calc
