#include "formula/lexer.hpp"
#include "formula/notation.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace pyforcalc::formula {
namespace {

using enum TokenKind;

void expect_tokens(std::initializer_list<std::pair<TokenKind, std::u16string_view>> expected) {
    std::u16string formula;
    for (const auto& [kind, text] : expected) {
        formula += text;
    }
    std::vector<std::pair<TokenKind, std::u16string_view>> found;
    for (const auto& token : tokens_of(formula)) {
        found.emplace_back(token.kind, token.text);
    }
    EXPECT_TRUE(std::ranges::equal(found, expected)) << ascii(formula);
}

TEST(Lexer, KnowsEachKindOfOperand) {
    for (const auto* text : {u"A1", u"$a$1", u"XFD1048576"}) {
        expect_tokens({{cell, text}});
    }
    for (const auto* text : {u"A1:$B$2", u"A:C", u"$1:$3", u"1:3", u"A1:$'a b'.B2", u"A:Last.A"}) {
        expect_tokens({{range, text}});
    }
    for (const auto* text : {u"CODE1", u"XFE1", u"A0", u"A", u"A1_", u"inf", u"größe", u"_1", u"E5x"}) {
        expect_tokens({{name, text}});
    }
    for (const auto* text : {u"1", u"1.5", u".5", u"1E+20", u"1.5e-3"}) {
        expect_tokens({{number, text}});
    }
    expect_tokens({{string, uR"("a""b';(")"}});
    expect_tokens({{error, u"#N/A"}, {operator_, u"/"}, {error, u"#DIV/0!"}});
    expect_tokens({{name, u"Sales"}, {table_part, u"[[#Data];[a']b]]"}, {separator, u";"}});
}

TEST(Lexer, SetsSheetsAndFilesApart) {
    expect_tokens({{sheet, u"$Sheet1."}, {range, u"A1:B2"}});
    expect_tokens({{sheet, u"$'it''s \"(.'."}, {cell, u"A1"}});
    expect_tokens({{sheet, u"Q1."}, {name, u"rate"}});
    expect_tokens({{file, u"'file:///a.ods'#"}, {sheet, u"$S."}, {cell, u"A1"}});
    expect_tokens({{quoted_name, u"'a b'"}, {operator_, u"!"}, {cell, u"A1"}});
}

TEST(Lexer, TakesAWordBeforeABracketForAFunction) {
    expect_tokens({{function, u"LOG10"}, {space, u" \n"}, {TokenKind::open, u"("}, {TokenKind::close, u")"}});
    expect_tokens({{cell, u"A1"}, {operator_, u":"}, {function, u"LOG10"}, {TokenKind::open, u"("}});
    expect_tokens({{function, u"A.B.C"}, {TokenKind::open, u"("}, {array_open, u"{"}, {array_close, u"}"}});
}

TEST(Lexer, LetsAnOpenQuoteRunToTheEnd) {
    for (const auto* text : {u"\"", u"\"a)", u"\"a\"\"", u"'a;"}) {
        const auto tokens = tokens_of(text);
        ASSERT_EQ(tokens.size(), 1U);
        EXPECT_FALSE(is_closed(tokens[0]));
    }
}

TEST(Lexer, LosesNothingOfAnyText) {
    constexpr std::u16string_view alphabet = u"\"'$.:#[](){}; AE1+";
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure should repeat
    for (int round = 0; round < 20'000; ++round) {
        std::u16string formula(random() % 12, u' ');
        std::ranges::generate(formula, [&] { return alphabet[random() % alphabet.size()]; });
        std::u16string joined;
        for (const auto& token : tokens_of(formula)) {
            ASSERT_TRUE(token.begin == joined.size() && !token.text.empty()) << ascii(formula);
            joined += token.text;
        }
        ASSERT_EQ(joined, formula);
    }
}

// In quadratic time, this would take hours.
TEST(Lexer, TakesLinearTime) {
    for (const auto* piece : {u"a.", u"1:", u"$'", u"A1:'", u"[", u"a ", u"1."}) {
        std::u16string formula;
        for (int count = 0; count < 50'000; ++count) {
            formula += piece;
        }
        EXPECT_EQ(tokens_of(formula).back().end(), formula.size());
    }
}

} // namespace
} // namespace pyforcalc::formula
