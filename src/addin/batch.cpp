// The service org.pyforcalc.Batch: the command's hands inside its private office. It runs on the main thread.

#include "addin/batch.hpp"

#include "addin/batch_inputs.hpp"
#include "edit/address.hpp"
#include "files/batch_protocol.hpp"
#include "files/copies/copy.hpp"
#include "files/csv.hpp"
#include "files/exported_cells.hpp"
#include "files/json_file.hpp"
#include "files/unattended.hpp"
#include "inspect/inspect.hpp"
#include "office/component.hpp"
#include "office/scoped.hpp"
#include "office/scripts.hpp"
#include "office/strings.hpp"
#include "office/trust/source.hpp"
#include "office/trust/trust.hpp"
#include "platform/line_channel.hpp"
#include "platform/local_socket.hpp"
#include "script/run.hpp"
#include "workbook/office.hpp"
#include "workbook/packages.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/sheet/XSpreadsheetDocument.hpp>
#include <com/sun/star/task/XJob.hpp>
#include <com/sun/star/task/XJobExecutor.hpp>
#include <com/sun/star/util/XCloseable.hpp>
#include <rtl/bootstrap.hxx>

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

namespace pyforcalc::calc {
namespace {

class BatchSession {
public:
    BatchSession(const Reference<XComponentContext>& context, platform::LineChannel channel)
        : office_(Office::get(context)), channel_(std::move(channel)) {}

    std::optional<platform::LineChannel> serve() {
        send({{"result", Json::object()}});
        while (const auto line = channel_.receive(platform::Deadline::max())) {
            if (const auto error = error_of([&] { send({{"result", perform(Json::parse(*line))}}); })) {
                send({{"error", *error}});
            }
            if (is_handed_over_) {
                return std::move(channel_);
            }
        }
        return std::nullopt;
    }

private:
    using Json = audit::Json;

    static OUString text_at(const Json& request, const char* key) {
        return from_utf8(request.at(key).get<std::string>());
    }

    void send(const Json& reply) { channel_.send(reply.dump(-1, ' ', false, Json::error_handler_t::replace)); }

    WarningHandler note_sender() {
        return [this](const std::string& warning) { send({{"note", "warning: " + warning}}); };
    }

    Json perform(const Json& request) {
        const auto action = request.at("do").get<std::string>();
        if (action == "security") {
            auto& policy = Trust::get(office_->context()).policy();
            policy.refresh();
            return {{"macros_disabled", policy.are_macros_disabled()}};
        }
        if (action == "open") {
            close();
            if (request.value("trust", false)) {
                Trust::get(office_->context()).policy().trust_for_now(local_path(text_at(request, "url")).value_or(""));
            }
            if (!request.value("runs_code", true)) {
                // Some files have their code run on opening even while Python is paused.
                office_->cancels_python() = true;
            }
            return open(text_at(request, "url"));
        }
        if (!model_.is()) {
            throw std::runtime_error("no workbook is open");
        }
        if (action == "recalculate") {
            return recalculate();
        }
        if (action == "settle") {
            return settle();
        }
        if (action == "script") {
            return run_script(request);
        }
        if (action == "snapshot") {
            return snapshot_of(*office_, *office_->workbook(model_));
        }
        if (action == "packages") {
            const auto wanted = package_request(*office_->workbook(model_), read_scripts(model_).initialization);
            return {{"listed", wanted.listed}, {"trusted", wanted.is_trusted}, {"workbook", wanted.workbook}};
        }
        if (action == "check") {
            return begin_check(*office_, *office_->workbook(model_), [] { return false; })();
        }
        if (action == "export_code" || action == "import_code") {
            return pass_to_code_file(request);
        }
        if (action == "copy") {
            const auto kind = request.at("kind") == "excel" ? CopyKind::for_excel : CopyKind::with_values;
            return {{"notes", draft_copy(office_->context(), *office_->workbook(model_), kind,
                                         local_path(text_at(request, "url")).value(), text_at(request, "base"))}};
        }
        if (action == "save") {
            store_unattended(office_->context(), model_,
                             {text_at(request, "url"), text_at(request, "filter"), text_at(request, "base")},
                             note_sender());
        } else if (action == "save_csv" || action == "save_json") {
            save_values(request, action == "save_json");
        } else if (action == "stand_in") {
            // Its trust is that of the file that was really opened.
            Trust::get(office_->context()).of(model_);
            const auto model = as<css::frame::XModel>(model_);
            model->attachResource(text_at(request, "url"), model->getArgs());
        } else if (action == "fill") {
            fill(request);
        } else if (action == "hand_over") {
            is_handed_over_ = true;
        } else {
            throw std::runtime_error("unknown request " + action);
        }
        return Json::object();
    }

