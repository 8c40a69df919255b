"""Imports pytest without the parts that a keeper never uses. They would be a tenth of the wait for a first verdict."""

import importlib
import sys
from types import ModuleType

UNUSED_MODULES = (
    "_pytest.cacheprovider _pytest.capture _pytest.doctest _pytest.legacypath _pytest.logging _pytest.pytester "
    "_pytest.subtests _pytest.terminal _pytest._io.wcwidth _pytest._py.path "
    "importlib.metadata importlib.resources.readers "
    "pygments pygments.formatters.terminal pygments.lexer pygments.lexers.diff pygments.lexers.python"
).split()


class _Hollow(ModuleType):
    """Gives an empty class for any public name, which is enough for `from it import Name`."""

    def __getattr__(self, name: str) -> type:
        if name.startswith("__"):
            raise AttributeError(name)
        return type(name, (), {})


def import_pytest() -> None:
    """Whoever imports one of the unused modules afterwards gets the real one."""
    hollow = {name: _Hollow(name) for name in UNUSED_MODULES if name not in sys.modules}
    sys.modules |= hollow
    try:
        importlib.import_module("pytest")
        importlib.import_module("_pytest.helpconfig")
    finally:
        for name in hollow:
            del sys.modules[name]
