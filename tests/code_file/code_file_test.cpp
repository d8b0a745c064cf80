#include "code_file/file_text.hpp"
#include "code_file/mirror.hpp"
#include "code_file/xl_addresses.hpp"
#include "codec/utf.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

namespace pyforcalc::code_file {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Spot spot_at(std::int32_t row, std::int32_t column = 1) {
    return {.cell = {.row = row, .column = column}};
}

Listing sample_listing() {
    return {
        .sheets = {u"Sheet1", u"Q1 = 100%"},
        .script = u"def gross(net):\n    return net * 1.19\n",
        .pieces = {{spot_at(0), {Kind::object, u"sales = xl('Data.A1:B3', headers=True)"}},
                   {spot_at(1), {Kind::values, u"xl('A2') * xl('$A$1')"}},
                   {spot_at(2), {Kind::values, u"xl('A3') * xl('$A$1')"}},
                   {spot_at(3), {Kind::values, u"xl('A4') * xl('$A$1')"}},
                   {spot_at(1, 2), {Kind::py, u"\"it's\""}},
                   {{.cell = spot_at(1, 2).cell, .call = 1}, {Kind::py, u"# %% not a cell\n#\\ %% nor this\n2\n\n"}},
                   {{.cell = {.sheet = 1}}, {Kind::values, u"a = 1\r\na"}},
                   {{.cell = {.sheet = 1, .column = 5}, .text_rows = 9}, {Kind::text, u"len('\x1b[0m \\u{41}')"}}}};
}

std::string sample_text() {
    return read_code_file("tests/code_file/format_1.txt");
}

std::string changed(std::string text, const std::string& from, const std::string& to) {
    EXPECT_THAT(text, HasSubstr(from));
    boost::replace_first(text, from, to);
    return text;
}

Listing after(Listing listing, const Merge& merged) {
    EXPECT_THAT(merged.conflicts, IsEmpty());
    EXPECT_THAT(merged.misfits, IsEmpty());
    listing.script = merged.script.value_or(listing.script);
    for (const auto& [spot, edit] : merged.edits) {
        EXPECT_NE(listing.pieces.contains(spot), edit.is_new);
        listing.pieces[spot] = edit.content;
    }
    return listing;
}

Merge merged_text(const std::string& text, const Listing& listing = sample_listing(), Winner winner = Winner::neither) {
    return merge(sections_in(text), listing, winner);
}

std::string fault_in(const std::string& text) {
    try {
        sections_in(text);
    } catch (const BadCodeFile& fault) {
        return fault.what();
    }
    return "no fault";
}

TEST(CodeFile, VersionOneIsWrittenAndRead) {
    EXPECT_EQ(text_of(sample_listing().sections()), sample_text());
    const auto merged = merged_text(sample_text());
    EXPECT_FALSE(merged.changes_anything());
    EXPECT_THAT(merged.notes, IsEmpty());
    EXPECT_THAT(merged.misfits, IsEmpty());
}

TEST(CodeFile, WhatEditorsAndJupytextAddChangesNothing) {
    const auto text = sample_text();
    for (const auto& saved :
         {"\xEF\xBB\xBF" + boost::replace_all_copy(text, "\n", "\r\n"), text + "\n\n", text.substr(0, text.size() - 1),
          boost::replace_all_copy(text, "\n\n# %% ", "\n\n\n#%%  "), "# ---\n# jupyter:\n#   a: 1\n# ---\n\n" + text,
          changed(text, " kind=\"object\"", R"( tags=["a b"] slideshow={"slide_type": ""} kind="object")")}) {
        const auto merged = merged_text(saved);
        EXPECT_FALSE(merged.changes_anything()) << saved;
        EXPECT_THAT(merged.notes, IsEmpty()) << saved;
        EXPECT_THAT(merged.misfits, IsEmpty()) << saved;
    }
}

TEST(CodeFile, AFaultNamesItsLineAndCause) {
    const std::string start = "# %% Initialization script pyforcalc=1\n";
    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {"", "no \"# %%\" line"},
             {"import os\n" + start, "line 1: it stands before"},
             {"# /// script\n" + start, "line 1: it stands before"},
             {"# %%\n1\n", "line 1: the first \"# %%\" line lacks pyforcalc=1"},
             {"# %% whatever pyforcalc=2\n", "format 2, which needs a later version"},
             {start + "x\n# %%\n", "line 3: \"# %%\" must be followed by a cell"},
             {start + "# %% S.A0\n", "must be followed by a cell"},
             {start + "# %% S.A1:B2\n", "A1:B2 isn't one column"},
             {start + "# %% S.A1 kind=object\n", "line 2: after the cell"},
             {start + "# %% S.A1 kind=\"x\"\n", "kind must be"},
             {start + "# %% S.A1 base=1\n", "base has a value of the wrong type"},
             {start + "# %% S.A1 call=0\n", "call must be a whole number"},
             {start + "# %% S.A1 newlines=1e99\n", "newlines must be a whole number"},
             {start + "'caf\xE9'\n", "line 2: it isn't UTF-8"},
             {std::string("#\0 \0%\0%\0", 8), "line 1: it isn't UTF-8"}}) {
        EXPECT_THAT(fault_in(text), HasSubstr(cause)) << text;
    }
}

