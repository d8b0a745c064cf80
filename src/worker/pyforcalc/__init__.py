"""The worker that runs formulas for Python for Calc. This file must parse in any Python, to refuse an old one."""

import sys

if sys.hexversion < 0x03090000:
    sys.exit("Python for Calc needs Python 3.9 or later, but " + sys.executable + " is " + sys.version.split()[0])
