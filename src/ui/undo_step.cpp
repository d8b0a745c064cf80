#include "ui/undo_step.hpp"

#include <cppuhelper/implbase1.hxx>

namespace pyforcalc::ui {
namespace {

class UndoStep : public cppu::WeakImplHelper1<css::document::XUndoAction> {
public:
    UndoStep(calc::Workbook& workbook, const OUString& title, Change make, Change take_back)
        : workbook_(workbook.weak_from_this()), title_(title), make_(std::move(make)),
          take_back_(std::move(take_back)) {}

    OUString SAL_CALL getTitle() override { return title_; }
    void SAL_CALL undo() override { apply(take_back_); }
    void SAL_CALL redo() override { apply(make_); }

private:
    void apply(const Change& change) const {
        if (const auto workbook = workbook_.lock()) {
            contain([&] { change(*workbook); });
        }
    }

    std::weak_ptr<calc::Workbook> workbook_;
    OUString title_;
    Change make_;
    Change take_back_;
};

} // namespace

void change_undoably(calc::Workbook& workbook, const OUString& title, const Change& make, const Change& take_back) {
    make(workbook);
    workbook.document().undo_manager()->addUndoAction(new UndoStep(workbook, title, make, take_back));
}

} // namespace pyforcalc::ui
