#include "codec/samples.hpp"
#include "kernel/remarks.hpp"

#include <gtest/gtest.h>

namespace pyforcalc::kernel {
namespace {

std::optional<CodeNames> names_in_column(const std::vector<std::u16string_view>& texts) {
    std::vector<std::vector<codec::Cell>> rows;
    rows.reserve(texts.size());
    for (const auto text : texts) {
        rows.push_back({codec::Cell::of_text(text)});
    }
    return CodeNames::parse(codec::samples::grid_of(rows));
}

TEST(RemarksOfACall, HaveALineForEachThing) {
    const auto remarks = Remarks::parse("note\tLook here\nheld\ngroup\ta b\tk\ngroup\tc\nreads\tx\nreads\ty\npeeks\t*");
    EXPECT_EQ(remarks.notes, std::vector<std::string>{"Look here"});
    EXPECT_EQ(remarks.groups, (std::vector<NameGroup>{{.names = {"a", "b"}, .needs = {"k"}}, {.names = {"c"}}}));
    EXPECT_EQ(remarks.reads, (Names{"x", "y"}));
    EXPECT_EQ(remarks.peeks, Names{"*"});
    EXPECT_TRUE(remarks.is_held && !remarks.is_object);
    EXPECT_TRUE(Remarks::parse("object\n").is_object);
}

TEST(RemarksOfACall, PassOverWhatIsMalformed) {
    for (const auto* lines :
         {"", "\n\n", "\t\t\t\t", "reads", "reads\t  ", " held", "heldx", "new\theld", "\xff\t\xfe"}) {
        const auto remarks = Remarks::parse(lines);
        EXPECT_TRUE(remarks.notes.empty() && remarks.groups.empty() && remarks.reads.empty() && !remarks.is_held)
            << lines;
    }
    EXPECT_EQ(Remarks::parse("reads\t a  b \tc\td").reads, (Names{"a", "b"}));
}

TEST(RemarksOfACall, KeepFewShortNotesOfValidText) {
    std::string lines = "note\t" + std::string(999, 'x') + "é and more\nnote\ta\xff";
    for (int count = 0; count < 100; ++count) {
        lines += "\nnote\tagain";
    }
    const auto notes = Remarks::parse(lines).notes;
    ASSERT_EQ(notes.size(), 8U);
    EXPECT_EQ(notes[0], std::string(999, 'x'));
    EXPECT_EQ(notes[1], "a");
}

TEST(NamesOfCode, ComeWithTheCodeAroundEachReference) {
    const auto names = names_in_column({u"reads\tk größe\npeeks\tsum\nbinds\ta n\ndefines\ta\nchanges\tb\nxl\nnew\tz",
                                        u"a = xl(", u"'A1'", u"A1", u")"})
                           .value();
    EXPECT_EQ((std::vector{names.reads, names.peeks, names.binds, names.defines, names.changes}),
              (std::vector<Names>{{"größe", "k"}, {"sum"}, {"a", "n"}, {"a"}, {"b"}}));
    EXPECT_TRUE(names.calls_xl && !names.hides);
    ASSERT_EQ(names.references.size(), 1U);
    EXPECT_EQ(names.code_before + names.references[0].source + names.references[0].code_after, u"a = xl('A1')");
    EXPECT_EQ(names.references[0].value, u"A1");
    EXPECT_TRUE(names_in_column({u"hides", u"exec(s)"}).value().hides);
}

TEST(NamesOfCode, AreNothingForAReplyOfAnotherForm) {
    EXPECT_FALSE(CodeNames::parse(codec::Failure{.message = "no"}));
    for (const std::size_t count : {1U, 3U, 4U, 6U}) {
        EXPECT_FALSE(names_in_column(std::vector<std::u16string_view>(count, u"x"))) << count;
    }
}

} // namespace
} // namespace pyforcalc::kernel
