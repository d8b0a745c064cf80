"""Excel has pandas 2, where None among texts stays None. pandas 3 makes it NaN, unless it is told not to."""

from __future__ import annotations

import os
import sys

_VARIABLE = "PANDAS_FUTURE_INFER_STRING"


def keep_text_as_objects(is_wanted: bool) -> None:
    """It imports nothing: pandas reads the variable when it loads."""
    if is_wanted:
        os.environ[_VARIABLE] = "0"
    else:
        os.environ.pop(_VARIABLE, None)
    if (pandas := sys.modules.get("pandas")) and int(pandas.__version__.partition(".")[0]) >= 3:
        pandas.set_option("future.infer_string", not is_wanted)
