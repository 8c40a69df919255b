"""What the judge sends in place of things that must not cross, and which names it takes from a player."""

import importlib
import sys
from contextlib import suppress
from functools import cache, partial
from pathlib import PurePath
from types import ModuleType
from typing import Any, get_type_hints

import msgspec

from grader.lab.failures import CannotRun, Described, Failure, Fault, NotPassed
from grader.lab.timelines.history import Subject
from grader.lab.virtual.controls import Clock
from grader.wire import plain
from grader.wire.codec import Codec
from grader.wire.proxies import Ask


@cache
def _checkable_fields(kind: type) -> list[tuple[str, Any]]:
    """The fields of one of the grader's own records, with the types that they declare."""
    fields = []
    for name, declared in get_type_hints(kind).items() if kind.__module__.startswith("grader.") else ():
        with suppress(TypeError):
            msgspec.inspect.type_info(declared)
            fields.append((name, declared))
    return fields


class JudgeCodec(Codec):
    def __init__(self, ask: Ask, common: set[str]) -> None:
        super().__init__(ask)
        self._common = common
        # Verdicts that were raised in a check's function when the player called it, and have not come back.
        self.awaited: list[NotPassed] = []

    def is_common(self, module: str) -> bool:
        return module in self._common or module.partition(".")[0] in ("redis", "grader", *sys.stdlib_module_names)

    def resolve(self, name: str) -> Any:
        """Only classes that hold data. A function, run here with the player's arguments, could do anything."""
        module = name.partition(":")[0]
        if name in plain.COPIED or module in self._common:
            importlib.import_module(module)
        found = plain.find(name) if self.is_common(module) else None
        if not isinstance(found, type) or plain.name_of(found) != name:
            return None
        if issubclass(found, BaseException):
            return None if module.startswith("grader") else found
        is_data = plain.field_names(found) is not None or name in plain.BASIC | plain.COPIED.keys()
        return found if is_data else None

    def _decode_made(self, name: str, *parts: Any) -> Any:
        if name not in plain.COPIED:
            raise ValueError(name)
        return super()._decode_made(name, *parts)

    def make_records(self, kind: Any, rows: list[Any]) -> list[Any]:
        """A handle in place of a number would let the player do the judge's arithmetic."""
        records = super().make_records(kind, rows)
        for name, declared in _checkable_fields(type(records[0])):  # type: ignore[arg-type]
            for record in records:
                msgspec.convert(getattr(record, name), declared)
        return records

    def _decode_ours(self, number: int, explanation: Any = None) -> Any:
        returned = super()._decode_ours(number, explanation)
        self.awaited = [verdict for verdict in self.awaited if verdict is not returned]
        return returned

    def restore(self, described: Any) -> NotPassed:
        """A player can fail its own code. It cannot call the lesson broken, or doubt in words of its own."""
        restored = Described.restore(described)
        if isinstance(restored, (Failure, CannotRun)):
            return restored
        return Failure(*restored.evidence, symptom=described.kind)

    def encode_special(self, value: Any, depth: int) -> Any:
        def made(maker: Any, *parts: object) -> list[Any]:
            return ["make", plain.name_of(maker), *self.encode_all(parts, depth)]

        kind = type(value)
        if kind is Subject:
            self._keep_out(value.reference)
            return made(Subject, value.target, value.method, None, value.may_raise)
        if kind is Clock:
            return made(Clock)
        if issubclass(kind, PurePath):
            return ["make", "pathlib:Path", self.encode(str(value))]
        if kind is partial and self._is_named(value.func) and not value.keywords:
            return made(partial, value.func, *value.args)
        if kind is ModuleType and self.is_common(value.__name__):
            return ["name", f"{value.__name__}:"]
        if plain.name_of(kind) == "redis.client:Redis":
            from grader.lab.redis.client import make_client

            recipe = vars(value.connection_pool).get("recipe")
            return made(make_client, *recipe) if recipe else made(kind)
        return ["name", plain.name_of(value)] if self._is_named(value) else None

    def _keep_out(self, reference: Any) -> None:
        module = getattr(getattr(reference, "func", reference), "__module__", None)
        if module in self._common:
            raise Fault(
                f"{module} holds a reference, and the demo or the driver imports it, so a submission could read it. "
                "Move what they need to a module of its own."
            )
