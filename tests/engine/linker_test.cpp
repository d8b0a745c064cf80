#include "engine/linker.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <ranges>

namespace pyforcalc::engine {
namespace {

using kernel::Names;
using Sources = std::map<std::size_t, Names>;

struct CellToLink {
    kernel::CodeNames code{};
    kernel::Remarks run{};
    bool gives_names = true;
    std::vector<std::size_t> referred{};
};

CellToLink defining(const Names& names, const Names& reads = {}) {
    return {.code = {.reads = reads, .binds = names, .defines = names}};
}

CellToLink reading(const Names& names) {
    return defining({}, names);
}

CellToLink with_group(CellToLink cell, const Names& names, const Names& needs = {}) {
    cell.run.groups.push_back({.names = names, .needs = needs});
    return cell;
}

std::vector<Links> linked(const std::vector<CellToLink>& cells) {
    std::vector<LinkedCode> codes;
    codes.reserve(cells.size());
    for (const auto& cell : cells) {
        codes.push_back(
            {.names = &cell.code, .last_run = &cell.run, .gives_names = cell.gives_names, .referred = cell.referred});
    }
    return link_cells(codes);
}

TEST(Linker, TakesANameFromTheLastEarlierCellThatWritesIt) {
    const CellToLink appends{.code = {.reads = {"a"}, .changes = {"a"}}};
    const auto links = linked({defining({"a", "k"}), appends, reading({"a", "k"}), defining({"a"})});
    EXPECT_EQ(links[1].names_from, (Sources{{0, {"a"}}}));
    EXPECT_EQ(links[2].names_from, (Sources{{0, {"k"}}, {1, {"a"}}}));
    EXPECT_TRUE(links[3].names_from.empty());
}

TEST(Linker, FallsBackOnTheLastCellThatDefinesIt) {
    const CellToLink deletes{.code = {.binds = {"k"}}};
    const auto links = linked({reading({"k", "z"}), defining({"k"}), defining({"k"}), deletes});
    EXPECT_EQ(links[0].names_from, (Sources{{2, {"k"}}}));
    EXPECT_EQ(links[0].undefined, Names{"z"});
}

TEST(Linker, LinksNoCellToItselfOrToOneInsideALargerFormula) {
    auto inner = defining({"k"});
    inner.gives_names = false;
    const auto links = linked({inner, defining({"k"}, {"k"})});
    EXPECT_TRUE(links[1].names_from.empty());
    EXPECT_EQ(links[1].undefined, Names{"k"});
}

TEST(Linker, TakesPeekedAndHiddenNamesFromEarlierCellsOnly) {
    const auto sources_of = [](const CellToLink& cell) {
        return linked({defining({"sum", "k"}), cell, defining({"max"})})[1].names_from;
    };
    EXPECT_EQ(sources_of({.code = {.peeks = {"sum", "max"}}}), (Sources{{0, {"sum"}}}));
    EXPECT_EQ(sources_of({.code = {.hides = true}}), (Sources{{0, {"k", "sum"}}}));
    EXPECT_EQ(sources_of({.run = {.peeks = {"*"}}}), (Sources{{0, {"k", "sum"}}}));
}

TEST(Linker, BringsTheNamesOfAGroupThatStillComeFromItsCell) {
    const auto aliases = with_group(defining({"b", "c"}, {"a"}), {"a", "b", "c"});
    const auto links = linked({defining({"a"}), aliases, defining({"c"}), reading({"a"})});
    EXPECT_EQ(links[3].names_from, (Sources{{1, {"a", "b"}}}));
}

TEST(Linker, GivesAFunctionTheNamesAtItsCaller) {
    const auto links =
        linked({with_group(defining({"f"}), {"f"}, {"g", "late"}), with_group(defining({"g"}), {"g"}, {"k"}),
                defining({"k"}), reading({"f"}), defining({"late"})});
    EXPECT_EQ(links[3].names_from, (Sources{{0, {"f"}}, {1, {"g"}}, {2, {"k"}}}));
}

TEST(Linker, LetsAFunctionThatMissedANameHaveALaterOne) {
    auto caller = reading({"f"});
    caller.run.reads = {"k"};
    const auto links = linked({with_group(defining({"f"}), {"f"}, {"k"}), caller, defining({"k"})});
    EXPECT_EQ(links[1].names_from, (Sources{{0, {"f"}}, {2, {"k"}}}));
}

TEST(Linker, OpensACircleAtItsLinkToALaterCell) {
    const auto links =
        linked({defining({"a"}, {"c", "k"}), defining({"b"}, {"a"}), defining({"c"}, {"b"}), defining({"k"})});
    EXPECT_EQ(links[0].names_from, (Sources{{3, {"k"}}}));
    EXPECT_EQ(links[0].circles.at("c"), (std::vector<std::size_t>{2, 1}));
}

TEST(Linker, PassesOverACellThatSkippedTheName) {
    auto loop = defining({"x"});
    loop.run.skips = {"x"};
    const auto links = linked({reading({"x"}), defining({"x"}), loop, reading({"x"})});
    EXPECT_EQ(links[0].names_from, (Sources{{1, {"x"}}}));
    EXPECT_EQ(links[3].names_from, (Sources{{1, {"x"}}}));
}

TEST(Linker, TakesFromAFailedCellWhatItsFunctionsMayChange) {
    const auto values = with_group(defining({"a", "alias", "b", "log"}), {"a", "alias"});
    const CellToLink function{.code = {.effects = {{"f()", "", {"f(0)", "log"}}}}};
    CellToLink call{.code = {.effects = {{"", "", {"f()"}}, {"", "f(0)", {"a"}}, {"", "f(1)", {"b"}}}}};
    const auto sources = [&] { return linked({values, function, call, reading({"alias", "b", "log"})})[3].names_from; };
    EXPECT_EQ(sources(), (Sources{{0, {"a", "alias", "b", "log"}}}));
    call.run.has_failed = true;
    EXPECT_EQ(sources(), (Sources{{0, {"b"}}, {2, {"alias", "log"}}}));
}

TEST(Linker, GivesNoSettingsToACellThatTheirCellNeeds) {
    const auto setter = with_group({}, {"<settings>"});
    auto needing = with_group(reading({"k"}), {"<settings>"});
    needing.referred = {2};
    const auto links = linked({setter, needing, {}, defining({"k"}), {}});
    EXPECT_EQ(links[2].names_from, (Sources{{0, {"<settings>"}}}));
    EXPECT_EQ(links[3].names_from, (Sources{{0, {"<settings>"}}}));
    EXPECT_EQ(links[4].names_from, (Sources{{1, {"<settings>"}}}));
}

std::vector<CellToLink> random_notebook(std::mt19937& dice) {
    const auto some = [&](unsigned one_in) {
        Names names;
        for (const auto* name : {"a", "b", "c", "d", "e", "f"}) {
            if (dice() % one_in == 0) {
                names.insert(name);
            }
        }
        return names;
    };
    std::vector<CellToLink> cells(1 + dice() % 9);
    for (auto& cell : cells) {
        cell.code = {.reads = some(5), .peeks = some(12), .binds = some(15), .defines = some(6), .changes = some(15)};
        cell.code.binds.insert(cell.code.defines.begin(), cell.code.defines.end());
        cell.code.hides = dice() % 15 == 0;
        cell.run.groups = {{.names = some(8), .needs = some(8)}};
        cell.gives_names = dice() % 10 != 0;
    }
    return cells;
}

// The rule, one name at a time.
std::optional<std::size_t> due_source(const std::vector<CellToLink>& cells, std::size_t reader,
                                      const std::string& name) {
    for (auto index = reader; index-- > 0;) {
        const auto& [code, run, gives_names, referred] = cells[index];
        if (gives_names &&
            (code.binds.contains(name) || code.changes.contains(name) || run.groups[0].names.contains(name))) {
            return index;
        }
    }
    for (auto index = cells.size(); --index > reader;) {
        if (cells[index].gives_names && cells[index].code.defines.contains(name)) {
            return index;
        }
    }
    return std::nullopt;
}

bool can_be_put_in_order(const std::vector<Links>& links) {
    std::set<std::size_t> done;
    for (std::size_t round = 0; round < links.size(); ++round) {
        for (std::size_t cell = 0; cell < links.size(); ++cell) {
            if (std::ranges::all_of(links[cell].names_from,
                                    [&](const auto& link) { return done.contains(link.first); })) {
                done.insert(cell);
            }
        }
    }
    return done.size() == links.size();
}

void expect_due_sources(const std::vector<CellToLink>& cells, std::size_t reader, const Links& links) {
    Names taken;
    for (const auto& [source, names] : links.names_from) {
        for (const auto& name : names) {
            EXPECT_EQ(due_source(cells, reader, name), source) << name;
            taken.insert(name);
        }
    }
    for (const auto& name : cells[reader].code.reads) {
        const auto source = due_source(cells, reader, name);
        EXPECT_EQ(links.undefined.contains(name), !source) << name;
        EXPECT_EQ(taken.contains(name), source && !links.circles.contains(name)) << name;
    }
    for (const auto& name : cells[reader].code.peeks) {
        EXPECT_TRUE(taken.contains(name) || due_source(cells, reader, name).value_or(reader) >= reader) << name;
    }
    for (const auto& [name, way] : links.circles) {
        EXPECT_EQ(due_source(cells, reader, name), way.at(0)) << name;
        EXPECT_GT(way.at(0), reader) << name;
    }
}

TEST(Linker, FormsNoCircleAndFollowsTheRuleInRandomNotebooks) {
    std::size_t circles = 0;
    for (unsigned seed = 0; seed < 1000 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 dice(seed);
        const auto cells = random_notebook(dice);
        const auto links = linked(cells);
        EXPECT_TRUE(can_be_put_in_order(links));
        for (std::size_t reader = 0; reader < cells.size(); ++reader) {
            expect_due_sources(cells, reader, links[reader]);
            circles += links[reader].circles.size();
        }
    }
    EXPECT_GT(circles, 100U);
}

} // namespace
} // namespace pyforcalc::engine
