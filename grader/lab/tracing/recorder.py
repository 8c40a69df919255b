"""Follows the subject with `sys.settrace` while a check is run again, and writes down the steps of its last run.

A run is everything since the world last started again. A check that fails ends with the run that shows the failure.
"""

import dis
import inspect
import linecache
import math
import sys
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from string import ascii_lowercase
from types import FrameType
from typing import Any, NamedTuple

from grader.lab.failures import Undecided
from grader.lab.frames import PREFIX
from grader.lab.meter import meter
from grader.lab.tracing import prints
from grader.lab.tracing.statements import statements
from grader.lab.tracing.values import changes, show, values_in
from grader.lab.virtual.world import SECOND, Director, World, world
from grader.trace import Step, Trace

# A call that has run this many lines is taken never to end.
ENDLESS = 100_000
MAX_STEPS_OF_A_CALL = 200
MAX_STEPS = 3000
MAX_RECENT_STEPS = 24
MAX_NOTES = 12
RETURNS = {dis.opmap.get(name) for name in ("RETURN_VALUE", "RETURN_CONST")}
SUSPENDS = {dis.opmap[name] for name in ("YIELD_VALUE", "RESUME")}

Tracer = Callable[[FrameType, str, Any], Any]


class Focus(NamedTuple):
    """What to write down. The calls that the check makes are numbered from 0, through all its runs."""

    first_call: float = 0
    # Without lines, only the last few calls and their answers are kept.
    lines: bool = False
    imports: bool = False
    last_call: float = math.inf


@dataclass
class _Call:
    """A function of the subject's that has begun and not ended."""

    frame: FrameType
    number: int
    owner: str
    # The call that the check made, if this one is inside it.
    outer: "_Call | None"
    depth: int
    steps: int = 0
    line: int = 0
    error: str = ""
    is_raising: bool = False
    notes: list[str] = field(default_factory=list)


class _Open(NamedTuple):
    """The line that is running, and the values before it."""

    call: _Call
    step: Step
    before: dict[str, str]


