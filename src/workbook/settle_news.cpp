#include "workbook/settle_news.hpp"

#include <vector>

namespace pyforcalc::calc {
namespace {

enum class WorkbookNews : std::uint8_t { settled, reset };

struct NewsFollower {
    WorkbookNews news;
    Reference<XInterface> document;
    std::function<void()> react;
};

std::vector<std::weak_ptr<NewsFollower>>& news_followers() {
    static std::vector<std::weak_ptr<NewsFollower>> followers;
    return followers;
}

std::shared_ptr<void> add_follower(NewsFollower wanted) {
    auto follower = std::make_shared<NewsFollower>(std::move(wanted));
    std::erase_if(news_followers(), [](const auto& other) { return other.expired(); });
    news_followers().push_back(follower);
    return follower;
}

void tell_followers(WorkbookNews news, const Reference<XInterface>& document) {
    for (const auto followers = news_followers(); const auto& weak : followers) {
        if (const auto follower = weak.lock(); follower && follower->news == news && follower->document == document) {
            contain(follower->react);
        }
    }
}

} // namespace

std::shared_ptr<void> follow_settling(const Reference<XInterface>& document, std::function<void()> react) {
    return add_follower({.news = WorkbookNews::settled, .document = document, .react = std::move(react)});
}

void announce_settled(const Reference<XInterface>& document) {
    tell_followers(WorkbookNews::settled, document);
}

std::shared_ptr<void> follow_resets(const Reference<XInterface>& document, std::function<void()> react) {
    return add_follower({.news = WorkbookNews::reset, .document = document, .react = std::move(react)});
}

void announce_reset(const Reference<XInterface>& document) {
    tell_followers(WorkbookNews::reset, document);
}

} // namespace pyforcalc::calc
