"""Counts the work that the subject's code does, in steps that are the same on every machine."""

import ast

from grader.lab.failures import Failure
from grader.lab.rewriting import blocks_in, import_hooks

# A step is roughly 15 microseconds of work. Calls and turns are counted in parts of one.
PARTS_PER_STEP = 64
PARTS_PER_CALL = 16
STEPS_PER_RUN = 16
STEPS_PER_COMMAND = 25
STEPS_PER_LOOP_TURN = 1
# A `while` loop that turns this often without ending is probably endless.
MAX_TURNS = 400


class Tally:
    def __init__(self) -> None:
        self.parts, self.overran = 0, False

    def add(self, steps: int) -> None:
        self.parts += steps * PARTS_PER_STEP

    def take(self) -> tuple[int, bool]:
        """The steps since it was last asked, and whether a loop was cut short."""
        taken = self.parts // PARTS_PER_STEP, self.overran
        self.parts, self.overran = 0, False
        return taken


tally = Tally()


# The hooks are plain functions. A method would put the tally among the things that the subject's module holds.
def called() -> None:
    tally.parts += PARTS_PER_CALL


def turned(turns: int) -> int:
    tally.parts += 1
    if turns >= MAX_TURNS:
        tally.overran = True
        raise Failure("A loop did not end.")
    return turns + 1


def count_steps(tree: ast.Module) -> None:
    import_hooks(tree, __name__, ["called", "turned"])
    for block in list(blocks_in(tree)):
        for node in list(block):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                node.body.insert(int(ast.get_docstring(node) is not None), *ast.parse("__called__()").body)
            elif isinstance(node, ast.For):
                node.body.insert(0, *ast.parse("__turned__(0)").body)
            elif isinstance(node, ast.While):
                turns = f"__turns_{node.lineno}__"
                block.insert(block.index(node), *ast.parse(f"{turns} = 0").body)
                node.body.insert(0, *ast.parse(f"{turns} = __turned__({turns})").body)
