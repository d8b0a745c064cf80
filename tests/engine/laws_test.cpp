// The laws on random sheets. The oracle works each formula out from what its inputs show, and knows nothing of passes.

#include "engine/error_codes.hpp"
#include "engine/fake_calc.hpp"
#include "formula/argument_text.hpp"

#include <gtest/gtest.h>

#include <random>

namespace pyforcalc::engine::fake {
namespace {

constexpr std::int32_t side = 8;

class RandomSheet {
public:
    explicit RandomSheet(unsigned seed) : random_(seed) { calc_.has_window = seed % 3 == 0; }

    void step() {
        const Position cell{.row = below(side), .column = below(side)};
        const auto formula = calc_.formula_at(cell);
        const auto target = formula ? formula->block.first : cell;
        const auto text = cell.column == 0 || below(4) == 0 ? constant() : formula_for(target);
        script_ += "type " + name_for({.first = target}) + " " + text + "\n";
        const auto runs_before = calc_.python.runs;
        const bool has_blocked_cell =
            calc_.read({.first = {}, .rows = side, .columns = side}).find("#REF!") != std::string::npos;
        const bool is_manual = below(6) == 0;
        calc_.is_automatic = !is_manual;
        calc_.type(target, text);
        typed_[target] = text;
        calc_.times_computed.clear();
        if (is_manual) {
            script_ += "manual\nwait\nf9\n";
            calc_.wait();
            // A blocked spill doesn't wait for F9 once its way is clear.
            ASSERT_TRUE(has_blocked_cell || (calc_.times_computed.empty() && calc_.python.runs == runs_before))
                << "computed with AutoCalculate off";
            calc_.press_f9();
            calc_.engine.note_recalculation();
        }
        calc_.wait();
        calc_.is_automatic = true;
        calc_.wait();
        ASSERT_FALSE(calc_.engine.has_waiting_cells());
        check_cells();
    }

    [[nodiscard]] const std::string& script() const { return script_; }

private:
    std::int32_t below(std::int32_t limit) { return static_cast<std::int32_t>(random_() % limit); }

    std::string constant() { return below(3) == 0 ? "" : std::to_string(below(4)); }

    // Inputs lie in the columns to the left, which no spill from here can reach.
    std::string formula_for(const Position& cell) {
        const Block input{.first = {.row = below(side), .column = below(cell.column)}, .rows = below(3) == 0 ? 2 : 1};
        const std::array functions{"down", "down", "across", "total", "positive", "labelled", "fail", "slow;down"};
        const auto name = name_for(input);
        if (below(8) == 0) {
            return "=SUM(" + name + ")";
        }
        return std::string("=PY(\"") + functions.at(below(functions.size())) + "(data)\";" + name +
               (input.rows == 1 && below(4) == 0 ? "*1)" : ")");
    }

    void check_cells() {
        for (const auto& [position, text] : typed_) {
            if (text.starts_with("=PY")) {
                check_formula(calc_.formula_at(position).value());
            } else if (!text.empty() && !text.starts_with('=')) {
                EXPECT_EQ(calc_.read({.first = position}), text) << "a user's cell was overwritten";
            }
        }
    }

    void check_formula(const Formula& formula) {
        SCOPED_TRACE(name_for(formula.block));
        auto arguments = arguments_of(formula.text, FormulaText::parse(formula.text).calls.back());
        arguments[1] = arguments[1].substr(0, arguments[1].find(u'*'));
        const auto call = calc_.rebuild({.arguments = arguments}).call;
        const auto shown = calc_.shown(formula.block.first);
        if (!call) {
            EXPECT_NE(shown.error, 0);
            EXPECT_EQ(formula.block, Block{.first = formula.block.first});
            return;
        }
        // `labelled` holds the number of its run, which must be the same throughout, and no other cell's.
        const auto run = static_cast<int>(calc_.shown(formula.block.last()).number);
        const auto expected = result_of(*call, run);
        const auto shape = codec::shown_shape(expected);
        const Block wanted{formula.block.first, static_cast<std::int32_t>(shape.rows),
                           static_cast<std::int32_t>(shape.columns)};
        if (calc_.obstacle(formula.block, wanted)) {
            EXPECT_EQ(calc_.read(formula.block), "#REF!");
            return;
        }
        ASSERT_EQ(formula.block, wanted);
        codec::for_each_shown(expected, [&](std::int32_t row, std::int32_t column, const codec::Cell& cell) {
            const Position position{.row = wanted.first.row + row, .column = wanted.first.column + column};
            EXPECT_EQ(face_of(calc_.shown(position)), face_of(cell));
            if (cell.is_numeric()) {
                EXPECT_EQ(calc_.formats({.first = position})[0].format,
                          cell.type == codec::CellType::logical ? Format::logical : Format::general);
            }
        });
        if (call->code.starts_with(u"labelled") && wanted.rows > 1) {
            EXPECT_EQ(owners_.try_emplace(run, wanted.first).first->second, wanted.first) << "another cell's result";
        }
    }