TEST(CodeFile, FillingDownMovesOnlyRelativeRows) {
    for (const auto& [address, below] : std::vector<std::pair<std::string, std::string>>{{"A9", "A11"},
                                                                                         {"$A9:B$9", "$A11:B$9"},
                                                                                         {"Q1.A1", "Q1.A3"},
                                                                                         {"Q1!A3:F", "Q1!A5:F"},
                                                                                         {"D1#", "D3#"},
                                                                                         {"2:3", "4:5"},
                                                                                         {"$2:$3", "$2:$3"},
                                                                                         {"A:B", "A:B"},
                                                                                         {"Rate1", "Rate1"},
                                                                                         {"ZZZ1", "ZZZ1"},
                                                                                         {"T[a.Q1]", "T[a.Q1]"},
                                                                                         {"Q1_x", "Q1_x"},
                                                                                         {"7", "7"},
                                                                                         {"", ""}}) {
        const auto code = [](const std::string& text) { return codec::utf16_of("myxl('A1') + xl( \"" + text + "\")"); };
        EXPECT_EQ(codec::utf8_of(filled_down({.code = code(address)}, 2).code), codec::utf8_of(code(below)));
        EXPECT_EQ(filled_down({Kind::py, code(address)}, 2).code, code(address));
    }
}

TEST(CodeMerge, AnEditOfAFilledColumnGoesToEachRow) {
    const auto merged = merged_text(changed(sample_text(), "xl('A2') *", "xl('C2') +"));
    EXPECT_EQ(merged.edits.size(), 3U);
    EXPECT_EQ(merged.edits.at(spot_at(3)).content.code, u"xl('C4') + xl('$A$1')");
}

TEST(CodeMerge, EditsOfDifferentCellsBothStay) {
    auto listing = sample_listing();
    listing.script = u"newer";
    listing.pieces[spot_at(9)] = {.code = u"added"};
    const auto merged = merged_text(changed(sample_text(), "\"it's\"", "7"), listing);
    EXPECT_EQ(after(listing, merged).script, u"newer");
    EXPECT_EQ(merged.edits.at(spot_at(1, 2)).content.code, u"7");
    EXPECT_THAT(merged.notes,
                ElementsAre(HasSubstr("line 1: the script has changed in the workbook"), HasSubstr("B10 isn't in")));
}

TEST(CodeMerge, EditsOfOneCellConflictUntilASideWins) {
    auto listing = sample_listing();
    listing.pieces[spot_at(2)].code = u"other";
    const auto text = changed(changed(sample_text(), "xl('A2') *", "1 +"), "1.19", "1.2");
    EXPECT_THAT(merged_text(text, listing).conflicts,
                ElementsAre(HasSubstr("line 8: Sheet1.B3 has changed in both the file and the workbook")));
    EXPECT_EQ(merged_text(text, listing, Winner::file).edits.at(spot_at(2)).content.code, u"1 + xl('$A$1')");
    const auto rest = merged_text(text, listing, Winner::workbook);
    EXPECT_TRUE(rest.script && rest.edits.empty() && rest.conflicts.empty());
}

