"""Runs a lesson's checks against a player, in a process that the keeper has forked for it."""

from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import pytest
from msgspec.structs import replace

from grader.checks import plugin
from grader.evidence import Prose, well_formed
from grader.judge.assertions import Comparison
from grader.judge.blame import blame
from grader.lab.failures import CannotRun, Fault, Missing, NotPassed, Undecided, Unloadable
from grader.lab.meter import meter
from grader.lab.timelines.transcripts import Tampered
from grader.player.player import Player
from grader.protocol import CheckJob, Outcome
from grader.result import Check

MAX_SYMPTOM = 20_000


def skipped(check: Check, why: str) -> Check:
    return replace(check, status="skipped", evidence=(Prose(why),), symptom="", reason="")


def must_stop(job: CheckJob, done: list[Check]) -> bool:
    return job.stop_at_failure and any(check.status != "passed" for check in done)


def concluded(check: Check, problem: NotPassed | None, remarks: list[str]) -> Check:
    if problem is None:
        return replace(check, status="passed", evidence=well_formed(map(Prose, remarks)))
    check = replace(check, evidence=well_formed(problem.evidence), reason=problem.reason)
    if isinstance(problem, Undecided):
        return replace(check, status="undecided")
    return replace(check, status="failed", symptom=ascii(problem.symptom)[1:-1][:MAX_SYMPTOM])


class Catcher:
    """Keeps a check's exception, and spares pytest the work of formatting it."""

    def __init__(self, player: Player, confirms: bool = True) -> None:
        self._player, self._confirms = player, confirms
        self.error: BaseException | None = None
        self.comparison: Comparison | None = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> pytest.TestReport:
        if call.excinfo and not self.error:
            self.error = call.excinfo.value
        stop = call.excinfo and call.when == "setup"
        return pytest.TestReport(item.nodeid, ("", 0, ""), {}, "skipped" if stop else "passed", None, "call")

    @pytest.hookimpl(tryfirst=True)
    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> list[str]:
        self.comparison = Comparison(op, left, right)
        return ["a comparison"]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        try:
            yield
            if self._confirms:
                self._player.confirm_pass(getattr(item, "fixturenames", ()))
        except (KeyboardInterrupt, pytest.exit.Exception) as error:
            # pytest would end the session. The user's Ctrl-C never gets here, so this came from the code.
            self.error = error


def run_checks(
    job: CheckJob,
    items: list[pytest.Item],
    earlier: list[Check],
    opening: AbstractContextManager[Player],
    send: Callable[[Outcome], None],
) -> None:
    """Runs the checks that come after the `earlier` ones, and sends each result as it is known."""
    config, done = items[0].config, list(earlier)
    config.option.rewrite_expected_output = job.rewrite_expected_output
    unloadable = False
    meter.explains = job.source is None or not job.stop_at_failure
    with opening as player, nullcontext() if job.source is None else player.substituting(job.source):
        # Sent first too, in case the player does not live to the end of a check.
        send(Outcome([], player.findings()))
        config.stash[plugin.PLAYER] = player
        config.pluginmanager.register(catcher := Catcher(player))
        for index, item in enumerate(items[len(done) :], len(done)):
            check = plugin.blank_check(item)
            if unloadable:
                check = skipped(check, "The file could not be imported.")
            elif check.deep and any(other.status == "failed" and not other.deep for other in done):
                check = replace(skipped(check, "It runs once the quick checks pass."), reason="deep")
            elif check.deep and not check.points and any(other.status == "failed" for other in done):
                check = replace(skipped(check, "It runs once the checks above it pass."), reason="spared")
            else:
                problem = _run(job, item, next(iter(items[index + 1 :]), None), catcher)
                if isinstance(problem, CannotRun) and player.findings().reached_for_grader:
                    # Only the player saw the obstacle, and this one is not to be believed.
                    problem = Tampered()
                if isinstance(problem, Fault):
                    return send(Outcome(fault=str(problem)))
                unloadable = isinstance(problem, Unloadable)
                check = concluded(check, problem, [*item.stash.get(plugin.REMARKS, [])])
                if isinstance(problem, Missing) and any(check.symptom == other.symptom for other in done):
                    check = skipped(check, "It needs the same missing name.")
            done.append(check)
            send(Outcome([check], player.findings()))
            if must_stop(job, done):
                break


def _run(job: CheckJob, item: pytest.Item, following: pytest.Item | None, catcher: Catcher) -> NotPassed | None:
    meter.renew()
    catcher.error = catcher.comparison = None
    trusted = job.sandbox is None
    try:
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
        if catcher.error is None:
            return None
        problem = blame(catcher.error, item, Path(job.course), catcher.comparison, trusted)
        well_formed(problem.evidence)
    except BaseException:
        if trusted:
            raise
        return Tampered()
    return problem
