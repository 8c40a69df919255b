"""Tries many versions of the student's file in one player, only to learn which check stops each."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from copy import copy

import pytest

from grader.checks import plugin
from grader.judge.runner import Catcher
from grader.lab.meter import meter
from grader.player.player import Player
from grader.protocol import Outcome, Trial, TrialJob

# What else takes time, in the steps of `lab/tally.py`.
STEPS_PER_CHECK = 40
STEPS_BY_FIXTURE = {"terminal": 600, "driver": 400, "servers": 60}
STEPS_PER_DEATH = 30_000
CHARACTERS_PER_STEP = 8
MAX_STEPS = 10**7


def wants_more(job: TrialJob, done: Sequence[Trial]) -> bool:
    if done and not done[-1].failed:
        return False
    return len(done) < len(job.sources) and sum(trial.cost for trial in done) < job.budget


def run_trials(
    job: TrialJob,
    items: list[pytest.Item],
    earlier: list[Trial],
    opening: AbstractContextManager[Player],
    send: Callable[[Outcome], None],
) -> None:
    by_name = {item.name: item for item in items}
    config, done = items[0].config, list(earlier)
    # In a browser, the job is the caller's own object.
    sieves = [*map(copy, job.sieves)]
    meter.explains = False
    with opening as player:
        config.stash[plugin.PLAYER] = player
        config.pluginmanager.register(catcher := Catcher(player, confirms=False))
        while wants_more(job, done):
            source = job.sources[len(done)]
            if job.reorders:
                sieves.sort(key=lambda it: it.steps / it.rejected)
            player.try_out(source)
            failed, steps = _try(job, [by_name[it.check] for it in sieves], player, catcher)
            done.append(trial := Trial(failed, steps, sum(steps.values()) + len(source) // CHARACTERS_PER_STEP))
            send(Outcome(trials=[trial]))
            for sieve in sieves:
                sieve.learn(trial)


def _try(job: TrialJob, items: list[pytest.Item], player: Player, catcher: Catcher) -> tuple[str, dict[str, int]]:
    steps: dict[str, int] = {}
    overruns = 0
    for item in items:
        meter.renew()
        catcher.error = None
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
        counted, overran = player.take_steps()
        overhead = STEPS_PER_CHECK + sum(STEPS_BY_FIXTURE.get(name, 0) for name in getattr(item, "fixturenames", ()))
        steps[item.name] = overhead + min(abs(int(counted)), MAX_STEPS)
        overruns += bool(overran)
        # Right code may have a long loop in a few checks. The full run that follows a survival will tell.
        if overran and item.name not in job.hanging and 2 * overruns <= len(items):
            continue
        if catcher.error or overran:
            return item.name, steps
    return "", steps
