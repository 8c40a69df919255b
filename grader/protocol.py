"""What `grade` asks of the keeper, and what comes back: one line of JSON each."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, convert, field, to_builtins
from msgspec.structs import asdict

from grader.result import Check
from grader.trace import Trace

MAX_SOURCE_BYTES = 200_000
Positive = Annotated[float, Meta(gt=0, le=1e12)]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    cpu_seconds: Positive = 2
    memory_mib: Positive = 1024
    output_bytes: Positive = 1_000_000
    wall_seconds: Positive = 30


class Sandbox(Struct, frozen=True):
    """How a player in another process is confined. With neither field set, it has the user's own rights."""

    # bubblewrap, and its options.
    command: tuple[str, ...] = ()
    user: int | None = None

    def around(self, folder: Path | None = None, options: Sequence[str] = ()) -> list[str]:
        """The words that go before a program's. It starts in `folder`, which it may write to."""
        words = [*self.command, *options]
        words += ["--bind", str(folder), str(folder), "--chdir", str(folder)] if folder else []
        words += [word for place in ("/dev", "/proc", "/") for word in ("--remount-ro", place)]
        return [*words, "--"] if self.command else []


class Lodging(Struct, frozen=True):
    """What the program in a sandbox is told of each player."""

    folder: str
    user: int | None
    is_set_apart: bool


class Submission(Struct, frozen=True):
    lesson: str
    file: str
    # Where `import <lesson id>` looks, for every lesson of the course.
    lessons: dict[str, str]

    def name_of(self, file: Path) -> str:
        folder = Path(self.file).parent
        return str(file.relative_to(folder)) if file.is_relative_to(folder) else file.name


class Job(Struct, frozen=True, tag=True):
    course: str
    submission: Submission
    limits: Limits


class CheckJob(Job, frozen=True):
    """Runs the checks of the submission's lesson."""

    stop_at_failure: bool = False
    rewrite_expected_output: bool = False
    list_only: bool = False
    # With this, the student's code runs in a player of its own.
    sandbox: Sandbox | None = None
    skips_breakpoints: bool = False
    # Graded in place of what the submission's file holds. With `stop_at_failure`, a failure is not explained.
    source: str | None = None


class Sieve(Struct):
    """A check, with how many versions of a file it has rejected so far, and the steps that it has cost."""

    check: str
    rejected: float = 1
    steps: int = 100

    def learn(self, trial: "Trial") -> None:
        self.steps += trial.steps.get(self.check, 0)
        self.rejected += self.check == trial.failed


class TrialJob(CheckJob, frozen=True):
    """Tries other versions of the submission's file, until one survives or the budget of steps is spent."""

    sources: list[str] = []
    # What to run on each, until one fails.
    sieves: list[Sieve] = []
    # Whether those that have rejected the most for their cost go first.
    reorders: bool = True
    budget: int = 0
    # The checks in which the submission itself hit a limit.
    hanging: tuple[str, ...] = ()


class Trial(Struct, frozen=True):
    # The id of the check that it failed, if any.
    failed: str
    # What each check that was run cost, by its id, and what all of the trial did.
    steps: dict[str, int]
    cost: int


# How much of a failing case is wanted: the last few calls, every line, or a pdb prompt in the user's terminal.
Detail = Literal["calls", "lines", "prompt"]


class TraceJob(CheckJob, frozen=True):
    """Runs a check that has failed once more, and records its failing case in `Outcome.trace`."""

    check: str = ""
    detail: Detail = "lines"
    # The runner may not live to the end, so it reports after each step.
    may_die: bool = False

    @classmethod
    def of(cls, job: CheckJob, check: Check, detail: Detail, may_die: bool = False) -> "TraceJob":
        return cls(**asdict(job), check=check.id, detail=detail, may_die=may_die)


class ScriptJob(Job, frozen=True):
    """Runs a demo or an example, or the submission itself when there is no script."""

    script: str | None = None
    script_name: str = "example"
    # Attached, it uses the user's terminal. Otherwise what it prints comes back in the outcome.
    attached: bool = False
    real: bool = False
    show_commands: bool = False


class Slider(Struct, frozen=True):
    """One argument of the limiter that a lesson's page lets the reader play with."""

    name: str
    value: float
    least: float
    most: float
    step: Positive = 1


class Simulation(Struct, frozen=True):
    """A lesson's `simulate.yaml`."""

    name: str = field(name="class")
    arguments: str
    call: str
    window: Positive
    traffic: str
    reference: str = ""
    compare: bool = False
    # The requests that the arguments allow in each `window`, and whether the limiter itself has windows.
    limit: Positive | None = None
    windows: Literal["", "fixed", "sliding"] = ""
    # For the page: the arguments to play with, and an expression that reads a number from the reference.
    sliders: tuple[Slider, ...] = ()
    gauge: str = ""
    gauge_name: str = ""


class Traffic(Struct, frozen=True):
    about: str
    times: list[float]
    users: list[str]
    costs: list[int]


class SimulationJob(Job, frozen=True):
    simulation: Simulation
    traffic: Traffic
    use_reference: bool


AnyJob = CheckJob | TrialJob | TraceJob | ScriptJob | SimulationJob


class Findings(Struct):
    """What a run found out on the way."""

    sources: dict[str, str] = {}
    notes: list[str] = []
    reached_for_grader: bool = False

    def add(self, other: "Findings") -> None:
        self.sources |= other.sources
        self.notes = list(dict.fromkeys(self.notes + other.notes))
        self.reached_for_grader |= other.reached_for_grader


class Outcome(Struct):
    checks: list[Check] = []
    findings: Findings = field(default_factory=Findings)
    output: str = ""
    delays: list[float | None] = []
    trials: list[Trial] = []
    fault: str | None = None
    trace: Trace | None = None


def to_line(message: Struct) -> bytes:
    """Through Python's own JSON, which also carries the name of a folder that is not UTF-8."""
    return json.dumps(to_builtins(message)).encode() + b"\n"


def from_line(line: str | bytes, shape: Any) -> Any:
    return convert(json.loads(line), shape)
