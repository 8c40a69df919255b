"""The subject's values as short text. None of its own code is run, so looking at a value cannot change or hang it."""

import datetime
import decimal
import sys
from collections import OrderedDict, deque
from collections.abc import ItemsView, Iterable, Mapping
from contextlib import suppress
from enum import Enum
from fractions import Fraction
from itertools import islice
from types import FrameType, MemberDescriptorType, ModuleType
from typing import Any

from grader.lab.frames import is_subject_module
from grader.lab.numbers import format_number
from grader.lab.virtual.clocks import Datetime
from grader.lab.virtual.threads import Lock

MAX_TEXT = 40
MAX_DIGITS = 24
MAX_VARIABLES = 16
MAX_DEPTH = 3
MAX_FIELDS = 8
# Of a longer container, the first item and the newest are shown.
MAX_ITEMS = 4
BRACKETS: dict[Any, str] = {list: "[]", deque: "[]", tuple: "()", set: "{}", frozenset: "{}", dict: "{}"}
PRINTABLE = (decimal.Decimal, datetime.timedelta, datetime.datetime, Datetime, range, complex)


def show(value: Any, depth: int = 0) -> str:
    kind = type(value)
    if value is None or kind is bool:
        return repr(value)
    if issubclass(kind, Enum):
        return f"{kind.__name__}.{vars(value).get('_name_')}"
    if issubclass(kind, float):
        return format_number(float.__float__(value))
    if issubclass(kind, int):
        digits = int.__repr__(value) if int.bit_length(value) < 2000 else "<a huge int>"
        return digits if len(digits) <= MAX_DIGITS else f"{digits[:6]}...{digits[-3:]}"
    if kind in (str, bytes):
        return repr(value[:MAX_TEXT]) + "..." * (len(value) > MAX_TEXT)
    if kind in PRINTABLE:
        return str(value)[:MAX_TEXT]
    if kind is Fraction:
        return f"{show(value.numerator)}/{show(value.denominator)}".removesuffix("/1")
    if issubclass(kind, Lock):
        return "<locked>" if value.holder else "<unlocked>"
    if issubclass(kind, BaseException):
        return f"{kind.__name__}({', '.join(show(part, MAX_DEPTH) for part in value.args[:2])})"
    if issubclass(kind, tuple) and hasattr(kind, "_fields") and depth < MAX_DEPTH:
        return _show_fields(kind, zip(kind._fields, tuple.__iter__(value), strict=False), depth)
    if base := next((base for base in BRACKETS if issubclass(kind, base)), None):
        return _show_container(value, base, depth)
    if _is_own(kind) and depth < MAX_DEPTH:
        return _show_fields(kind, _attributes(value).items(), depth)
    return f"<{kind.__name__}>"


def _show_fields(kind: type, fields: Iterable[tuple[str, object]], depth: int) -> str:
    texts = [f"{name}={show(part, depth + 1)}" for name, part in islice(fields, MAX_FIELDS + 1)]
    return f"{kind.__name__}({', '.join(texts[:MAX_FIELDS] + ['...'] * (len(texts) > MAX_FIELDS))})"


def _show_container(value: Any, base: Any, depth: int) -> str:
    size, left, right = base.__len__(value), BRACKETS[base][0], BRACKETS[base][1]
    if depth >= MAX_DEPTH or (size > MAX_ITEMS and base in (set, frozenset)):
        return f"{left}{size:,} items{right}"
    if base is dict:
        # An OrderedDict keeps its order apart from the dict beneath it.
        value = OrderedDict.items(value) if issubclass(type(value), OrderedDict) else dict.items(value)
        base = type(value)
    items = [*islice(base.__iter__(value), MAX_ITEMS)]
    if size > MAX_ITEMS:
        newest = reversed(tuple.__getitem__(value, slice(-2, None))) if base is tuple else base.__reversed__(value)
        items[1:] = [*islice(newest, 2)][::-1]
    if issubclass(base, ItemsView):
        texts = [f"{show(key, depth + 1)}: {show(part, depth + 1)}" for key, part in items]
    else:
        texts = [show(part, depth + 1) for part in items]
    if size > MAX_ITEMS:
        texts.insert(1, f"...{size - len(items):,} more")
    return left + ", ".join(sorted(texts) if base in (set, frozenset) else texts) + right


def _is_own(kind: type) -> bool:
    return is_subject_module(sys.modules.get(kind.__module__))


def _attributes(thing: object) -> dict[str, object]:
    found: dict[str, object] = {}
    for kind in type(thing).__mro__:
        for name, slot in vars(kind).items():
            if type(slot) is MemberDescriptorType and _is_own(kind):
                with suppress(AttributeError):
                    found[name] = slot.__get__(thing)
    with suppress(AttributeError):
        found |= object.__getattribute__(thing, "__dict__")
    return found


def _is_data(name: object, value: object) -> bool:
    is_code = callable(value) or type(value) is ModuleType or hasattr(type(value), "__get__")
    return type(name) is str and not name.startswith(("__", ".", "_abc_")) and not is_code


def variables(namespace: Mapping[str, object], prefix: str = "") -> dict[str, str]:
    data = ((name, value) for name, value in list(namespace.items()) if _is_data(name, value))
    return {prefix + name: show(value) for name, value in islice(data, MAX_VARIABLES)}


def state_of(thing: object, prefix: str = "") -> dict[str, str]:
    """An object's own attributes. Those that say nothing, such as a client or a free lock, are left out."""
    shown = variables(_attributes(thing), prefix)
    return {name: text for name, text in shown.items() if not text.startswith("<") or text == "<locked>"}


def values_in(frame: FrameType) -> dict[str, str]:
    """A function's variables, its object's attributes, and the globals that it names."""
    named = {name: frame.f_globals[name] for name in frame.f_code.co_names if name in frame.f_globals}
    local = dict(frame.f_locals)
    own = state_of(local.pop("self"), "self.") if "self" in local else {}
    return variables(local) | own | {name: text for name, text in variables(named).items() if name not in local}


def shared_state(thing: object, modules: Iterable[ModuleType]) -> dict[str, str]:
    """The variables of the object's classes and of the modules, which every object shares."""
    shown: dict[str, str] = {}
    for module in modules:
        shown |= variables(vars(module))
    for kind in filter(_is_own, type(thing).__mro__):
        shown |= variables(vars(kind), f"{kind.__name__}.")
    return shown


def changes(before: Mapping[str, str], after: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in after.items() if before.get(name) != text}
