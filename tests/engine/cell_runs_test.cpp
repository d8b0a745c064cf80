#include "engine/cell_runs.hpp"
#include "engine/fake_calc.hpp"

#include <gtest/gtest.h>

namespace pyforcalc::engine {
namespace {

// A sheet whose tracked cells a test moves, edits and deletes.
class MovingSheet : public fake::Calc {
public:
    struct Place {
        Position position;
        bool is_deleted = false;
        bool is_edited = false;
    };

    [[nodiscard]] std::unique_ptr<Tracked> track(const Block& block) const override {
        return std::make_unique<Tracker>(places[block.first.row] = std::make_shared<Place>(block.first));
    }

    mutable std::map<std::int32_t, std::shared_ptr<Place>> places; // by the row where tracking began

private:
    class Tracker : public Tracked {
    public:
        explicit Tracker(std::shared_ptr<Place> place) : place_(std::move(place)) {}
        [[nodiscard]] Position position() const override { return place_->position; }
        [[nodiscard]] std::string name() const override { return place_->is_deleted ? "" : "Sheet1.A1"; }
        [[nodiscard]] bool is_edited() const override { return place_->is_edited; }
        [[nodiscard]] std::int32_t error() const override { return 0; }

    private:
        std::shared_ptr<Place> place_;
    };
};

class RunsOfCells : public testing::Test {
protected:
    static Position row(std::int32_t number) { return {.row = number}; }

    AnswerPtr note(std::int32_t number, CodeId code, std::optional<kernel::Remarks> remarks = {}, bool fails = false) {
        auto outcome = fails ? kernel::Outcome::of_failure("no")
                             : kernel::Outcome{.result = codec::Grid::of_one(codec::Cell::of_number(1))};
        outcome.remarks = remarks ? std::make_shared<const kernel::Remarks>(*remarks) : nullptr;
        auto answer = std::make_shared<const Answer>(++serial, code, kernel::CallKey{},
                                                     std::make_shared<const kernel::Outcome>(std::move(outcome)));
        runs.note(row(number), answer, false);
        return answer;
    }

    AnswerPtr answer_at(std::int32_t number, CodeId code) {
        const auto* run = runs.search(row(number), code);
        return run != nullptr ? run->answer : nullptr;
    }

    MovingSheet sheet;
    CellRuns runs{sheet};
    Serial serial = 0;
};

TEST_F(RunsOfCells, AreTheLatestOfTheCodeThatIsThere) {
    note(0, 7);
    const auto latest = note(0, 7);
    EXPECT_EQ(answer_at(0, 7), latest);
    EXPECT_EQ(answer_at(0, 8), nullptr);
    EXPECT_EQ(answer_at(1, 7), nullptr);
}

TEST_F(RunsOfCells, AreNewsOnlyWithOtherCodeOrNames) {
    note(0, 7, kernel::Remarks{.groups = {{.names = {"a"}}}});
    EXPECT_TRUE(runs.take_news());
    note(0, 7, kernel::Remarks{.notes = {"look"}, .groups = {{.names = {"a"}}}, .handle = u"new"});
    EXPECT_FALSE(runs.take_news());
    note(0, 7);
    EXPECT_TRUE(runs.take_news());
    note(0, 8);
    EXPECT_TRUE(runs.take_news());
}

TEST_F(RunsOfCells, KeepWhatTheyReadButNotWhatTheyWroteThroughAFailureOfALink) {
    note(0, 7, kernel::Remarks{.groups = {{.names = {"a"}}}, .reads = {"k"}, .peeks = {"m"}});
    note(0, 7, {}, true);
    const auto kept = runs.find(row(0), 7)->remarks;
    EXPECT_EQ(kept->reads, kernel::Names{"k"});
    EXPECT_EQ(kept->peeks, kernel::Names{"m"});
    EXPECT_TRUE(kept->groups.empty());
    note(0, 8, {}, true);
    EXPECT_TRUE(runs.find(row(0), 8)->remarks->reads.empty());
}

TEST_F(RunsOfCells, FollowTheDeletionOfARowAmongLikeCells) {
    note(0, 7);
    const auto second = note(1, 7);
    sheet.places[0]->is_deleted = true;
    sheet.places[1]->position = row(0);
    EXPECT_EQ(answer_at(0, 7), second);
    EXPECT_EQ(answer_at(1, 7), nullptr);
}

TEST_F(RunsOfCells, TrustNeitherOfTwoThatAMoveBroughtTogether) {
    note(0, 7);
    note(1, 7);
    EXPECT_FALSE(runs.follow_edits());
    sheet.places[0]->position = row(1);
    EXPECT_TRUE(runs.follow_edits());
    EXPECT_TRUE(runs.empty());
}

TEST_F(RunsOfCells, TrustTheOneThatRanSinceSuchAMove) {
    note(0, 7);
    note(1, 7);
    runs.follow_edits();
    sheet.places[0]->position = row(1);
    const auto since = note(1, 7);
    runs.follow_edits();
    EXPECT_EQ(answer_at(1, 7), since);
}

TEST_F(RunsOfCells, ReportAnEditOnce) {
    note(0, 7);
    sheet.places[0]->is_edited = true;
    EXPECT_TRUE(runs.follow_edits());
    EXPECT_FALSE(runs.follow_edits());
}

TEST_F(RunsOfCells, HoldTheHandlesOfTheLatestRunsOfCellsThatAreThere) {
    note(0, 7, kernel::Remarks{.is_held = true, .handle = u"old"});
    note(0, 7, kernel::Remarks{.is_held = true, .handle = u"new"});
    note(1, 7, kernel::Remarks{.handle = u"not held"});
    note(2, 8, kernel::Remarks{.is_held = true, .handle = u"gone"});
    runs.forget_unless([](const Position&, CodeId code) { return code == 7; });
    EXPECT_EQ(runs.handles(), std::set<std::u16string>{u"new"});
}

TEST_F(RunsOfCells, LeaveOutOnlyPlainValuesOnceThereAreMany) {
    std::int32_t next = 0;
    while (runs.has_room()) {
        note(next++, 7);
    }
    note(next, 7);
    EXPECT_EQ(answer_at(next, 7), nullptr);
    const auto with_names = note(next, 7, kernel::Remarks{.is_held = true});
    EXPECT_EQ(answer_at(next, 7), with_names);
}

} // namespace
} // namespace pyforcalc::engine
