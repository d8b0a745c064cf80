"""Makes a test's UNO calls run on the office's main thread.

The office runs another program's calls on a thread of their own. GTK isn't made for that: a call that builds a window,
asks for the clipboard or shows progress runs the event loop there, and can hang or take keys from the main thread.
But a call that is made from inside a callback runs on the thread that called back. So each call is made from one.
"""

import threading
import time
from concurrent.futures import Future, wait

import uno
import unohelper
from harness import Office


class _Callback(unohelper.Base, uno.getClass("com.sun.star.awt.XCallback")):
    def __init__(self, work):
        self.notify = lambda _: work()


class OnMainThread:
    """Stands for a UNO object, or one of its methods."""

    def __init__(self, office, target):
        vars(self).update(_office=office, _target=target)

    def _run(self, function, *arguments):
        return self._wrap(self._office.on_main_thread(lambda: function(*unwrap(arguments))))

    def _wrap(self, value):
        if isinstance(value, tuple):
            return tuple(map(self._wrap, value))
        is_remote = type(value).__name__ in ("pyuno", "PyUNO_callable")
        return OnMainThread(self._office, value) if is_remote else value

    def __getattr__(self, name):
        if name in ("getAccessibleContext", "AccessibleContext") and not hasattr(self._target, "getAccessibleContext"):
            # In newer offices a window isn't accessible itself, but has what is.
            return getattr(self.getProperty("XAccessible"), name)
        is_method = name[0].islower()  # finding one takes no call
        return self._wrap(getattr(self._target, name)) if is_method else self._run(getattr, self, name)

    def __setattr__(self, name, value):
        self._run(setattr, self, name, value)

    def __call__(self, *arguments):
        return self._run(self._target, *arguments)

    def __eq__(self, other):
        return self._target == unwrap(other)

    def __hash__(self):
        return hash(self._target)


def unwrap(value):
    if isinstance(value, tuple):
        return tuple(map(unwrap, value))
    return value._target if isinstance(value, OnMainThread) else value


class OfficeWithWindows(Office):
    """Every object that comes from it is an `OnMainThread`."""

    def __init__(self, profile, env):
        self._in_callback = threading.local()
        super().__init__(profile, env, is_headless=False)

    def _connect(self):
        if context := super()._connect():
            self._main_loop = context.ServiceManager.createInstanceWithContext(
                "com.sun.star.awt.AsyncCallback", context
            )
            return OnMainThread(self, context)
        return None

    def prepare_for_windows(self):
        self.keep_setting("/org.openoffice.Office.Common/Misc/ShowTipOfTheDay", False)
        self.keep_setting("/org.openoffice.Setup/Product/ooSetupLastVersion", "99.9")  # or an infobar greets us
        self.warm_book()  # closing the last document would end the office

    def on_main_thread(self, work):
        """Returns `work()`. All the calls that it makes take one turn of the main loop, so nothing changes between."""
        if getattr(self._in_callback, "is_set", False):
            return work()
        outcome = Future()

        def run():
            self._in_callback.is_set = True
            try:
                outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)
            finally:
                self._in_callback.is_set = False

        self._main_loop.addCallback(_Callback(run), None)
        deadline = time.monotonic() + 120
        while not wait([outcome], timeout=1).done:
            if time.monotonic() > deadline:
                self.kill_as_hung()
            assert self.is_running(), "the office crashed or hung"
        return outcome.result()

    def catch_up(self):
        """Returns once the office has taken the keys and clicks so far, and has begun the commands that they stand for.

        A shortcut only posts its command, which a later key or call could overtake. The main loop takes input first,
        so the first turn follows the key, and the second follows what it posted.
        """
        for _ in range(2):
            self.on_main_thread(lambda: None)

    def _setting_node(self, path):
        return unwrap(super()._setting_node(path))  # `uno.invoke` takes no stand-in

    def keep_setting(self, path, value):
        self.on_main_thread(lambda: Office.keep_setting(self, path, value))
