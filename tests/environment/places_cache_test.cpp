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

} // namespace
} // namespace pyforcalc::environment
