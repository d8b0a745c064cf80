#include "environment/places_cache.hpp"
#include "platform/scratch.hpp"

#include <gtest/gtest.h>

#include <fstream>

namespace pyforcalc::environment {
namespace {

TEST(PlacesCache, AsksAgainOnlyAfterAChangeThatCanMoveModules) {
    const auto prefix = platform::make_scratch();
    const auto program = prefix / "python";
    const auto modules = prefix / "site-packages";
    create_directory(modules);
    const std::vector files{program, prefix / "pyvenv.cfg", modules / "mine.pth"};
    for (const auto& file : files) {
        std::ofstream(file) << "text";
    }
    PlacesCache cache;
    int questions = 0;
    const auto questions_after_use = [&] {
        cache.find_or_ask(program, [&] {
            ++questions;
            return PythonPlaces{.program = program,
                                .user_base = {},
                                .user_site = {},
                                .prefixes = {prefix},
                                .module_folders = {modules}};
        });
        return questions;
    };
    int expected = 1;
    EXPECT_EQ(questions_after_use(), expected);
    for (const auto& changed : {files[0], files[1], files[2], modules}) {
        EXPECT_EQ(questions_after_use(), expected) << changed;
        last_write_time(changed, last_write_time(changed) + std::chrono::hours(1));
        EXPECT_EQ(questions_after_use(), ++expected) << changed;
    }
    platform::remove_scratch(prefix);
}

TEST(PlacesCache, OutlastsTheOfficeUnlessItIsDamagedOutdatedOrForgotten) {
    const auto folder = platform::make_scratch();
    const PythonPlaces places{.program = folder / "python",
                              .user_base = "/base",
                              .user_site = "/base/site",
                              .prefixes = {folder, "/usr"},
                              .module_folders = {folder / "modules", "/two\nlines"}};
    create_directory(folder / "modules");
    std::ofstream(places.program) << "text";
    std::ofstream(folder / "modules/mine.pth") << "../later\n";
    const auto asks = [&](const char* package) {
        bool has_asked = false;
        const auto ask = [&] {
            has_asked = true;
            return PythonPlaces(places);
        };
        EXPECT_EQ(PlacesCache(folder, package).find_or_ask(places.program, ask).text(), places.text());
        return has_asked;
    };
    EXPECT_TRUE(asks("/one"));
    EXPECT_FALSE(asks("/one"));
    EXPECT_TRUE(asks("/other"));
    create_directory(folder / "later");
    EXPECT_TRUE(asks("/other"));
    std::ofstream(folder / "pyforcalc/python-places-1", std::ios::app) << '\0' << "/home";
    EXPECT_TRUE(asks("/other"));
    PlacesCache(folder, "/other").forget();
    EXPECT_TRUE(asks("/other"));
    EXPECT_FALSE(asks("/other"));
    platform::remove_scratch(folder);
}

} // namespace
} // namespace pyforcalc::environment
