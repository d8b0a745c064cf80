#include "ui/settings/clipboard.hpp"

#include <com/sun/star/datatransfer/UnsupportedFlavorException.hpp>
#include <com/sun/star/datatransfer/clipboard/XClipboard.hpp>
#include <cppuhelper/implbase1.hxx>

namespace pyforcalc::ui {
namespace {

using css::datatransfer::DataFlavor;

class CopiedText : public cppu::WeakImplHelper1<css::datatransfer::XTransferable> {
public:
    explicit CopiedText(const OUString& text) : text_(text) {}

    Any SAL_CALL getTransferData(const DataFlavor& flavor) override {
        if (isDataFlavorSupported(flavor) == 0) {
            throw css::datatransfer::UnsupportedFlavorException(); // the interface's way to say no
        }
        return Any(text_);
    }

    Sequence<DataFlavor> SAL_CALL getTransferDataFlavors() override { return {&flavor_, 1}; }

    sal_Bool SAL_CALL isDataFlavorSupported(const DataFlavor& flavor) override {
        return static_cast<sal_Bool>(flavor.MimeType == flavor_.MimeType);
    }

private:
    OUString text_;
    DataFlavor flavor_{"text/plain;charset=utf-16", "Text", cppu::UnoType<OUString>::get()};
};

} // namespace

void copy_to_clipboard(const Reference<XComponentContext>& context, const OUString& text) {
    create<css::datatransfer::clipboard::XClipboard>(context, "com.sun.star.datatransfer.clipboard.SystemClipboard")
        ->setContents(new CopiedText(text), {});
}

} // namespace pyforcalc::ui
