#pragma once

#include "engine/override.hpp"
#include "environment/places_cache.hpp"
#include "office/configuration.hpp"
#include "office/uno.hpp"

#include <com/sun/star/beans/XPropertySet.hpp>

#include <atomic>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>

namespace pyforcalc::kernel {
class Standby;
}

namespace pyforcalc::calc {

class Workbook;

// What the open workbooks share. Use it only under the office's lock (see main_thread.hpp).
class Office {
public:
    static std::shared_ptr<Office> get(const Reference<XComponentContext>& context);
    explicit Office(const Reference<XComponentContext>& context);
    Office(const Office&) = delete;
    Office& operator=(const Office&) = delete;
    Office(Office&&) = delete;
    Office& operator=(Office&&) = delete;
    ~Office();

    // Made on first use, and ended when the document closes. A call with no document, as from the FunctionAccess
    // service, gets a workbook of its own.
    std::shared_ptr<Workbook> workbook(const Reference<XInterface>& document);
    std::shared_ptr<Workbook> calling_workbook(const Reference<css::beans::XPropertySet>& document);
    [[nodiscard]] bool has_workbook(const Reference<css::beans::XPropertySet>& document) const {
        return workbooks_.contains(document.get());
    }

    // From the first Python formula on, an edit to any workbook may add one that Calc hasn't computed yet.
    void watch_all_workbooks();

    // While paused, formulas give #N/A and run no code.
    void pause_python(bool paused) { paused_ = paused; }
    [[nodiscard]] bool is_python_paused() const { return paused_; }

    // While the result lives, no call goes to the background: whoever asked expects final values.
    [[nodiscard]] engine::Override<bool> await_python(bool awaits = true) {
        return {awaits_python_, awaits_python_ || awaits};
    }
    [[nodiscard]] bool awaits_python() const { return awaits_python_; }
    // While it is set, formulas' running code is interrupted and no other is started. Any thread may set it.
    std::atomic<bool>& cancels_python() { return cancels_python_; }

    // The worker that stands by for the workbook which is being loaded. Any thread may call this and the next.
    std::unique_ptr<kernel::Standby> exchange_standby(std::unique_ptr<kernel::Standby> standby);
    [[nodiscard]] environment::PlacesCache saved_python_places() const;

    [[nodiscard]] const Reference<XComponentContext>& context() const { return context_; }
    [[nodiscard]] const std::filesystem::path& package() const { return package_; }
    [[nodiscard]] const std::shared_ptr<environment::PlacesCache>& python_places() const { return python_places_; }
    [[nodiscard]] const Configuration& configuration() const { return configuration_; }
    const kernel::Settings& settings() { return configuration_.settings(); }

private:
    void close(const css::beans::XPropertySet* document);

    Reference<XComponentContext> context_;
    std::filesystem::path package_;
    Configuration configuration_;
    std::shared_ptr<environment::PlacesCache> python_places_;
    std::mutex standby_lock_;
    std::unique_ptr<kernel::Standby> standby_;
    // By the pointer that Calc passes, which spares each call a query.
    std::map<const css::beans::XPropertySet*, std::shared_ptr<Workbook>> workbooks_;
    std::atomic<bool> cancels_python_ = false;
    bool awaits_python_ = false;
    bool paused_ = false;
    bool watches_all_ = false;
};

} // namespace pyforcalc::calc
