#include "chat/tools/changed_results.hpp"
#include "chat/tools/dropped_parts.hpp"
#include "chat/tools/reply_text.hpp"
#include "chat/tools/save_target.hpp"
#include "edit/address.hpp"
#include "files/csv.hpp"
#include "files/unattended.hpp"
#include "office/strings.hpp"
#include "office/trust/source.hpp"
#include "office/trust/trust.hpp"
#include "platform/files.hpp"
#include "platform/scratch_folder.hpp"

#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/util/XModifiable.hpp>
#include <osl/file.hxx>

#include <algorithm>
#include <fstream>

#include <boost/algorithm/string/join.hpp>

namespace pyforcalc::chat {
namespace {

rtl::OUString url_of_file(const std::filesystem::path& file) {
    rtl::OUString url;
    osl::FileBase::getFileURLFromSystemPath(calc::from_utf8(file.native()), url);
    return url;
}

bool holds_equals_sign(const std::filesystem::path& file) {
    std::ifstream text(file, std::ios::binary);
    const std::istreambuf_iterator<char> end;
    return std::find(std::istreambuf_iterator<char>(text), end, '=') != end;
}

class Saver {
public:
    explicit Saver(const ToolCall& call)
        : call_(call), document_(call.workbook.document()), policy_(calc::Trust::get(call.office.context()).policy()),
          trust_(calc::Trust::get(call.office.context()).of(document_.model())), target_(SaveTarget::of(call)),
          reply_{{"path", target_.file.string()}, {"is_copy", !target_.is_own}} {}

    Json save() && {
        if (call_.arguments.contains("sheet") && target_.extension != ".csv") {
            throw std::runtime_error("`sheet` is for .csv; the other formats hold every sheet");
        }
        const bool is_workbook = target_.extension != ".csv" && target_.extension != ".pdf";
        if (!trust_->access().is_trusted && is_workbook && would_gain_trust()) {
            trust_->withdraw();
        }
        if (target_.is_own && !calc::is_unattended(document_.model())) {
            refuse_losses_in_place();
            calc::store_in_place(call_.office.context(), document_.model(), note_taker());
        } else {
            save_through_draft();
        }
        return std::move(reply_);
    }

private:
    [[nodiscard]] bool would_gain_trust() const {
        return !call_.is_trusted && policy_.is_in_trusted_location(target_.file);
    }

    calc::WarningHandler note_taker() {
        return [this](const std::string& warning) { add_note(reply_, warning); };
    }

    [[nodiscard]] bool minds_losses() const {
        return target_.is_own && !call_.arguments.value("accept_losses", false) &&
               std::filesystem::exists(target_.file);
    }

    [[nodiscard]] bool is_excels_format() const { return target_.extension == ".xlsx" || target_.extension == ".xlsm"; }

    // File > Save leaves no draft to look at, so this writes one.
    void refuse_losses_in_place() const {
        if (!minds_losses()) {
            return;
        }
        const platform::ScratchFolder folder(std::filesystem::temp_directory_path() / "pyforcalc-");
        const auto draft = folder.path() / ("draft" + target_.extension);
        if (is_excels_format()) {
            calc::store_unattended(call_.office.context(), document_.model(),
                                   {url_of_file(draft), target_.filter, url_of_file(target_.file)},
                                   [](const std::string&) {});
        }
        refuse_losses(draft);
    }

    void refuse_losses(const std::filesystem::path& draft) const {
        auto losses = changed_results(call_);
        std::string parts;
        const auto fault = calc::error_of([&] {
            for (const auto& part :
                 is_excels_format() ? dropped_parts(target_.file, draft) : std::vector<std::string>()) {
                parts += (parts.empty() ? "drop " : ", ") + part;
            }
        });
        if (fault) {
            parts = "perhaps drop parts, which couldn't be read (" + *fault + ")";
        }
        losses += (losses.empty() || parts.empty() ? "" : ", and ") + parts;
        if (!losses.empty()) {
            throw std::runtime_error("saving over " + target_.file.filename().string() + " would " + losses +
                                     ". Pass a `path` to save a copy, which leaves the original whole. Pass "
                                     "accept_losses: true only if the user agrees");
        }
    }

    void note_parts_left_out(const std::filesystem::path& draft) {
        // The workbook may come from no file, or from one in another format.
        calc::error_of([&] {
            const auto original = calc::local_path(calc::as<css::frame::XModel>(document_.model())->getURL()).value();
            if (const auto parts = dropped_parts(original, draft); !parts.empty()) {
                add_note(reply_, "The copy lacks the original's " + boost::join(parts, ", ") + ".");
            }
        });
    }

    void save_through_draft() {
        const platform::ScratchFolder folder(target_.file.parent_path() / ".pyforcalc-");
        const auto draft = folder.path() / ("draft" + target_.extension);
        if (target_.extension == ".csv") {
            draft_csv(draft);
        } else {
            calc::store_unattended(call_.office.context(), document_.model(),
                                   {url_of_file(draft), target_.filter, url_of_file(target_.file)}, note_taker());
        }
        if (minds_losses()) {
            refuse_losses(draft);
        } else if (!target_.is_own && is_excels_format()) {
            note_parts_left_out(draft);
        }
        if (call_.is_cancelled()) {
            throw std::runtime_error("it was cancelled");
        }
        // Drafting takes time, in which the file may have appeared or changed.
        if (SaveTarget::of(call_).file != target_.file) {
            throw std::runtime_error("its path leads elsewhere than it did a moment ago");
        }
        platform::replace_file(draft, target_.file);
        if (target_.is_own) {
            note_own_file_saved();
        }
    }

    void draft_csv(const std::filesystem::path& draft) {
        const auto sheet = call_.arguments.contains("sheet")
                               ? sheet_named(document_, call_.arguments.at("sheet").get<std::string>())
                               : 0;
        call_.workbook.settle();
        calc::write_csv(document_, sheet, draft);
        // Calc reads a field as a formula even in quotes, and the file has no place for a mark.
        if (would_gain_trust() && holds_equals_sign(draft)) {
            throw std::runtime_error("text with = in a CSV file could run as trusted code in that folder. Choose "
                                     "another folder or format");
        }
        if (document_.sheet_count() > 1) {
            add_note(reply_,
                     "A CSV file holds one sheet, here " + sheet_name(document_, sheet) + ". `sheet` chooses another.");
        }
    }

    void note_own_file_saved() {
        // A private office has only a copy of the user's list.
        if (const auto& before = trust_->file(); before && policy_.lists(*before)) {
            add_note(reply_, "The file has changed, so the user must choose Python > Trust This Workbook or run "
                             "`pyforcalc trust add` to trust it again.");
        }
        calc::contain([&] { trust_->note_saved(); });
        calc::as<css::util::XModifiable>(document_.model())->setModified(0);
    }

    const ToolCall& call_;
    const calc::Document& document_;
    calc::TrustPolicy& policy_;
    std::shared_ptr<calc::DocumentTrust> trust_;
    SaveTarget target_;
    Json reply_;
};

} // namespace

ToolReply save_workbook(const ToolCall& call) {
    try {
        return {.value = Saver(call).save()};
    } catch (...) {
        const auto cause = calc::current_error();
        throw std::runtime_error("Nothing was saved: " + cause + (cause.ends_with('.') ? "" : "."));
    }
}

} // namespace pyforcalc::chat
