"""Carries out a job in the keeper: one runner, and another after each that dies."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import cast

import pytest
from msgspec.structs import replace

from grader.checks.plugin import blank_check
from grader.hosts.local import local_player
from grader.hosts.outside import Outside
from grader.hosts.supervisor import Death, Send, Supervise
from grader.judge import postmortem, programs, runner, trials
from grader.judge.borrowed import borrowed_names
from grader.lab.failures import Fault
from grader.player.player import Player
from grader.player.streams import detach
from grader.protocol import AnyJob, CheckJob, Outcome, ScriptJob, SimulationJob, TraceJob, Trial, TrialJob
from grader.result import Check

# Each wait for the wall-clock limit is long, so the checks after this many are skipped.
MAX_WAITS = 2
# A check that is run again only to see where it stops is not waited for as long.
SECOND_WAIT_SECONDS = 3


class Jobs:
    def __init__(self, supervise: Supervise) -> None:
        self._supervise = supervise
        self._outside: Outside | None = None

    def close(self) -> None:
        if self._outside:
            self._outside.close()
            self._outside = None

    def run_lesson(self, job: CheckJob, items: list[pytest.Item]) -> Outcome:
        if job.list_only:
            return Outcome([*map(blank_check, items)])
        if isinstance(job, TrialJob):
            return self._run_trials(job, items)
        if isinstance(job, TraceJob):
            return self._retrace(job, next(item for item in items if item.name == job.check))
        outcome = self._run_hidden_last(job, items)
        if job.source is not None:
            # An edit that breaks the lesson's own code has only failed to pass.
            return replace(outcome, fault=None)
        misfits = {check.id for check in outcome.checks if check.reason == "misfit"}
        doubted = [item for item in items if item.name in misfits]
        sample = Path(job.course, "solutions", job.submission.lesson, "solution.py")
        if doubted and sample.is_file():
            samples = {name: str(sample.parents[1] / name / sample.name) for name in job.submission.lessons}
            submission = replace(job.submission, file=str(sample), lessons=samples)
            control = self._run_checks(CheckJob(job.course, submission, job.limits), doubted)
            return control if control.fault else postmortem.broken_lesson(control, items[0].path) or outcome
        return outcome

    def _run_hidden_last(self, job: CheckJob, items: list[pytest.Item]) -> Outcome:
        """Code that has seen a hidden check's inputs must have no later failure to print them in."""
        order = sorted(range(len(items)), key=lambda index: bool(items[index].get_closest_marker("hidden")))
        outcome = self._run_checks(job, [items[index] for index in order])
        outcome.checks = [check for _, check in sorted(zip(order, outcome.checks, strict=False))]
        return outcome

    def _run_checks(self, job: CheckJob, items: list[pytest.Item]) -> Outcome:
        total, outside = Outcome(), self._outside_for(job)
        while len(total.checks) < len(items) and not runner.must_stop(job, total.checks):
            work = partial(_run_checks, job, items, total.checks, outside)
            outcomes, death = self._supervise(work, job.limits, outside)
            for outcome in outcomes:
                if outcome.fault:
                    return outcome
                total.checks += outcome.checks
                total.findings.add(outcome.findings)
            if not death or len(total.checks) >= len(items):
                break
            total.checks += _after_death(job, death, total.checks, items)
        total.findings.reached_for_grader |= any(check.reason == "tampered" for check in total.checks)
        return total

    def _run_trials(self, job: TrialJob, items: list[pytest.Item]) -> Outcome:
        done: list[Trial] = []
        outside = self._outside_for(job)
        while trials.wants_more(job, done):
            work = partial(_run_trials, job, items, done, outside)
            outcomes, death = self._supervise(work, job.limits, outside)
            done += [trial for outcome in outcomes for trial in outcome.trials]
            if (death or outcomes[-1].fault) and trials.wants_more(job, done):
                done.append(Trial(job.sieves[0].check, {}, trials.STEPS_PER_DEATH))
        return Outcome(trials=done)

    def _retrace(self, job: TraceJob, item: pytest.Item) -> Outcome:
        outside, limits = self._outside_for(job), job.limits
        if job.detail == "prompt":
            limits = replace(limits, wall_seconds=math.inf)
        elif job.may_die:
            limits = replace(limits, wall_seconds=min(limits.wall_seconds, SECOND_WAIT_SECONDS))
        outcomes, _ = self._supervise(partial(_retrace, job, item, outside), limits, outside)
        return outcomes[-1] if outcomes else Outcome()

    def _outside_for(self, job: CheckJob) -> Outside | None:
        if not (self._outside and self._outside.sandbox == job.sandbox):
            self.close()
            self._outside = Outside(job.sandbox) if job.sandbox else None
        return self._outside

    def run_once(self, job: ScriptJob | SimulationJob) -> Outcome:
        self.close()
        limits = job.limits
        if isinstance(job, ScriptJob) and job.attached:
            # The user is there, and may be thinking about what to type.
            limits = replace(limits, wall_seconds=math.inf)
        if isinstance(job, ScriptJob) and job.real:
            limits = replace(limits, cpu_seconds=math.inf, memory_mib=math.inf)
        outcomes, death = self._supervise(partial(_run_once, job), limits, None)
        if outcomes or not death:
            return outcomes[0]
        return Outcome([runner.concluded(programs.SCRIPT, postmortem.verdict(death, job.submission, limits), [])])


