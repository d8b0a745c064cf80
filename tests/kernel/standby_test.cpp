#include "kernel/standby.hpp"
#include "kernel_fixture.hpp"

namespace pyforcalc::kernel {
namespace {

class StandbyTest : public KernelTest {
protected:
    // Returns once its worker has imported the library, or has failed to.
    void stand_by(const std::u16string& library) {
        const Standby::Order order{
            .interpreter = settings.interpreter, .limits = effective_limits(settings.limits), .access = {}};
        auto standby =
            std::make_unique<Standby>(required_variable("PYFORCALC_TEST_PACKAGE"), environment::PlacesCache(), order,
                                      Seconds(60), [&](const IsCancelled&) { return std::vector{library}; });
        while (!standby->has_finished()) {
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
        kernel.use_standby(std::move(standby));
    }

    bool has_imported() { return number(u"import sys; int('colorsys' in sys.modules)") == 1; }
};

TEST_F(StandbyTest, TheFirstCallTakesItsWorkerWhichIsSandboxedAndRunsTheScript) {
    stand_by(u"colorsys");
    kernel.use_scripts({.initialization = u"answer = 42"});
    EXPECT_TRUE(has_imported());
    EXPECT_EQ(number(u"answer"), 42);
    EXPECT_THAT(failure(u"open('/etc/passwd')"), testing::StartsWith("PermissionError"));
}

TEST_F(StandbyTest, ItIsNotTakenForOtherAccess) {
    stand_by(u"colorsys");
    kernel.use_access({.is_trusted = true});
    EXPECT_FALSE(has_imported());
}

TEST_F(StandbyTest, ItIsNotTakenForOtherLimits) {
    stand_by(u"colorsys");
    settings.limits.memory_bytes = 500 * megabyte;
    EXPECT_FALSE(has_imported());
}

TEST_F(StandbyTest, ItIsNotTakenForAScriptThatPreparesItsImports) {
    stand_by(u"colorsys");
    kernel.use_scripts({.initialization = u"import os; os.environ['OMP_NUM_THREADS'] = '1'"});
    EXPECT_FALSE(has_imported());
}

TEST_F(StandbyTest, AFailedImportLeavesNoTrace) {
    stand_by(u"colorsys.no_such_part");
    EXPECT_FALSE(has_imported());
}

} // namespace
} // namespace pyforcalc::kernel