    Calc calc_;
    std::mt19937 random_;
    std::map<Position, std::string> typed_;
    std::map<int, Position> owners_;
    std::string script_;
};

TEST(Laws, HoldOnRandomSheets) {
    const char* wanted_seeds = std::getenv("PYFORCALC_TEST_SEEDS");
    for (unsigned seed = 0; seed < (wanted_seeds != nullptr ? std::stoul(wanted_seeds) : 12); ++seed) {
        RandomSheet sheet(seed);
        for (auto step = 0; step < 50; ++step) {
            sheet.step();
            ASSERT_FALSE(HasFailure()) << "seed " << seed << ":\n" << sheet.script();
        }
    }
}

TEST(Laws, AChainOfSpillsRunsEachLinkAtMostTwice) {
    constexpr int links = 24;
    Calc calc;
    calc.type("A1", "1");
    for (auto link = 1; link <= links; ++link) {
        calc.type({.column = link},
                  "=PY(\"down(data)\";" + name_for({.first = {.row = link == 1 ? 0 : 1, .column = link - 1}}) + ")");
    }
    calc.wait();
    const auto runs_before = calc.python.runs;
    calc.type("A1", "2");
    calc.wait();
    EXPECT_EQ(calc.read("Y1:Y3"), "1 2 _");
    EXPECT_LE(calc.python.runs - runs_before, 2 * links);
}

TEST(Laws, ACellThatIsEnteredAgainTakesNoOtherCellsResult) {
    Calc calc;
    calc.type("B1", R"f(=PY("run(data)";1))f");
    calc.wait();
    calc.type("C1", R"f(=PY("run(data)";1))f");
    calc.wait();
    ASSERT_EQ(calc.read("B1:C1"), "1 2");
    calc.engine.enter_again({.column = 1});
    EXPECT_NE(calc.read("B1"), "2");
    EXPECT_EQ(calc.read("C1"), "2");
}

TEST(Laws, AVolatileSpillRunsOnceThoughAnotherIsResizedAfterIt) {
    Calc calc;
    calc.type("B1", R"f(=PY("restless(data)";RAND()))f");
    calc.type("A1", R"f(=PY("down(data)";2))f");
    calc.wait();
    EXPECT_EQ(calc.read("A1:A3"), "1 2 _");
    EXPECT_EQ(calc.python.runs, 2);
}

TEST(Laws, FormattingComputesNothing) {
    Calc calc;
    calc.type("A1", R"f(=PY("positive(data)";1))f");
    calc.type("B1", R"f(=PY("run(data)";A1))f");
    calc.wait();
    EXPECT_EQ(calc.cell_formats.at({}), Format::logical);
    EXPECT_EQ(calc.python.runs, 2);
    EXPECT_EQ(calc.entries, 0);
}

TEST(Laws, AFormatThatTheUserChoseStaysAndOursGoWithTheSpill) {
    Calc calc;
    calc.cell_formats[{.row = 1, .column = 1}] = Format::users;
    calc.type("B1", R"f(=PY("dates(data)";A1))f");
    calc.type("A1", "3");
    calc.wait();
    EXPECT_EQ(calc.cell_formats.at({.row = 2, .column = 1}), Format::date);
    calc.type("A1", "1");
    calc.wait();
    EXPECT_EQ(calc.cell_formats.at({.row = 1, .column = 1}), Format::users);
    EXPECT_EQ(calc.cell_formats.at({.row = 2, .column = 1}), Format::general);
}

} // namespace
} // namespace pyforcalc::engine::fake
