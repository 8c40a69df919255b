"""Makes small changes to a solution, one at a time, in its Python and in the Lua scripts that it holds."""

import ast
import copy
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

SWAPS: dict[type, tuple[type, ...]] = {
    ast.Lt: (ast.LtE, ast.GtE),
    ast.LtE: (ast.Lt, ast.Gt),
    ast.Gt: (ast.GtE, ast.LtE),
    ast.GtE: (ast.Gt, ast.Lt),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div,),
    ast.Div: (ast.Mult,),
    ast.FloorDiv: (ast.Div,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
}
DROPPABLE = (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr, ast.Delete, ast.Return, ast.Raise, ast.Break)
LUA_SWAPS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "~=", "~=": "==", "+": "-", "-": "+", "*": "/", "/": "*"}
LUA_SWAPS |= {"math.min": "math.max", "math.max": "math.min", "math.ceil": "math.floor"}
LUA_TOKEN = re.compile(r"""--.*|'[^']*'|"[^"]*"|\[\d\]|math\.\w+|[A-Za-z_]\w*|[<>=~]=|\d[\d.e]*|\S""")


class Mutant(NamedTuple):
    line: int
    # The same after edits elsewhere in the file, so that an explanation can be kept under it.
    change: str
    source: str


def mutants(source: str) -> Iterator[Mutant]:
    tree = ast.parse(source)
    for statement in ast.walk(tree):
        if isinstance(statement, ast.stmt) and not _is_docstring(statement):
            yield from _statement_mutants(tree, statement)
    yield from _lua_mutants(tree, source)


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _statement_mutants(tree: ast.Module, statement: ast.stmt) -> Iterator[Mutant]:
    before = _heading(statement)
    for node in _own_nodes(statement):
        for field, value in _alternatives(node):
            original = getattr(node, field)
            setattr(node, field, value)
            yield Mutant(statement.lineno, f"{before} => {_heading(statement)}", ast.unparse(tree))
            setattr(node, field, original)
    if isinstance(statement, DROPPABLE) and not _does_nothing(tree, statement):
        yield Mutant(statement.lineno, f"{before} => dropped", _replaced(tree, statement, [ast.Pass()]))
    if isinstance(statement, (ast.With, ast.AsyncWith)):
        yield Mutant(statement.lineno, f"{before} => dropped", _replaced(tree, statement, statement.body))


def _does_nothing(tree: ast.Module, statement: ast.stmt) -> bool:
    """A bare annotation, or the `return None` that ends a function."""
    if isinstance(statement, ast.AnnAssign):
        return statement.value is None
    ends = (node.body[-1] for node in ast.walk(tree) if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)))
    return _heading(statement) in ("return", "return None") and statement in ends


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The node and its expressions, without nested statements and annotations."""
    yield node
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if (
                isinstance(child, ast.AST)
                and not isinstance(child, ast.stmt)
                and field not in ("annotation", "returns")
            ):
                yield from _own_nodes(child)


def _alternatives(node: ast.AST) -> Iterator[tuple[str, Any]]:
    if isinstance(node, ast.Compare):
        for index, operator in enumerate(node.ops):
            for other in SWAPS[type(operator)]:
                yield "ops", [*node.ops[:index], other(), *node.ops[index + 1 :]]
    elif isinstance(node, (ast.BinOp, ast.BoolOp, ast.AugAssign)):
        yield from (("op", other()) for other in SWAPS.get(type(node.op), ()))
    elif isinstance(node, ast.Constant) and isinstance(node.value, (int, float)):
        yield "value", not node.value if isinstance(node.value, bool) else node.value + 1
    elif isinstance(node, ast.Name) and node.id in ("min", "max") and isinstance(node.ctx, ast.Load):
        yield "id", {"min": "max", "max": "min"}[node.id]


def _heading(statement: ast.stmt) -> str:
    return ast.unparse(statement).split("\n")[0].removesuffix(":")[:200]


def _replaced(tree: ast.Module, statement: ast.stmt, others: list[ast.stmt]) -> str:
    block = ast.If(ast.Constant(True), others, [])
    return ast.unparse(copy.deepcopy(tree, {id(statement): block}))


def _lua_mutants(tree: ast.Module, source: str) -> Iterator[Mutant]:
    lines = source.split("\n")
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and "redis.call(" in node.value:
            for index in range(node.lineno, (node.end_lineno or 0) - 1):
                for changed in _lua_alternatives(lines[index]):
                    change = f"{lines[index].strip()} => {changed.strip() or 'dropped'}"
                    yield Mutant(index + 1, change, "\n".join([*lines[:index], changed, *lines[index + 1 :]]))


def _lua_alternatives(line: str) -> Iterator[str]:
    if re.match(r"\s*(redis\.call\(.*\)|\w+ = .*)\s*(--.*)?$", line):
        yield ""
    for token in LUA_TOKEN.finditer(line):
        if other := str(int(token[0]) + 1) if token[0].isdigit() else LUA_SWAPS.get(token[0]):
            yield line[: token.start()] + other + line[token.end() :]
