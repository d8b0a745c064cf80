#include "environment/script_block.hpp"

#include <gmock/gmock.h>

namespace pyforcalc::environment {
namespace {

std::string block_with(const std::string& lines) {
    return "# /// script\n" + lines + "# ///\n";
}

std::string fault_of_block(const std::string& script) {
    try {
        requirements_in(script);
    } catch (const BadRequirements& fault) {
        return fault.what();
    }
    return "";
}

TEST(Requirements, HaveOneSpelling) {
    EXPECT_EQ(checked_requirement(" Scikit_Learn >= 1.4 , <2.0RC1 "), "scikit-learn>=1.4,<2.0rc1");
    EXPECT_EQ(checked_requirement("a==1.*,!=1.2+cpu,~=1.0.post1"), "a==1.*,!=1.2+cpu,~=1.0.post1");
    EXPECT_EQ(checked_requirement("local.tar.gz"), "local-tar-gz");
}

TEST(Requirements, AreOnlyNamesAndVersions) {
    for (const char* text :
         {"", "-e", "--index-url=x", "a --pre", "a @ file:///a.whl", "git+https://a", "./a", "/a", "~", "a[b]",
          "a; os_name=='posix'", "a==1.zip", "a==1+b.zip", "a===x", "a\nb", "a>=1,", "pаndas", "${A}"}) {
        EXPECT_THROW(checked_requirement(text), BadRequirements) << text;
    }
    EXPECT_THROW(checked_requirement(std::string(1'000'000, 'a')), BadRequirements);
}

TEST(Requirements, AreFoundForModules) {
    EXPECT_EQ(package_for_module("sklearn"), "scikit-learn");
    EXPECT_EQ(package_for_module("Some_Module"), "some-module");
    for (const char* module : {"", "tkinter", "_sqlite3", "scipy.absent"}) {
        EXPECT_EQ(package_for_module(module), "") << module;
    }
}

TEST(ScriptBlock, IsReadAsPeopleSaveIt) {
    EXPECT_EQ(requirements_in("\xEF\xBB\xBF# /// script \r\n# requires-python = '>=3.9'\r\n#\r\n# dependencies = [\r\n"
                              "#   'b',  # why\r\n#   \"A<2\", 'b',\r\n# ]\r\n# [tool.uv]\r\n# index-url = 'x'\r\n"
                              "# ///\r\n# A comment\r\nx = 1"),
              (Requirements{"a<2", "b"}));
    EXPECT_EQ(requirements_in("x = 1\n# /// other\n# dependencies = ['a']\n# ///"), Requirements{});
    EXPECT_EQ(requirements_in(block_with("")), Requirements{});
}

TEST(ScriptBlock, NamesItsFault) {
    using testing::HasSubstr;
    EXPECT_THAT(fault_of_block("# /// script\n# dependencies = []\n"), HasSubstr("the last must be"));
    EXPECT_THAT(fault_of_block(block_with("") + block_with("")), HasSubstr("more than one"));
    EXPECT_THAT(fault_of_block("\n" + block_with("#\n# dependencies = [a]\n")), HasSubstr("line 4 isn't TOML"));
    EXPECT_THAT(fault_of_block(block_with("# dependencies = 'a'\n")), HasSubstr("must be a list"));
    EXPECT_THAT(fault_of_block(block_with("# dependencies = [1]\n")), HasSubstr("text in quotes"));
    EXPECT_THAT(fault_of_block(block_with("# " + std::string(9000, 'a') + "\n")), HasSubstr("longer than"));
    for (const auto& junk : {"a = " + std::string(5000, '['), std::string("[[[a"), std::string("[ "),
                             std::string("a = {,"), std::string("a = 1979-05-27T"), std::string("[\xFF]")}) {
        EXPECT_THAT(fault_of_block(block_with("# " + junk + "\n")), HasSubstr("isn't TOML")) << junk;
    }
}

TEST(ScriptBlock, GainsNamesAndKeepsTheRest) {
    const auto adding = [](const std::string& script) { return with_requirements(script, {"new", "old"}); };
    const std::string list = "# dependencies = [\n#   \"new\",\n#   \"old\",\n# ]\n";
    EXPECT_EQ(adding("x = 1"), block_with(list) + "x = 1");
    EXPECT_EQ(adding(block_with("# [tool.a]\n")), block_with(list + "# [tool.a]\n"));
    EXPECT_EQ(adding(block_with("# dependencies = []\n")), block_with("# dependencies = [\"new\", \"old\"]\n"));
    EXPECT_EQ(adding(block_with("# dependencies=['Old<2'] # é\n")),
              block_with("# dependencies=[\"new\", 'Old<2'] # é\n"));
    EXPECT_EQ(adding("# /// script\r\n# dependencies = [ # a\r\n#   'old' # b\r\n# ]\r\n# ///"),
              "# /// script\r\n# dependencies = [ # a\r\n#   \"new\",\r\n#   'old' # b\r\n# ]\r\n# ///");
    EXPECT_EQ(adding(block_with(list)), block_with(list));
}

} // namespace
} // namespace pyforcalc::environment