TEST(CodeMerge, ASectionThatDoesNotFitNamesTheCause) {
    const auto text = sample_text();
    for (const auto& [saved, cause] : std::vector<std::pair<std::string, std::string>>{
             {changed(text, "Sheet1.B1", "Old.B1"), "no sheet \"Old\"; the code that was exported is in Sheet1.B1"},
             {changed(text, "B2:B4", "B2:B5"), "Sheet1.B5 holds no code"},
             {changed(text, "call=2", "call=3"), "call 3 in Sheet1.C2 holds no code"},
             {changed(text, "F1:F9", "F1:F8"), "F1:F8 is no formula's code"},
             {changed(text, "\"it's\"", " "), "there is no code for Sheet1.C2"},
             {changed(text, "C2 kind=\"PY\"", "C2"), "only the editor in Calc can turn"},
             {text + "# %% Sheet1.B3\n1", "Sheet1.B3 is at line 8 too"},
             {text + "# %% Sheet1.Z1:Z1000000\n1", "at most 100000 cells"}}) {
        EXPECT_THAT(merged_text(saved, sample_listing(), Winner::file).misfits, ElementsAre(HasSubstr(cause)));
    }
}

TEST(CodeMerge, ASectionAddedByHandMakesCellsButReplacesNone) {
    const auto merged = merged_text(sample_text() + "# %% Sheet1.E1:E2 kind=\"object\"\nxl('A1')\n");
    EXPECT_EQ(after(sample_listing(), merged).pieces.at(spot_at(1, 4)), (Content{Kind::object, u"xl('A2')"}));
    EXPECT_THAT(merged_text("# %% Sheet1.B1 pyforcalc=1\n2").conflicts, ElementsAre(HasSubstr("other code already")));
}

// A workbook whose rows can all be pushed down, and the file that a Link would keep for it.
class MirroredBook {
public:
    explicit MirroredBook(Listing start) : listing(std::move(start)) { renew(); }

    bool renew() {
        auto sections = mirror_.renewal(listing);
        if (sections) {
            file = text_of(*sections);
            mirror_.note_written(std::move(*sections));
        }
        return sections.has_value();
    }

    Merge save(const std::string& text, Winner winner = Winner::neither) {
        file = text;
        auto merged = mirror_.merge_saved(sections_in(text), listing, winner);
        if (merged.conflicts.empty() && merged.misfits.empty()) {
            listing = after(listing, merged);
            mirror_.accept(sections_in(text), listing);
        }
        return merged;
    }

    void insert_row() {
        ++rows_inserted_;
        for (const auto& [old_spot, content] : std::exchange(listing.pieces, {})) {
            auto spot = old_spot;
            ++spot.cell.row;
            listing.pieces[spot] = filled_down(content, 1);
        }
    }

    Listing listing;
    std::string file;
    bool are_cells_deleted = false;

private:
    std::int32_t rows_inserted_ = 0;
    Mirror mirror_{[this](const formula::Block& block) {
        return [this, block, before = rows_inserted_] {
            auto now = block;
            now.first.row += rows_inserted_ - before;
            return are_cells_deleted ? std::nullopt : std::optional(now);
        };
    }};
};

TEST(CodeMirror, SavesInARowNeedNoRewriting) {
    MirroredBook book(sample_listing());
    const auto start = book.file + "# %% Sheet1.E1\n100\n";
    for (const auto& text : {start, changed(start, "\n100", "\n200"), changed(start, "1.19", "2"), start}) {
        EXPECT_TRUE(book.save(text).changes_anything());
        EXPECT_FALSE(book.renew());
    }
    EXPECT_EQ(book.listing.script, sample_listing().script);
}

TEST(CodeMirror, AnOldTextFollowsItsCellsAndAddresses) {
    MirroredBook book(sample_listing());
    const auto old_text = book.file;
    book.insert_row();
    book.listing.sheets[0] = u"Renamed";
    EXPECT_TRUE(book.renew());
    EXPECT_THAT(book.file, HasSubstr("# %% Renamed.B3:B5"));
    book.save(changed(old_text, "xl('A2') *", "xl('A2') +"));
    EXPECT_EQ(book.listing.pieces.at(spot_at(4)).code, u"xl('A5') + xl('$A$1')");
    EXPECT_TRUE(book.renew());
    // Nobody can tell whether this address is from before the row came.
    const auto doubtful = changed(old_text, "xl('A2') *", "xl('A2') + xl('D7') +");
    EXPECT_THAT(book.save(doubtful).conflicts, ElementsAre(HasSubstr("new address D7")));
    book.save(doubtful, Winner::file);
    EXPECT_EQ(book.listing.pieces.at(spot_at(2)).code, u"xl('A3') + xl('D7') + xl('$A$1')");
}

