"""The worker that runs formulas for Python for Calc. This file must parse in any Python, to refuse an old one."""

import sys

if sys.hexversion < 0x03090000:
    sys.exit("Python for Calc needs Python 3.9 or later, but " + sys.executable + " is " + sys.version.split()[0])

__all__ = ["function", "i_dont_know", "script", "test"]


def __getattr__(name):  # type: (str) -> object
    """The decorators are loaded by the first script that uses one."""
    if name not in __all__:
        raise AttributeError("module 'pyforcalc' has no attribute " + repr(name))
    if name in ("function", "script"):
        from pyforcalc.run import functions

        return getattr(functions, name)
    from pyforcalc import anchors

    return getattr(anchors, name)