def _after_death(job: CheckJob, death: Death, done: list[Check], items: list[pytest.Item]) -> list[Check]:
    check, *rest = map(blank_check, items[len(done) :])
    check = runner.concluded(check, postmortem.verdict(death, job.submission, job.limits), [])
    if check.status == "failed":
        check = replace(check, symptom=death.cause)
    waits = sum(each.symptom == "wall" for each in (*done, check))
    if death.importing or death.cause == "busy" or waits >= MAX_WAITS:
        return [check, *(runner.skipped(each, "It would stop in the same way.") for each in rest)]
    return [check]


def _run_checks(
    job: CheckJob, items: list[pytest.Item], done: list[Check], outside: Outside | None, send: Send
) -> None:
    try:
        runner.run_checks(job, items, done, _for_checks(job, outside), send)
    except Fault as fault:
        send(Outcome(fault=str(fault)))


def _run_trials(
    job: TrialJob, items: list[pytest.Item], done: list[Trial], outside: Outside | None, send: Send
) -> None:
    trials.run_trials(job, items, done, _for_checks(job, outside), send)


def _retrace(job: TraceJob, item: pytest.Item, outside: Outside | None, send: Send) -> None:
    from grader.judge.retrace import retrace

    stop_at = None
    if job.detail == "prompt":
        from grader.player.debugger import Debugger

        stop_at = Debugger(os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1, errors="replace")).stop_at
    with _for_checks(job, outside) as player:
        retrace(job, item, player, send, stop_at)


def _run_once(job: ScriptJob | SimulationJob, send: Send) -> None:
    with _at_home(job) as player:
        if isinstance(job, ScriptJob):
            programs.run_script(job, player, send)
        else:
            programs.run_simulation(job, player, send)


@contextmanager
def _for_checks(job: CheckJob, outside: Outside | None) -> Iterator[Player]:
    borrowed = list(borrowed_names())
    with _in_sandbox(job, outside) if outside else _at_home(job) as player:
        for name in borrowed:
            name.take_from(player)
        yield player


@contextmanager
def _at_home(job: AnyJob) -> Iterator[Player]:
    script = job if isinstance(job, ScriptJob) else None
    if not (script and script.attached):
        detach(job.limits.output_bytes, skips_breakpoints=isinstance(job, CheckJob) and job.skips_breakpoints)
    os.chdir(Path(job.submission.file).parent)
    options = (script.real, script.show_commands) if script else ()
    with local_player(job.submission, job.limits.output_bytes, *options) as player:
        yield player


@contextmanager
def _in_sandbox(job: CheckJob, outside: Outside) -> Iterator[Player]:
    from grader.judge.remote import RemotePlayer

    detach(job.limits.output_bytes)
    with RemotePlayer(job, outside.link).installed() as player:
        yield cast(Player, player)
