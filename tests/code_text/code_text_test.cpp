#include "code_text/dollars.hpp"
#include "code_text/line_edits.hpp"
#include "code_text/narration.hpp"
#include "code_text/search.hpp"
#include "codec/utf.hpp"

#include <gtest/gtest.h>

#include <random>

namespace pyforcalc::code_text {
namespace {

// Code in which one | marks the caret, or two the selection.
struct Marked {
    std::u16string code;
    Span selection;

    explicit Marked(std::string_view text) : code(codec::utf16_of(text)), selection(Span::at(code.find(u'|'))) {
        code.erase(selection.begin, 1);
        if (const auto end = code.find(u'|'); end != std::u16string::npos) {
            selection.end = end;
            code.erase(end, 1);
        }
    }

    [[nodiscard]] std::string after(const TextEdit& edit) const {
        auto text = std::u16string(code).replace(edit.replaced.begin, edit.replaced.size(), edit.text);
        text.insert(edit.selected.end, edit.selected.is_empty() ? 0 : 1, u'|');
        return codec::utf8_of(text.insert(edit.selected.begin, 1, u'|'));
    }
};

std::string after_key(TextEdit (*key)(std::u16string_view, Span), std::string_view text) {
    const Marked marked(text);
    return marked.after(key(marked.code, marked.selection));
}

std::string after_f4(std::string_view text) {
    const Marked marked(text);
    const auto edit = cycle_dollars(Source(marked.code), marked.selection.end);
    return edit ? marked.after(*edit) : "nothing";
}

// Each token but the brackets, after the first letter of its kind.
std::string coloured(std::string_view code) {
    const Source source(codec::utf16_of(code));
    std::string shown;
    for (const auto& [span, kind] : source.tokens_in({.end = source.text().size()})) {
        if (kind != TokenKind::bracket) {
            shown += "kbdnsc"[static_cast<int>(kind)] + ("<" + codec::utf8_of(span.of(source.text())) + ">");
        }
    }
    return shown;
}

std::string between_brackets(std::string_view text) {
    const Marked marked(text);
    const auto pair = Source(marked.code).brackets_at(marked.selection.end);
    return pair.empty() ? "" : codec::utf8_of(Span{.begin = pair[0].begin, .end = pair[1].end}.of(marked.code));
}

TEST(Source, TellsTheKindsOfTokens) {
    EXPECT_EQ(coloured("def größe(a1): return len(a1) + df.sum() # it's"), "k<def>d<größe>k<return>b<len>c<# it's>");
    EXPECT_EQ(coloured("1_000 + 1.5e-3 - .5 * 0xE-1 + a.b2"), "n<1_000>n<1.5e-3>n<.5>n<0xE>n<1>");
    EXPECT_EQ(coloured(R"(Rb'\'#' + f"{x}" if"a"else '')"), R"(s<Rb'\'#'>s<f"{x}">k<if>s<"a">k<else>s<''>)");
}

TEST(Source, EndsAnOpenStringWithItsLineUnlessItHasThreeQuotes) {
    EXPECT_EQ(coloured("'open\n1"), "s<'open>n<1>");
    EXPECT_EQ(coloured("'''a\n'b''' 1 \"\"\"open\n2"), "s<'''a\n'b'''>n<1>s<\"\"\"open\n2>");
}

TEST(Source, PairsBracketsOutsideStringsAndComments) {
    EXPECT_EQ(between_brackets("f(a[0], ')', # )\n b)|"), "(a[0], ')', # )\n b)");
    EXPECT_EQ(between_brackets("f|(a[0])"), "(a[0])");
    EXPECT_EQ(between_brackets("f(a[0]|)"), "[0]");
    EXPECT_EQ(between_brackets("f(|[0])"), "([0])");
    EXPECT_EQ(between_brackets("f(a]|"), "");
    EXPECT_EQ(between_brackets("'(|)'"), "");
}

TEST(CodeKeys, IndentAsPythonNeeds) {
    EXPECT_EQ(after_key(break_line, "  if a:|"), "  if a:\n      |");
    EXPECT_EQ(after_key(break_line, "# note:|"), "# note:\n|");
    EXPECT_EQ(after_key(indent, "|a\n\nb\n|c"), "|    a\n\n    b|\nc");
    EXPECT_EQ(after_key(outdent, "      a|b"), "  a|b");
    EXPECT_EQ(after_key(outdent, " |   ab"), "|ab");
}

TEST(CodeKeys, ToggleComments) {
    EXPECT_EQ(after_key(toggle_comment, "  a|b"), "  # a|b");
    EXPECT_EQ(after_key(toggle_comment, "  #a|b"), "  a|b");
    EXPECT_EQ(after_key(toggle_comment, "|  if a:\n\n    # b|"), "|  # if a:\n\n  #   # b|");
    EXPECT_EQ(after_key(toggle_comment, "|  # if a:\n\n  #   # b|"), "|  if a:\n\n    # b|");
    EXPECT_EQ(after_key(toggle_comment, "a\n|"), "a\n# |");
}

TEST(CodeKeys, CycleDollars) {
    EXPECT_EQ(after_f4("xl('B2')|"), "xl('$B$2')|");
    EXPECT_EQ(after_f4("xl('$B$2:$C$3', headers=|True)"), "xl('B$2:C$3', headers=|True)");
    EXPECT_EQ(after_f4("xl(\"'A1.x'!B$2#|\")"), "xl(\"'A1.x'!$B2#|\")");
    EXPECT_EQ(after_f4("xl('A1') + xl('Data.$A3:|$F')"), "xl('A1') + xl('Data.|A3:F')");
    EXPECT_EQ(after_f4("xl('A:F'|"), "xl('$A:$F'|");
    EXPECT_EQ(after_f4("xl('$2:$3')|"), "xl('2:3')|");
}

TEST(CodeKeys, LeaveDollarsOutOfNames) {
    for (const auto* code : {"xl('Tax')|", "xl('Sales[Q1]')|", "f('A1')|", "xl('A1') |", "# xl('A1')|", "xl('|"}) {
        EXPECT_EQ(after_f4(code), "nothing") << code;
    }
}

TEST(CodeSearch, HeedsCaseAndWords) {
    const std::u16string code = u"df DF df2 a.df aaa";
    EXPECT_EQ(matches_in(code, {.text = u"df"}).size(), 4);
    EXPECT_EQ(matches_in(code, {.text = u"df", .matches_case = true}).size(), 3);
    EXPECT_EQ(matches_in(code, {.text = u".df", .wants_whole_words = true}).size(), 1);
    EXPECT_EQ(matches_in(code, {.text = u"aa"}).size(), 1);
    EXPECT_TRUE(matches_in(code, {.text = u""}).empty());
    const auto words = matches_in(code, {.text = u"df", .wants_whole_words = true});
    EXPECT_EQ(Marked("|df DF df2 a.df aaa").after(replace_matches(code, words, u"dfs")), "dfs dfs df2 a.dfs| aaa");
}

TEST(CodeKeys, StayInsideAnyText) {
    constexpr std::array pieces{"xl(", "'", "\"\"\"", "\\", "\n", " ", "#", ")", "A1", ":", "1e", ".", "\t", "f", "é"};
    // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must repeat.
    std::mt19937 random(1);
    for (int round = 0; round < 2000; ++round) {
        std::u16string code;
        for (auto count = random() % 10; count > 0; --count) {
            code += codec::utf16_of(pieces.at(random() % pieces.size()));
        }
        const auto begin = random() % (code.size() + 1);
        const Span selection{.begin = begin, .end = begin + random() % (code.size() - begin + 1)};
        const Source source(code);
        std::size_t done = 0;
        for (const auto& token : source.tokens_in({.end = code.size()})) {
            ASSERT_TRUE(done <= token.span.begin && token.span.end <= code.size()) << codec::utf8_of(code);
            done = token.span.end;
        }
        for (const auto& edit : {break_line(code, selection), indent(code, selection), outdent(code, selection),
                                 toggle_comment(code, selection), cycle_dollars(source, begin).value_or(TextEdit{})}) {
            ASSERT_LE(edit.replaced.end, code.size()) << codec::utf8_of(code);
            ASSERT_LE(edit.selected.end, code.size() - edit.replaced.size() + edit.text.size()) << codec::utf8_of(code);
        }
    }
}

TEST(CodeText, TellsAScreenReaderWhereTheCaretWent) {
    const auto spoken = [](std::string_view text, std::size_t before) {
        const Marked marked(text);
        return codec::utf8_of(spoken_move(Source(marked.code), before, marked.selection.end, marked.selection));
    };
    EXPECT_EQ(spoken("if a:\n|    b = 1", 0), "line 2, indent 4: b = 1");
    EXPECT_EQ(spoken("a\n|", 0), "line 2: blank");
    EXPECT_EQ(spoken("s|um(x)", 0), "u");
    EXPECT_EQ(spoken("a = |total", 0), "total");
    EXPECT_EQ(spoken("a| = 1", 0), "space");
    EXPECT_EQ(spoken("a = 1|\nb", 0), "end of line");
    EXPECT_EQ(spoken("'|😀'", 0), "😀");
    EXPECT_EQ(spoken("a |= 1|", 2), "selected: = 1");
}

} // namespace
} // namespace pyforcalc::code_text
