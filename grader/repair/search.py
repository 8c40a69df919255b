"""The search for a proved repair, and the test of whether a file is only a stub.

Both are bounded by steps and not by time, so they end in the same place on every machine.
"""

import difflib
import sys
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import Protocol

from grader.protocol import Sieve, Trial
from grader.repair.candidates import Candidate
from grader.result import Check, Repair

# Whoever waits for the search can give it up after each round.
STEPS_PER_ROUND = 20_000
CANDIDATES_PER_ROUND = 150
# A proof is not counted as it runs. It is taken to cost this much, or what its trial did.
STEPS_PER_PROOF = 10_000
LINES_SHOWN = 24


class Runner(Protocol):
    """Runs a lesson's checks on other versions of the student's file."""

    def screen(self, sources: list[str], sieves: list[Sieve], budget: int, reorders: bool = True) -> list[Trial]:
        """Runs the checks on each source until one fails. Stops at a source that survives, or with the budget."""

    def passes(self, source: str) -> bool:
        """Whether every check passes, graded as the student's own file is."""


def search(
    source: str, candidates: Iterator[Candidate], checks: Sequence[Check], runner: Runner, max_steps: int
) -> Iterator[Repair | None]:
    """`checks` are the source's results. Yields None after each round, and last the repair if there is one."""
    for survivor in survivors(candidates, checks, runner, max_steps):
        if survivor and runner.passes(survivor.source):
            yield Repair(survivor.line, _difference(source, survivor.source))
            return
        yield None


def survivors(
    candidates: Iterator[Candidate], checks: Sequence[Check], runner: Runner, max_steps: int
) -> Iterator[Candidate | None]:
    """After each round, the candidate that none of these checks rejected, if there was one."""
    # A check that was skipped may be a long one, so it is left for the proof.
    sieves = [Sieve(it.id, 1 if it.status == "failed" else 0.2) for it in checks if it.status != "skipped"]
    spent = 0
    waiting: list[Candidate] = []
    while spent < max_steps and (waiting := waiting + list(islice(candidates, CANDIDATES_PER_ROUND - len(waiting)))):
        trials = runner.screen([it.source for it in waiting], sieves, min(STEPS_PER_ROUND, max_steps - spent))
        last, waiting = waiting[len(trials) - 1], waiting[len(trials) :]
        for sieve, trial in product(sieves, trials):
            sieve.learn(trial)
        spent += sum(trial.cost for trial in trials) + (
            0 if trials[-1].failed else max(trials[-1].cost, STEPS_PER_PROOF)
        )
        yield None if trials[-1].failed else last


def is_stub(stubs: list[str], checks: Sequence[Check], runner: Runner) -> bool:
    """Whether each check that earned points is passed by one of the stubs."""
    earned = [check.id for check in checks if check.status == "passed" and check.points]
    while earned:
        trials = runner.screen(stubs, [*map(Sieve, earned)], sys.maxsize, reorders=False)
        most = max(earned.index(trial.failed) if trial.failed else len(earned) for trial in trials)
        if not most:
            return False
        earned = earned[most:]
    return True


def _difference(old: str, new: str) -> tuple[str, ...]:
    lines = list(difflib.unified_diff(old.split("\n"), new.split("\n"), n=1, lineterm=""))[3:]
    return tuple("  ..." if line[0] == "@" else f"{line[0]} {line[1:]}" for line in lines[:LINES_SHOWN])
