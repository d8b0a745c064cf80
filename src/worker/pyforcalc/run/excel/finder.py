"""Makes `import excel` work."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any


def offer_excel_module(hides_installed: bool) -> None:
    """`hides_installed` is whether it wins over a module of that name in the user's Python."""
    if _Finder in sys.meta_path:
        sys.meta_path.remove(_Finder)
    sys.meta_path.insert(0 if hides_installed else len(sys.meta_path), _Finder)
    for name in ("excel", "excel.repr"):
        sys.modules.pop(name, None)


class _Finder:
    @staticmethod
    def find_spec(name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name != "excel":
            return None
        from importlib.machinery import ModuleSpec

        loader: Any = _Finder
        return ModuleSpec(name, loader, is_package=True)

    @staticmethod
    def create_module(spec: ModuleSpec) -> None:
        """The default will do."""

    @staticmethod
    def exec_module(module: ModuleType) -> None:
        from pyforcalc.run.excel import hooks

        submodule = sys.modules["excel.repr"] = type(module)("excel.repr")
        vars(submodule).update({function.__name__: function for function in hooks.IN_EXCEL_REPR})
        vars(module).update({function.__name__: function for function in hooks.IN_EXCEL}, repr=submodule)
