#include "office/listeners.hpp"

#include <cppuhelper/implbase1.hxx>

namespace pyforcalc::calc {
namespace {

class DisposeListener : public cppu::WeakImplHelper1<css::lang::XEventListener> {
public:
    explicit DisposeListener(std::function<void()> react) : react_(std::move(react)) {}
    void SAL_CALL disposing(const css::lang::EventObject& /*event*/) override { contain(react_); }

private:
    std::function<void()> react_;
};

class Callback : public cppu::WeakImplHelper1<css::awt::XCallback> {
public:
    explicit Callback(std::function<void()> react) : react_(std::move(react)) {}
    void SAL_CALL notify(const Any& /*data*/) override { contain(react_); }

private:
    std::function<void()> react_;
};

class ChangesListener : public cppu::WeakImplHelper1<css::util::XChangesListener> {
public:
    explicit ChangesListener(std::function<void()> react) : react_(std::move(react)) {}
    void SAL_CALL changesOccurred(const css::util::ChangesEvent& /*event*/) override { contain(react_); }
    void SAL_CALL disposing(const css::lang::EventObject& /*event*/) override {}

private:
    std::function<void()> react_;
};

class ModifyListener : public cppu::WeakImplHelper1<css::util::XModifyListener> {
public:
    explicit ModifyListener(std::function<void()> react) : react_(std::move(react)) {}
    void SAL_CALL modified(const css::lang::EventObject& /*event*/) override { contain(react_); }
    void SAL_CALL disposing(const css::lang::EventObject& /*event*/) override {}

private:
    std::function<void()> react_;
};

class DocumentListener : public cppu::WeakImplHelper1<css::document::XDocumentEventListener> {
public:
    explicit DocumentListener(std::function<void(const css::document::DocumentEvent&)> react)
        : react_(std::move(react)) {}
    void SAL_CALL documentEventOccured(const css::document::DocumentEvent& event) override {
        contain([&] { react_(event); });
    }
    void SAL_CALL disposing(const css::lang::EventObject& /*event*/) override {}

private:
    std::function<void(const css::document::DocumentEvent&)> react_;
};

} // namespace

Reference<css::lang::XEventListener> on_disposing(std::function<void()> react) {
    return new DisposeListener(std::move(react));
}

Reference<css::awt::XCallback> on_callback(std::function<void()> react) {
    return new Callback(std::move(react));
}

Reference<css::util::XChangesListener> on_changes(std::function<void()> react) {
    return new ChangesListener(std::move(react));
}

Reference<css::util::XModifyListener> on_modified(std::function<void()> react) {
    return new ModifyListener(std::move(react));
}

Reference<css::document::XDocumentEventListener>
on_document_event(std::function<void(const css::document::DocumentEvent&)> react) {
    return new DocumentListener(std::move(react));
}

} // namespace pyforcalc::calc