    Json open(const OUString& url) {
        // Loading may compute formulas, and their code is to run only once.
        office_->pause_python(true);
        const AtExit resume([&] { office_->pause_python(false); });
        model_ = as<css::beans::XPropertySet>(load_unattended(office_->context(), url, note_sender()));
        return {{"sheets", sheet_names()}};
    }

    void close() {
        inputs_.reset();
        if (const auto model = std::exchange(model_, {}); model.is()) {
            as<css::util::XCloseable>(model)->close(1);
        }
    }

    [[nodiscard]] Json sheet_names() const {
        const auto names = as<css::sheet::XSpreadsheetDocument>(model_)->getSheets()->getElementNames();
        auto sheets = Json::array();
        for (const auto& name : items(names)) {
            sheets.push_back(to_utf8(name));
        }
        return sheets;
    }

    // No code is to run on half of the inputs.
    void fill(const Json& request) {
        office_->pause_python(true);
        const AtExit resume([&] { office_->pause_python(false); });
        inputs_.emplace(office_->context(), *office_->workbook(model_), note_sender()).enter(request);
    }

    void save_values(const Json& request, bool is_json) const {
        const Document document(model_);
        const auto file = local_path(text_at(request, "url")).value();
        const auto sheet = request.value("sheet", 0);
        std::vector blocks{request.contains("range")
                               ? without_empty_edges(document, block_at(document, request.value("range", ""), sheet))
                               : filled_from_top_left(document, sheet)};
        if (!is_json) {
            write_csv(document, blocks.front(), file);
            return;
        }
        const auto count = request.contains("range") || request.contains("sheet") ? 1 : document.sheet_count();
        for (std::int32_t other = 1; other < count; ++other) {
            blocks.push_back(filled_from_top_left(document, other));
        }
        write_json(document, blocks, file);
    }

    Json run_script(const Json& request) {
        const auto outcome = script::run(script::view_of_document(office_->context(), Document(model_)),
                                         {.code = request.at("code").get<std::string>(),
                                          .is_trusted = request.value("trust", false),
                                          .title = "Script"});
        const auto failure = outcome.failure() != nullptr ? *outcome.failure() : codec::Failure{};
        return {{"error", outcome.failure() != nullptr && failure.message.empty() ? "It failed" : failure.message},
                {"traceback", failure.traceback},
                {"output", outcome.output},
                {"notes", outcome.notes}};
    }

    // That service edits as the editor does, whose folder comes after this one.
    Json pass_to_code_file(const Json& request) {
        office_->pause_python(true);
        const AtExit resume([&] { office_->pause_python(false); });
        const std::array<css::beans::NamedValue, 2> arguments{
            {{"Model", Any(model_)}, {"Request", Any(from_utf8(request.dump()))}}};
        const auto job = create<css::task::XJob>(office_->context(), "org.pyforcalc.CodeFile");
        auto reply = Json::parse(to_utf8(job->execute({arguments.data(), arguments.size()}).get<OUString>()));
        if (reply.contains("error")) {
            throw std::runtime_error(reply.at("error").get<std::string>());
        }
        return reply;
    }