TEST(CodeMirror, AConflictWarnsOfAddressesThatCannotBeFollowed) {
    MirroredBook book({.sheets = {u"S"}, .pieces = {{spot_at(0), {.code = u"xl('A1')"}}}});
    book.insert_row();
    book.listing.pieces.at(spot_at(1)).code += u" + 1";
    EXPECT_THAT(book.save(changed(book.file, "')", "') + 2")).conflicts, ElementsAre(HasSubstr("may be out of date")));
}

TEST(CodeMirror, ASectionAddedByHandFollowsItsCellUntilTheEditorReloads) {
    MirroredBook book({.sheets = {u"S"}});
    const auto added = book.file + "# %% S.B1\n100\n";
    book.save(added);
    book.insert_row();
    EXPECT_TRUE(book.renew());
    book.save(changed(added, "\n100", "\n200"));
    EXPECT_EQ(book.listing.pieces, (std::map<Spot, Content>{{spot_at(1), {.code = u"200"}}}));
    EXPECT_TRUE(book.renew());
    book.save(book.file + "# %% S.B1\n300\n");
    EXPECT_EQ(book.listing.pieces,
              (std::map<Spot, Content>{{spot_at(0), {.code = u"300"}}, {spot_at(1), {.code = u"200"}}}));
}

TEST(CodeMirror, AnEditOfAColumnThatWasFilledFurtherIsAConflict) {
    MirroredBook book(sample_listing());
    book.listing.pieces[spot_at(4)] = {.code = u"xl('A5') * xl('$A$1')"};
    EXPECT_THAT(book.save(changed(book.file, "xl('A2') *", "xl('A2') +")).conflicts,
                ElementsAre(HasSubstr("Sheet1.B5 was filled")));
}

TEST(CodeMirror, AnEditOfSortedCellsIsAConflict) {
    MirroredBook book(
        {.sheets = {u"S"}, .pieces = {{spot_at(0), {.code = u"xl('$F$1')"}}, {spot_at(1), {.code = u"xl('$G$1')"}}}});
    std::swap(book.listing.pieces.at(spot_at(0)), book.listing.pieces.at(spot_at(1)));
    EXPECT_THAT(book.save(changed(book.file, "$F$1')", "$F$1') * 2")).conflicts, ElementsAre(HasSubstr("both")));
}

TEST(CodeMirror, DeletedCellsMatterOnlyIfTheirCodeWasEdited) {
    MirroredBook book(sample_listing());
    book.are_cells_deleted = true;
    const auto text = book.file;
    EXPECT_THAT(book.save(text).misfits, IsEmpty());
    EXPECT_THAT(book.save(changed(text, "sales =", "s =")).misfits, ElementsAre(HasSubstr("Sheet1.B1 was deleted")));
}

class RandomCode {
public:
    explicit RandomCode(unsigned seed) : random_(seed) {}

    std::int32_t below(std::size_t count) { return static_cast<std::int32_t>(random_() % count); }

    std::u16string text(std::int32_t most_parts) {
        static const std::vector<std::u16string> parts{
            u"\n",     u"\n",     u"\r\n",  u"\r",       u"# %%",      u"#",          u"\\",     u" ",
            u"\t",     u"%%",     u"In[",   u"\"",       u"'''",       u"x",          u"=",      u".",
            u"{",      u"%41",    u"\\u{",  u"41}",      u"\u00e9",    u"\U0001F600", u"\ufeff", u"\u0085",
            u"\u00a0", u"\u2028", u"# ---", u"xl('A2')", u"# %% S.A1", u"\x1b"};
        std::u16string text;
        for (auto count = below(most_parts + 1); count > 0; --count) {
            text += parts[below(parts.size())];
        }
        return text;
    }

    std::u16string code() {
        const auto unit = below(10) == 0 ? static_cast<char16_t>(below(2) * 0xD800) : u'y';
        return text(6) + unit + text(6);
    }

