// The job org.pyforcalc.Import. The office runs it, under its lock, on each spreadsheet that it has loaded.

#include "files/excel_import/excel_import.hpp"
#include "files/excel_import/source_file.hpp"
#include "files/librepy.hpp"
#include "files/survey.hpp"
#include "kernel/standby.hpp"
#include "office/component.hpp"
#include "office/configuration.hpp"
#include "office/job_model.hpp"
#include "office/quiet_edit.hpp"
#include "office/scoped.hpp"
#include "office/scripts.hpp"
#include "office/trust/trust.hpp"
#include "workbook/office.hpp"

#include <com/sun/star/task/XJob.hpp>

namespace pyforcalc::calc {
namespace {

void repair_workbook(Office& office, Workbook& workbook, const Survey& survey) {
    const auto& document = workbook.document();
    const QuietEdit quiet(document);
    if (survey.has_librepy) {
        contain([&] { adopt_librepy_script(document); });
    }
    // Only the results can show which values were spilled, so these run even while Python is paused.
    const bool needs_results = !survey.librepy_origins.empty() && has_librepy_spills(document);
    const AtExit restore([&office, was_paused = office.is_python_paused()] { office.pause_python(was_paused); });
    if (needs_results) {
        office.pause_python(false);
    }
    for (const auto& repair : survey.names) {
        contain([&] { document.without_undo([&] { repair.name->setContent(repair.content); }); });
    }
    for (const auto& formula : survey.formulas) {
        contain([&] { document.enter(formula); });
    }
    if (needs_results) {
        clear_librepy_spills(workbook, survey.librepy_origins);
        if (!are_spills_enabled(office.context())) {
            mark_librepy_spills(document, survey.librepy_origins);
        }
    }
}

class ImportJob : public Component<css::task::XJob> {
public:
    explicit ImportJob(const Reference<XComponentContext>& context)
        : Component("org.pyforcalc.Import"), context_(context) {}

    Any SAL_CALL execute(const Sequence<css::beans::NamedValue>& arguments) override {
        contain([&] { take_in(Document(as<css::beans::XPropertySet>(model_of_job(arguments)))); });
        return {};
    }

private:
    void take_in(const Document& document) const {
        // With or without Python: it may get some later, when its file is no longer the one that was loaded.
        contain([&] { Trust::get(context_).of(document.model())->note_loaded(); });
        // A remote file is worth fetching again only if its formulas show Python in Excel.
        const bool is_remote = ExcelSource::is_remote(document);
        auto survey = is_remote ? Survey::of(context_, document) : Survey{};
        const bool is_imported = (!is_remote || !survey.excel_cells.empty()) && import_excel_python(context_, document);
        if (!is_remote || is_imported) {
            survey = Survey::of(context_, document);
        }
        contain([&] { report_unconverted(context_, document, survey.excel_cells); });
        // Calls of the script's functions don't look like Python until they are completed.
        bool has_functions = false;
        error_of([&] { has_functions = may_define_functions(read_scripts(document.model()).initialization); });
        const auto office = Office::get(context_);
        if (!survey.has_python && !has_functions) {
            office->exchange_standby(nullptr);
            return;
        }
        const auto workbook = office->workbook(document.model());
        workbook->session().take_standby();
        if (!survey.formulas.empty() || !survey.names.empty()) {
            contain([&] { repair_workbook(*office, *workbook, survey); });
        }
        if (!is_imported) {
            workbook->adopt_saved_results();
        }
    }

    Reference<XComponentContext> context_;
};

} // namespace
} // namespace pyforcalc::calc

extern "C" SAL_DLLPUBLIC_EXPORT css::uno::XInterface* pyforcalc_import(css::uno::XComponentContext* context,
                                                                       const css::uno::Sequence<css::uno::Any>&) {
    return pyforcalc::calc::construct<pyforcalc::calc::ImportJob>(context);
}