    // The cells may well compute with another version than the one that is listed.
    void warn_of_missing_packages(Workbook& workbook) {
        try {
            const auto wanted = package_request(workbook, workbook.session().initialization_script());
            const auto missing =
                wanted.listed.empty()
                    ? wanted.listed
                    : environment::Installer(installer_setup(*office_), [] { return false; }).plan(wanted).missing;
            if (!missing.empty()) {
                note_sender()("Python lacks " + boost::join(missing, ", ") +
                              ", which the workbook lists. Run `pyforcalc packages install` on it" +
                              (wanted.is_trusted ? ", with --trust." : "."));
            }
        } catch (const std::runtime_error& error) {
            note_sender()(std::string("The workbook's packages weren't checked. ") + error.what());
        }
    }

    Json recalculate() {
        constexpr std::chrono::milliseconds between_reports(100);
        const auto workbook = office_->workbook(model_);
        warn_of_missing_packages(*workbook);
        platform::Deadline next_report;
        workbook->recalculate([&](std::size_t calls_done) {
            if (const auto now = platform::Clock::now(); now >= next_report) {
                next_report = now + between_reports;
                send({{"progress", calls_done}});
            }
        });
        if (inputs_) {
            inputs_->warn_of_data_left_out();
            inputs_.reset();
        }
        return failures_and_notes(*workbook);
    }

    Json settle() {
        const auto workbook = office_->workbook(model_);
        workbook->settle();
        auto outcome = workbook->document().calculates_automatically() ? failures_and_notes(*workbook) : recalculate();
        outcome["sheets"] = sheet_names();
        return outcome;
    }

    static Json failures_and_notes(Workbook& workbook) {
        auto failures = Json::array();
        for (const auto& failure : all_failures_in(workbook, Failures::shown)) {
            failures.push_back(
                {{"address", failure.address}, {"message", failure.message}, {"traceback", failure.traceback}});
        }
        auto notes = Json::array();
        for (const auto& note : distinct_notes_in(workbook)) {
            notes.push_back({{"address", note.address}, {"text", note.text}});
        }
        return {{"failures", failures}, {"notes", notes}};
    }

    std::shared_ptr<Office> office_;
    platform::LineChannel channel_;
    Reference<css::beans::XPropertySet> model_;
    std::optional<BatchInputs> inputs_;
    bool is_handed_over_ = false;
};

class BatchService : public Component<css::task::XJobExecutor> {
public:
    explicit BatchService(const Reference<XComponentContext>& context)
        : Component(from_utf8(batch_protocol::service)), context_(context) {}

    void SAL_CALL trigger(const OUString& /*argument*/) override {
        contain([&] { serve_batch(context_); });
    }

private:
    Reference<XComponentContext> context_;
};

} // namespace

bool is_private_office() {
    OUString number;
    return rtl::Bootstrap::get(from_utf8(batch_protocol::channel_variable), number);
}

// A link in any document can name a service, so the channel comes from how the office was started.
std::optional<platform::LineChannel> serve_batch(const Reference<XComponentContext>& context) {
    static std::atomic<bool> is_taken = false;
    OUString number;
    if (!rtl::Bootstrap::get(from_utf8(batch_protocol::channel_variable), number) || is_taken.exchange(true)) {
        return std::nullopt;
    }
    auto channel = platform::LineChannel::inherit(number.toInt32());
    if (!channel) {
        return std::nullopt;
    }
    // Nobody else is to reach this office, and it won't get to tidy up.
    platform::unlink_own_sockets("SingleOfficeIPC");
    return BatchSession(context, std::move(*channel)).serve();
}

} // namespace pyforcalc::calc

extern "C" SAL_DLLPUBLIC_EXPORT css::uno::XInterface* pyforcalc_batch(css::uno::XComponentContext* context,
                                                                      const css::uno::Sequence<css::uno::Any>&) {
    return pyforcalc::calc::construct<pyforcalc::calc::BatchService>(context);
}