    Listing listing() {
        Listing made{.sheets = {text(3) + u'1', u'2' + text(3) + u'2' + text(1)}, .script = text(8)};
        for (auto count = below(6); count > 0; --count) {
            const Content content{static_cast<Kind>(below(4)), code()};
            Spot spot{.cell = {below(2), below(5), below(3)}};
            (content.kind == Kind::text ? spot.text_rows : spot.call) = below(2) + (content.kind == Kind::text ? 1 : 0);
            for (auto row = 0, rows = 1 + below(3); row < rows; ++row, ++spot.cell.row) {
                made.pieces[spot] = filled_down(content, row);
            }
        }
        return made;
    }

private:
    std::mt19937 random_;
};

TEST(CodeFileProperties, AnyCodeComesBackExactly) {
    for (unsigned seed = 0; seed < 1500; ++seed) {
        SCOPED_TRACE(seed);
        RandomCode random(seed);
        const auto listing = random.listing();
        auto sections = listing.sections();
        const auto untouched = merged_text(text_of(sections), listing);
        ASSERT_TRUE(!untouched.changes_anything() && untouched.misfits.empty() && untouched.notes.empty());

        auto& edited = sections[random.below(sections.size())];
        edited.content.code = random.code();
        auto text = text_of(sections);
        text = seed % 2 == 0 ? text : "\xEF\xBB\xBF" + boost::replace_all_copy(text, "\n", "\r\n");
        const auto read = sections_in(text);
        ASSERT_TRUE(std::ranges::equal(read, sections, {}, &Section::content, &Section::content)) << text;
        ASSERT_TRUE(std::ranges::equal(read, sections, {}, &Section::place, &Section::place)) << text;
        const auto imported = after(listing, merged_text(text, listing));
        const auto again = merged_text(text, imported, Winner::file);
        ASSERT_TRUE(!again.changes_anything() && again.misfits.empty());
    }
}

TEST(CodeFileProperties, DamageIsRefusedOrRead) {
    const auto sample = sample_text();
    std::size_t refused = 0;
    for (unsigned seed = 0; seed < 1500; ++seed) {
        RandomCode random(seed);
        auto text = sample;
        text.replace(random.below(text.size()), random.below(4), codec::utf8_of(random.text(2)));
        try {
            merged_text(text);
        } catch (const BadCodeFile& fault) {
            ASSERT_THAT(fault.what(), testing::StartsWith("line ")) << text;
            ++refused;
        }
    }
    EXPECT_GT(refused, 100U);
}

// Each edit on either side adds a word. The editor reloads only now and then.
TEST(CodeFileProperties, NoEditIsLostWithoutAConflict) {
    std::size_t conflicts = 0;
    for (unsigned seed = 0; seed < 200; ++seed) {
        SCOPED_TRACE(seed);
        RandomCode random(seed);
        MirroredBook book({.sheets = {u"S"},
                           .pieces = {{spot_at(0), {.code = u"xl('A1') a"}},
                                      {spot_at(1), {.code = u"xl('A9') b"}},
                                      {spot_at(2), {Kind::py, u"c"}}}});
        auto buffer = sections_in(book.file);
        std::vector<std::vector<std::u16string>> words(3); // by cell
        for (int step = 0; step < 20; ++step) {
            const auto word = codec::utf16_of(" w" + std::to_string(step) + ";");
            const auto cell = random.below(3);
            if (const auto action = random.below(5); action == 0) {
                book.insert_row();
            } else if (action == 1) {
                buffer = sections_in(book.file);
            } else if (action == 2) {
                std::next(book.listing.pieces.begin(), cell)->second.code += word;
                words[cell].push_back(word);
            } else if (buffer[cell + 1].content.code += word; book.save(text_of(buffer)).conflicts.empty()) {
                words[cell].push_back(word);
            } else {
                ++conflicts;
                book.save(text_of(buffer), Winner::workbook);
            }
            book.renew();
            const auto shown = sections_in(book.file);
            ASSERT_TRUE(std::ranges::equal(shown, book.listing.sections(), {}, &Section::content, &Section::content));
            for (std::size_t index = 0; index < words.size(); ++index) {
                for (const auto& kept : words[index]) {
                    ASSERT_NE(shown[index + 1].content.code.find(kept), std::u16string::npos);
                }
            }
        }
    }
    EXPECT_GT(conflicts, 50U);
}

} // namespace
} // namespace pyforcalc::code_file
