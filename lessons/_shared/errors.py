"""Exceptions of Python's own that can be made from a message alone, and raised from anywhere."""

import builtins
import json

BUILT_IN_ERRORS = [
    kind
    for name, kind in vars(builtins).items()
    if isinstance(kind, type) and kind.__name__ == name and issubclass(kind, Exception)
    if not issubclass(kind, (UnicodeError, ExceptionGroup, StopIteration, Warning))
]


class Undecodable(UnicodeDecodeError):
    """Its parent cannot be made from a message alone. Nor can those of the next two."""

    def __init__(self, *_: object) -> None:
        super().__init__("utf-8", b"\xff", 0, 1, "invalid start byte")


class Unencodable(UnicodeEncodeError):
    def __init__(self, *_: object) -> None:
        super().__init__("ascii", "\xff", 0, 1, "ordinal not in range(128)")


class NotJson(json.JSONDecodeError):
    def __init__(self, *_: object) -> None:
        super().__init__("Expecting value", "", 0)


# A lesson that raises these must import this module in its driver too, for the sandbox.
TEXT_ERRORS = [Undecodable, Unencodable, NotJson]
