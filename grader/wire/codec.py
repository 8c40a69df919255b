"""Turns values into plain data and back. Nothing in the data can make its reader run code of the writer's choice.

Bytes, booleans, None, and most text and numbers are themselves. Everything else is a list that starts with a tag.
"""

import inspect
import operator
from collections.abc import Callable
from contextlib import suppress
from itertools import repeat
from types import FunctionType, TracebackType
from typing import Any

from grader.lab.explain import EXPLANATION, Explanation, tidy
from grader.lab.failures import NotPassed
from grader.wire import plain
from grader.wire.proxies import Ask, Shape, mirror_class, proxy_class, proxy_function, shape_of

# MessagePack holds any value of these types. It holds no integer past 64 bits, and no text with a lone surrogate.
ALWAYS_FIT = {type(None), bool, float, bytes}
SCALARS = ALWAYS_FIT | {int, str}
TOO_LARGE = 2**63
MAX_DEPTH = 60
CONSTANTS = {"...": Ellipsis, "not implemented": NotImplemented}


class Codec:
    """The rules that both sides share. Each side's subclass says what it trusts."""

    def __init__(self, ask: Ask) -> None:
        self._ask = ask
        # Our objects that the other side has handles to, and our stand-ins for its objects.
        self._ours: list[Any] = []
        self._our_numbers: dict[int, int] = {}
        self._theirs: dict[int, Any] = {}
        self._their_numbers: dict[int, int] = {}
        self._proxy_classes: dict[Shape, type] = {}
        self._records: dict[str, type] = {}
        self._encoders: dict[type, Callable[[Any, int], Any]] = {}
        each = self.decode_all
        self._decoders: dict[str, Callable[..., Any]] = {
            "list": lambda *parts: each(parts),
            "tuple": lambda *parts: tuple(each(parts)),
            "dict": lambda keys, values: dict(zip(each(keys), each(values), strict=True)),
            "text": lambda encoded: encoded.decode(errors="surrogatepass"),
            "hex": lambda digits: int(digits, 16),
            "name": self.resolve,
            "make": self._decode_made,
            "record": lambda kind, *values: self.make_records(kind, [each(values)])[0],
            "table": self._decode_table,
            "yours": self._decode_ours,
            "object": self._decode_object,
            "function": self._decode_function,
            "class": self._decode_class,
            "named class": self._decode_named_class,
            "exception": self._decode_exception,
            "not passed": self._decode_not_passed,
        }

    def is_common(self, module: str) -> bool:
        """Whether both sides have the same module of this name."""
        raise NotImplementedError

    def resolve(self, name: str) -> Any:
        """What the other side means by this name, or None if we do not take its word for it."""
        raise NotImplementedError

    def encode_special(self, value: Any, depth: int) -> Any:
        """The data for a value that would otherwise cross by handle, or None."""

    def explain(self, error: BaseException) -> Explanation | None:
        """What only this side can say about an exception that is leaving."""

    def restore(self, described: Any) -> NotPassed:
        restored: NotPassed = described.restore()
        return restored

    def has_lent(self, thing: object) -> bool:
        return id(thing) in self._our_numbers

    def encode(self, value: Any, depth: int = 0) -> Any:
        kind = type(value)
        if kind in ALWAYS_FIT:
            return value
        if kind is int:
            return value if abs(value) < TOO_LARGE else ["hex", hex(value)]
        if kind is str:
            return value if value.isascii() else ["text", value.encode(errors="surrogatepass")]
        if id(value) in self._their_numbers:
            return ["yours", self._their_numbers[id(value)], *self._explanation(value, depth)]
        if depth > MAX_DEPTH:
            return self._handle(value, depth)
        if kind not in self._encoders:
            self._encoders[kind] = self._encoder_for(kind)
        return self._encoders[kind](value, depth + 1)

    def encode_all(self, values: Any, depth: int) -> list[Any]:
        if ALWAYS_FIT.issuperset(map(type, values := list(values))):
            return values  # type: ignore[no-any-return]
        return [it if type(it) is int and -TOO_LARGE < it < TOO_LARGE else self.encode(it, depth) for it in values]

    def _sequence(self, values: Any, depth: int) -> list[Any]:
        """Named tuples of one kind go by columns, which is several times as fast."""
        kind = type(values[0]) if len(values) > 2 else object
        if plain.is_named_tuple(kind) and len({*map(type, values)}) == 1 and plain.field_names(kind):
            first, *rest = zip(*map(tuple.__iter__, values), strict=True)
            columns = self.encode_all(first, depth + 1), *(self._column(it, depth + 1) for it in rest)
            return ["table", type(values) is tuple, self._record_class(kind), *columns]
        return [type(values).__name__, *self.encode_all(values, depth)]

    def _column(self, values: tuple[Any, ...], depth: int) -> list[Any]:
        """A value that every row shares is sent once. The first column tells how many rows there are."""
        is_shared = all(map(operator.is_, values, repeat(values[0])))
        return self.encode_all(values[:1] if is_shared else values, depth)

    def _record_class(self, kind: type) -> Any:
        return plain.name_of(kind) if self._is_named(kind) else self._class(kind)

    def _encoder_for(self, kind: type) -> Callable[[Any, int], Any]:
        each = self.encode_all
        if kind in (list, tuple):
            return self._sequence
        if kind is dict:
            return lambda value, depth: ["dict", each(value, depth), each(value.values(), depth)]
        if issubclass(kind, bytes):
            return lambda value, depth: bytes.__bytes__(value)
        if kind is TracebackType:
            return lambda value, depth: None
        if issubclass(kind, BaseException):
            return self._exception
        if copy := plain.copied_as(kind):
            parts = plain.COPIED[copy]
            return lambda value, depth: ["make", copy, *each(parts(value), depth)]
        fields = plain.field_names(kind)
        if plain.is_named_tuple(kind):
            described = self._record_class(kind)
            return lambda value, depth: ["record", described, *each(tuple.__iter__(value), depth)]
        if fields is not None and self._is_named(kind):
            name = plain.name_of(kind)
            return lambda value, depth: ["record", name, *each([getattr(value, it) for it in fields], depth)]
        return self._other

    def _is_named(self, thing: Any) -> bool:
        name = plain.name_of(thing)
        return self.is_common(name.partition(":")[0]) and plain.find(name) is thing

    def _other(self, value: Any, depth: int) -> Any:
        for tag, constant in CONSTANTS.items():
            if value is constant:
                return [tag]
        if isinstance(value, type) and issubclass(value, BaseException):
            return self._class(value)
        return self.encode_special(value, depth) or self._handle(value, depth)

    def _handle(self, value: Any, depth: int) -> Any:
        if type(value) is FunctionType:
            return ["function", self._number(value), self.encode(value.__name__), inspect.iscoroutinefunction(value)]
        return ["object", self._number(value), *shape_of(type(value))]  # type: ignore[arg-type]

    def _number(self, value: object) -> int:
        if id(value) not in self._our_numbers:
            self._our_numbers[id(value)] = len(self._ours)
            self._ours.append(value)
        return self._our_numbers[id(value)]

    def _class(self, kind: Any) -> Any:
        """An exception's class, or a named tuple's."""
        if id(kind) in self._their_numbers:
            return ["yours", self._their_numbers[id(kind)]]
        bases = [self._class(base) for base in kind.__bases__ if issubclass(base, BaseException)]
        if self._is_named(kind):
            return ["named class", plain.name_of(kind), bases]
        fields = list(kind._fields) if plain.is_named_tuple(kind) else None
        return ["class", self._number(kind), kind.__name__, bases, fields]

    def _exception(self, error: BaseException, depth: int) -> Any:
        if isinstance(error, NotPassed):
            return ["not passed", self._number(error), self.encode(error.as_data(), depth)]
        public = {name: it for name, it in vars(error).items() if not name.startswith("_") or name == "__notes__"}
        args = (error.message, error.exceptions) if isinstance(error, BaseExceptionGroup) else error.args
        text = ""
        with suppress(Exception):
            text = tidy(str(error), 2000)
        details = self.encode_all((args, public, text), depth + MAX_DEPTH // 4)
        return ["exception", self._number(error), self._class(type(error)), *details, *self._explanation(error, depth)]

    def _explanation(self, value: object, depth: int) -> list[Any]:
        worth_it = issubclass(type(value), BaseException) and not isinstance(value, (NotPassed, StopIteration))
        explanation = self.explain(value) if worth_it else None  # type: ignore[arg-type]
        return [self.encode(explanation, depth)] if explanation else []

    def decode(self, data: Any) -> Any:
        if type(data) is not list:
            if type(data) not in SCALARS:
                raise ValueError("a value is a scalar or a list")
            return data
        tag, *parts = data
        return CONSTANTS[tag] if tag in CONSTANTS else self._decoders[tag](*parts)

    def decode_all(self, parts: Any) -> list[Any]:
        if SCALARS.issuperset(map(type, parts)):
            return list(parts)
        return [part if type(part) in SCALARS else self.decode(part) for part in parts]

    def _stand_in(self, number: int, make: Callable[[], Any]) -> Any:
        if number not in self._theirs:
            self._theirs[number] = made = make()
            self._their_numbers[id(made)] = number
        return self._theirs[number]

    def _decode_ours(self, number: int, explanation: Any = None) -> Any:
        return self._explained(self._ours[number], explanation)

    def _decode_object(self, number: int, name: str, base: str, methods: list[str]) -> Any:
        shape = Shape(name, base, tuple(methods))
        if shape not in self._proxy_classes:
            self._proxy_classes[shape] = proxy_class(shape, self._ask)
        return self._stand_in(number, self._proxy_classes[shape])

    def _decode_function(self, number: int, name: Any, is_async: bool) -> Any:
        return self._stand_in(number, lambda: proxy_function(self.decode(name), is_async, self._ask))

    def _decode_class(self, number: int, name: str, bases: list[Any], fields: list[str] | None) -> Any:
        # Its own key, since the same class may also have crossed as an object to call.
        key = -1 - number
        if key not in self._theirs:
            self._theirs[key] = mirror = mirror_class(name, self._exception_classes(bases), fields, self._ask)
            self._their_numbers[id(mirror)] = number
        return self._theirs[key]

    def _decode_named_class(self, name: str, bases: list[Any]) -> Any:
        return self.resolve(name) or type(name.rpartition(":")[2], self._exception_classes(bases), {})

    def _exception_classes(self, data: list[Any]) -> tuple[type, ...]:
        """Never one of the grader's own, so that an exception from the other side cannot pose as a verdict."""
        kinds = self.decode_all(data)
        return tuple(it for it in kinds if issubclass(it, BaseException) and not issubclass(it, NotPassed))

    def _decode_table(self, is_tuple: bool, kind: Any, *columns: Any) -> Any:
        whole = (it * len(columns[0]) if len(it) == 1 else it for it in map(self.decode_all, columns))
        records = self.make_records(kind, list(zip(*whole, strict=True)))
        return tuple(records) if is_tuple else records

    def make_records(self, kind: Any, rows: list[Any]) -> list[Any]:
        """All the rows are of one length."""
        if type(kind) is not str:
            return plain.make_records(self.decode(kind), rows)
        if kind not in self._records:
            self._records[kind] = self.resolve(kind)
        return plain.make_records(self._records[kind], rows)

    def _decode_exception(
        self, number: int, kind: Any, args: Any, public: Any, text: Any, explanation: Any = None
    ) -> Any:
        def make() -> BaseException:
            (made,) = self._exception_classes([kind])
            given = self.decode(args)
            # A group takes its members as it is made.
            members = given if issubclass(made, BaseExceptionGroup) else ()
            error: BaseException = made.__new__(made, *members)
            error.args = given
            # Built-in classes such as StopIteration and OSError fill in their fields here.
            with suppress(TypeError):
                next(base for base in made.__mro__ if base.__module__ == "builtins").__init__(error, *error.args)  # type: ignore[misc]
            attributes = self.decode(public).items()
            vars(error).update((name, it) for name, it in attributes if not hasattr(made, name) and name != EXPLANATION)
            vars(error)["_text"] = str(self.decode(text))
            return error

        return self._explained(self._stand_in(number, make), explanation)

    def _explained(self, thing: Any, explanation: Any) -> Any:
        if explanation and isinstance(thing, BaseException):
            failure, by_subject = self.decode(explanation)
            if not issubclass(type(failure), NotPassed):
                raise ValueError("an explanation must be a failure")
            vars(thing)[EXPLANATION] = Explanation(failure, bool(by_subject))
        return thing

    def _decode_not_passed(self, number: int, described: Any) -> Any:
        return self._stand_in(number, lambda: self.restore(self.decode(described)))

    def _decode_made(self, name: str, *parts: Any) -> Any:
        return self.resolve(name)(*self.decode_all(parts))
