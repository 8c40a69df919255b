"""What `grade` asks of the keeper, and what comes back: one line of JSON each."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field

from grader.result import Check

MAX_SOURCE_BYTES = 200_000
Positive = Annotated[float, Meta(gt=0, le=1e12)]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    cpu_seconds: Positive = 2
    memory_mib: Positive = 1024
    output_bytes: Positive = 1_000_000
    wall_seconds: Positive = 30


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


class ScriptJob(Job, frozen=True):
    """Runs a demo or an example, or the submission itself when there is no script."""

    script: str | None = None
    script_name: str = "example"
    # Attached, it uses the user's terminal. Otherwise what it prints comes back in the outcome.
    attached: bool = False
    real: bool = False
    show_commands: bool = False


class Simulation(Struct, frozen=True):
    """A lesson's `simulate.yaml`."""

    name: str = field(name="class")
    arguments: str
    call: str
    window: Positive
    traffic: str
    reference: str = ""
    compare: bool = False


class Traffic(Struct, frozen=True):
    about: str
    times: list[float]
    users: list[str]
    costs: list[int]


class SimulationJob(Job, frozen=True):
    simulation: Simulation
    traffic: Traffic
    use_reference: bool


AnyJob = CheckJob | ScriptJob | SimulationJob


class Findings(Struct):
    """What a run found out on the way."""

    sources: dict[str, str] = {}
    notes: list[str] = []


class Outcome(Struct):
    checks: list[Check] = []
    findings: Findings = field(default_factory=Findings)
    output: str = ""
    delays: list[float | None] = []
    fault: str | None = None
