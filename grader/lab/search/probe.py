"""Reads the subject's source for inputs worth trying, and makes it count its steps and note the lines that it runs.

The source only ever suggests inputs. Behaviour decides.
"""

import ast
import operator
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from grader.lab.frames import Line
from grader.lab.rewriting import import_hooks

UNLIMITED = 1 << 60
LONGEST_WORD = 40
OPERATORS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
    ast.LShift: lambda number, places: number * 2.0**places,
}

# The names of narrow integers, and their codes in `array` and `struct`, with the counts at which they wrap.
NARROW_NAMES = {r"(c_)?u?int8|(c_u?|u)byte|bytearray": 2.0**8, r"(c_)?u?int16|(c_u?|u)short": 2.0**16}
NARROW_CODES = {"b": 2.0**8, "h": 2.0**16}


class OutOfSteps(BaseException):
    """Ends a call that has had its share of steps."""


class Branch(NamedTuple):
    """Lines that run only on some condition."""

    line: Line
    # The constants in that condition.
    numbers: tuple[float, ...]


class Hints(NamedTuple):
    """What the source suggests."""

    numbers: list[float]
    words: list[str]
    # The numbers that something is compared with or bounded by, and those at which something wraps.
    thresholds: list[float]
    moduli: list[float]
    # Whether it multiplies or divides.
    scales: bool


class Tally:
    def __init__(self) -> None:
        self.steps_left = UNLIMITED
        self.blocks_run: dict[int, bool] = {}


tally = Tally()


def step(block: int) -> bool:
    tally.blocks_run[block] = True
    tally.steps_left -= 1
    if tally.steps_left < 0:
        raise OutOfSteps
    return True


class Probe:
    """A rewrite. A step is a call of a function, a branch taken or a turn of a loop."""

    def __init__(self) -> None:
        self.numbers: dict[float, None] = {}
        self.words: dict[str, None] = {}
        self.thresholds: dict[float, None] = {}
        self.moduli: dict[float, None] = {}
        self.scales = False
        self._named: dict[str, float] = {}
        self._blocks = 0
        # By block: the block that it lies in, and what to say of it.
        self._branches: dict[int, tuple[int, Branch]] = {}
        tally.blocks_run = {}

    def __call__(self, tree: ast.Module, file: str) -> ast.Module:
        self._file = file
        self._visit(tree, within=0)
        import_hooks(tree, __name__, ["step"])
        return tree

    def hints(self) -> Hints:
        return Hints([*self.numbers], [*self.words], [*self.thresholds], [*self.moduli], self.scales)

    def never_run(self) -> list[Branch]:
        """Only the outermost, and none that merely raises an error."""
        ran = tally.blocks_run
        return sorted(it for block, (outer, it) in self._branches.items() if outer in ran and block not in ran)

    def _visit(self, node: ast.AST, within: int) -> None:
        match node:
            # Neither a docstring nor the file's own program has a part in any call.
            case ast.Expr(ast.Constant()) | ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()]), _, []):
                return
        if (number := self._value(node)) is not None:
            self.numbers[number] = None
            return
        self._note(node)
        for field, value in ast.iter_fields(node):
            children = [it for it in (value if isinstance(value, list) else [value]) if isinstance(it, ast.AST)]
            block = within
            if children and field in ("body", "orelse") and _counts_steps(node) and not _is_elif(field, value):
                block = self._blocks = self._blocks + 1
                if isinstance(node, (ast.If, ast.While)) and within and not isinstance(value[-1], ast.Raise):
                    numbers = tuple(it for it in map(self._value, ast.walk(node.test)) if it is not None)
                    self._branches[block] = within, Branch(Line(self._file, value[0].lineno), numbers)
            for child in children:
                self._visit(child, block)
            if block != within:
                has_docstring = isinstance(value[0], ast.Expr) and isinstance(value[0].value, ast.Constant)
                value.insert(has_docstring, ast.copy_location(ast.Expr(_step_call(block)), value[0]))
        if isinstance(node, ast.comprehension):
            node.ifs.insert(0, ast.copy_location(_step_call(0), node.iter))

    def _note(self, node: ast.AST) -> None:
        self.scales |= isinstance(node, (ast.Mult, ast.Div, ast.FloorDiv))
        match node:
            case ast.Compare(left, _, others) | ast.Call(ast.Name("range" | "min" | "max"), [left, *others]):
                self.thresholds |= dict.fromkeys(filter(None, map(self._value, (left, *others))))
            case ast.BinOp(_, ast.LShift() | ast.RShift(), right) if 0 < (bits := self._value(right) or 0) < 60:
                self.moduli[2.0**bits] = self.numbers[2.0**bits] = None
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                if (number := self._value(value)) is not None:
                    self._named[_name_of(target)] = number
            case ast.BinOp(_, ast.Mod() | ast.BitAnd(), right) | ast.AugAssign(_, ast.Mod() | ast.BitAnd(), right):
                if (number := self._value(right)) is not None:
                    self.moduli[number] = None
            case ast.Name(name) | ast.Attribute(_, name) | ast.alias(name):
                self.numbers |= {count: None for names, count in NARROW_NAMES.items() if re.fullmatch(names, name)}
            case ast.Constant(bytes(data)) if len(data) <= LONGEST_WORD:
                self.words[data.decode("latin-1")] = None
            case ast.Constant(str(text)) if len(text) <= LONGEST_WORD:
                self.words[text] = None
                if re.fullmatch(r"(?i)[<>=!@]?[\dbhilqfd]+", text):
                    self.numbers |= {count: None for code, count in NARROW_CODES.items() if code in text.lower()}
            case ast.Constant(str(text)):
                # Lua and SQL have constants too.
                self.numbers |= dict.fromkeys(_numbers_in(text))

    def _value(self, node: ast.AST) -> float | None:
        match node:
            case ast.Constant(int(number) | float(number)) if abs(number) < UNLIMITED:
                return float(number)
            case ast.Name(ctx=ast.Load()) | ast.Attribute(ctx=ast.Load(), value=ast.Name()):
                return self._named.get(_name_of(node))
            case ast.BinOp(left, op, right) if type(op) in OPERATORS and (second := self._value(right)) is not None:
                with suppress(ArithmeticError, TypeError):
                    return float(OPERATORS[type(op)](self._value(left), second))
        return None


def _counts_steps(node: ast.AST) -> bool:
    return isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.If, ast.While, ast.For))


def _is_elif(field: str, block: list[ast.stmt]) -> bool:
    return field == "orelse" and len(block) == 1 and isinstance(block[0], ast.If)


def _step_call(block: int) -> ast.Call:
    return ast.Call(ast.Name("__step__", ast.Load()), [ast.Constant(block)], [])


def _name_of(node: ast.AST) -> str:
    return getattr(node, "id", None) or getattr(node, "attr", "")


def _numbers_in(text: str) -> Iterator[float]:
    yield from map(float, re.findall(r"(?<![\w.\[])\d{1,18}(?:\.\d+)?(?:e-?\d\d?)?", text))
    yield from (float.fromhex(it) for it in re.findall(r"\b0x[\da-fA-F]{1,14}\b", text))
    yield from (float(int(base) ** int(power)) for base, power in re.findall(r"\b(2|10) ?\^ ?(\d\d?)\b", text))
