#pragma once

#include "engine/calls.hpp"
#include "engine/cell_runs.hpp"
#include "engine/index.hpp"

namespace pyforcalc::engine {

// One workbook's state, which the steps of the engine share.
struct Parts {
    Parts(Sheets& own_sheets, Runner& own_runner, Host& own_host)
        : sheets(own_sheets), runner(own_runner), host(own_host) {}

    Sheets& sheets;
    Runner& runner;
    Host& host;
    Answers answers;
    Index index{sheets, answers};
    CellRuns runs{sheets};
    Calculation calculation{sheets};
    Background background{sheets, runner, host, calculation};
    SavedResults saved{sheets, runner};
    Calls calls{runner, background, calculation, answers, saved, [this](CodeId code, bool is_first) {
                    host.contain([&] {
                        for (const auto& spill : index.spills_calling(code, is_first)) {
                            sheets.note_formats_of(spill);
                        }
                    });
                }};
};

} // namespace pyforcalc::engine