class Recorder:
    def __init__(self, focus: Focus, announce: Callable[[Trace], object] | None = None) -> None:
        """`announce` gets the trace so far at each step, in case the process does not outlive it."""
        self._focus, self._announce = focus, announce
        self.calls = self.first_call_of_run = 0
        self._run: object = None
        self._lines_run = 0
        self._steps: deque[Step] = deque(maxlen=MAX_STEPS if focus.lines and not announce else MAX_RECENT_STEPS)
        self._live: dict[FrameType, _Call] = {}
        self._owners: dict[int, str] = {}
        self._threads: dict[int, str] = {}
        self._open: _Open | None = None
        self._latest: _Call | None = None
        self._printout = prints.Printout()
        self._has_breakpoint = False

    def start(self) -> None:
        prints.listeners.append(self._printed)
        sys.settrace(self._entered)

    def stop(self) -> Trace:
        sys.settrace(None)
        if self._printed in prints.listeners:
            prints.listeners.remove(self._printed)
        self._close_line()
        return self._trace()

    def note_breakpoint(self) -> None:
        self._has_breakpoint = True

    def _trace(self) -> Trace:
        steps = list(self._steps)
        files = {step.file for step in steps} if self._focus.lines else ()
        sources = {file: [line.rstrip() for line in linecache.getlines(PREFIX + file)] for file in sorted(files)}
        left_out = min((step.call for step in steps), default=self.calls) - self.first_call_of_run
        return Trace(steps, sources, left_out, self._has_breakpoint)

    def _entered(self, frame: FrameType, event: str, _: object) -> Tracer | None:
        code = frame.f_code
        if not code.co_filename.startswith(PREFIX):
            return self._entered_library(frame) if self._live else None
        if world.current.done or (meter.importing and not self._focus.imports):
            return self._count
        # Comprehensions, lambdas and class bodies are part of the line that holds them.
        is_function = code.co_flags & inspect.CO_OPTIMIZED
        if code.co_name != "<module>" and (code.co_name.startswith("<") or not is_function):
            return self._count
        if call := self._live.get(frame):
            self._resume(call)
        else:
            self._begin(frame)
        return self._follow

    def _entered_library(self, frame: FrameType) -> Tracer | None:
        """Watches for the two things that the world does in mid-line: passing the turn, and talking to a server."""
        code = frame.f_code
        if code is World.hand_over.__code__ and self._focus.lines:
            return self._pause()
        if code.co_name == "remark" and isinstance(frame.f_locals.get("self"), Director):
            self._note(str(frame.f_locals.get("text")).replace("\n= ", " = ").split("\n"))
        return None

    def _count(self, frame: FrameType, event: str, _: object) -> Tracer:
        self._lines_run += 1
        if self._lines_run > ENDLESS:
            raise Undecided(f"Your code was still running after {ENDLESS:,} lines.")
        return self._count

    def _follow(self, frame: FrameType, event: str, value: Any) -> Tracer:
        self._count(frame, event, value)
        if not (call := self._live.get(frame)) or world.current.done:
            return self._follow
        self._latest = call
        if event == "line":
            call.is_raising = False
            self._reach(call)
        elif event == "exception" and not issubclass(value[0], (StopIteration, StopAsyncIteration)):
            call.error, call.is_raising = show(value[1]), True
        elif event == "return":
            self._leave(call, value)
        return self._follow

    def _caller(self, frame: FrameType) -> _Call | None:
        outer = frame.f_back
        while outer and outer not in self._live:
            outer = outer.f_back
        return self._live[outer] if outer else None

    def _begin(self, frame: FrameType) -> None:
        if self._run is not world.main:
            self._run, self.first_call_of_run, self._open, self._has_breakpoint = world.main, self.calls, None, False
            for kept in (self._steps, self._live, self._owners, self._threads):
                kept.clear()
        self._close_line()
        if caller := self._caller(frame):
            call = _Call(frame, caller.number, caller.owner, caller.outer or caller, caller.depth + 1)
        else:
            call = _Call(frame, self.calls, self._owner(frame), None, 0)
            self.calls, self._lines_run = self.calls + 1, 0
        self._live[frame] = self._latest = call
        if self._is_wanted(call):
            self._add(call, "call", frame.f_lineno, _describe_call(frame))

    def _owner(self, frame: FrameType) -> str:
        if "self" not in frame.f_locals:
            return ""
        return self._owners.setdefault(id(frame.f_locals["self"]), ascii_lowercase[len(self._owners) % 26])

    def _leave(self, call: _Call, value: object) -> None:
        self._close_line()
        frame = call.frame
        instruction = frame.f_code.co_code[frame.f_lasti]
        if instruction not in SUSPENDS or call.is_raising:
            del self._live[frame]
            if self._is_wanted(call) or (not call.outer and call.steps):
                kind, text = ("return", show(value)) if instruction in RETURNS else ("raise", call.error)
                self._add(call, kind, call.line or frame.f_lineno, text).notes += call.notes
        elif (
            self._steps
            and self._steps[-1].kind in ("line", "resume")
            and not inspect.CO_GENERATOR & frame.f_code.co_flags
        ):
            self._steps[-1].paused = True
        self._latest = caller = self._caller(frame)
        if caller and frame not in self._live:
            self._resume(caller)
        elif not caller:
            self._lines_run = 0

    def _is_wanted(self, call: _Call) -> bool:
        focus = self._focus
        in_focus = focus.first_call <= call.number <= focus.last_call and (focus.lines or not call.depth)
        return in_focus and (call.outer or call).steps < MAX_STEPS_OF_A_CALL

    def _reach(self, call: _Call) -> None:
        if not (self._focus.lines and self._is_wanted(call)):
            return self._close_line()
        statement = statements(call.frame.f_code.co_filename).get(call.frame.f_lineno)
        if statement and statement.line != call.line and call.line not in statement.block:
            call.line = statement.line
            self._open_line(call, "line")

    def _resume(self, call: _Call) -> None:
        self._latest = call
        if call.line and self._is_wanted(call):
            self._open_line(call, "resume")

    def _pause(self) -> Tracer | None:
        if not (held := self._open):
            return None
        self._close_line(keep=True)

        def carry_on(frame: FrameType, event: str, _: object) -> Tracer:
            if event == "return" and held.call.frame in self._live and not world.current.done:
                if self._steps[-1] is held.step:
                    self._open = held
                else:
                    held.step.paused = True
                    self._resume(held.call)
            return carry_on

        return carry_on

    def _open_line(self, call: _Call, kind: Any) -> None:
        self._close_line()
        step = self._add(call, kind, call.line, statements(call.frame.f_code.co_filename)[call.line].text)
        self._open = _Open(call, step, step.values)

    def _close_line(self, keep: bool = False) -> None:
        self._note([])
        if not self._open:
            return
        (call, step, before), self._open = self._open, None
        step.values = values_in(call.frame)
        step.changed = list(changes(before, step.values))
        # Coming back from a call only to finish the line is no step worth showing.
        earlier = self._steps[-2] if len(self._steps) > 1 else step
        is_idle = step.kind == "resume" and not (keep or step.changed or step.notes)
        if is_idle and earlier.kind in ("return", "raise") and earlier.depth > step.depth and earlier.call == step.call:
            self._steps.pop()

    def _add(self, call: _Call, kind: Any, line: int, text: str) -> Step:
        file = call.frame.f_code.co_filename.removeprefix(PREFIX)
        place = (self._thread(), world.now / SECOND, file, line, call.depth, call.number, call.owner)
        self._steps.append(step := Step(kind, *place, text, values_in(call.frame)))
        step.makes_object = call.frame.f_code.co_name == "__init__"
        if self._announce:
            self._announce(self._trace())
        outermost = call.outer or call
        outermost.steps += 1
        if outermost.steps == MAX_STEPS_OF_A_CALL:
            step.notes.append("The rest of this call is left out.")
        return step

    def _thread(self) -> str:
        asyncio = sys.modules.get("asyncio")
        if asyncio and asyncio._get_running_loop() and (task := asyncio.current_task()):
            return self._threads.setdefault(id(task), f"task {len(self._threads) + 1}")
        return "" if world.current is world.main else world.current.name

    def _printed(self, text: str) -> None:
        if self._latest and self._is_wanted(self._latest.outer or self._latest):
            self._printout.add(text)

    def _note(self, lines: list[str]) -> None:
        """Adds to the running line or, when lines are not followed, to the call. What was printed comes first."""
        lines = [*self._printout.take(), *lines]
        if lines and self._latest:
            notes = self._open.step.notes if self._open else (self._latest.outer or self._latest).notes
            notes += lines[: MAX_NOTES - len(notes)] if len(notes) < MAX_NOTES else []


def _describe_call(frame: FrameType) -> str:
    code, local = frame.f_code, frame.f_locals
    if code.co_name == "<module>":
        return f"the top level of {code.co_filename.removeprefix(PREFIX)}"
    count = code.co_argcount + code.co_kwonlyargcount + bool(code.co_flags & inspect.CO_VARARGS)
    arguments = (show(local[name]) for name in code.co_varnames[:count] if name != "self" and name in local)
    name = code.co_qualname.rpartition("<locals>.")[2].removesuffix(".__init__").rpartition(".")[2]
    return f"{name}({', '.join(arguments)})"
