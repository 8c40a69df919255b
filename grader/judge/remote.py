"""Stands where the `Player` stands when the student's code is in another process."""

import builtins
import hashlib
import os
import random
import socket
import sys
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn, cast

from grader.hosts.supervisor import GARBLED
from grader.judge.borrowed import OF_THE_WORLD
from grader.judge.parcel import lessons_modules, students_files
from grader.judge.tampering import play_decoy, reaches_for_grader
from grader.lab.failures import Fault
from grader.lab.meter import meter
from grader.lab.virtual.install import replaced
from grader.player.player import Player
from grader.protocol import MAX_SOURCE_BYTES, CheckJob, Findings, TrialJob
from grader.wire.judge_end import JudgeEnd


def prepare(job: CheckJob) -> None:
    """Does in the keeper, once, what each of the lesson's runners would otherwise do for itself."""
    lessons_modules(Path(job.course), job.submission.lesson)


class RemotePlayer:
    def __init__(self, job: CheckJob, channel: socket.socket) -> None:
        self._job, self._findings, self._cleanup = job, Findings(), ExitStack()
        self._files = students_files(job.submission)
        self._modules = lessons_modules(Path(job.course), job.submission.lesson)
        self._link = JudgeEnd(channel, set(self._modules), self._give_up)
        self._started = False

    @contextmanager
    def installed(self) -> Iterator["RemotePlayer"]:
        job, submission = self._job, self._job.submission
        files = {f"work/{name}": path.read_bytes() for name, path in self._files.items()}
        files |= {str(path.relative_to(job.course)): path.read_bytes() for path in self._modules.values()}
        main = Path(submission.file).name
        start, _ = self._link.await_reply()
        try:
            self._player = start(files, submission.lesson, main, list(submission.lessons), job.limits.output_bytes)
        except OSError as error:
            raise Fault(f"The student's files could not be written in the sandbox: {error.strerror}.") from None
        self._started = True
        self.stage = self._player.stage
        if job.source is None and not isinstance(job, TrialJob):
            self._note_source(main)
        stand_ins = {"grader.lab.virtual.controls.active": self._player.controls, "builtins.__import__": self._import}
        stand_ins["grader.hosts.processes.confinement"] = job.sandbox
        with self._cleanup, replaced(stand_ins):
            if "redis" in sys.modules:
                self.private_redis()
            yield self

    def __getattr__(self, name: str) -> Any:
        return getattr(self._player, name)

    def _give_up(self, garbled: bool) -> NoReturn:
        if not self._started:
            raise Fault("The sandbox did not start. This is not the student's fault.")
        # The keeper learns the rest from the sandbox.
        os._exit(GARBLED if garbled else 0)

    def restart(self) -> None:
        random.seed(0)
        self._link.rules.awaited.clear()
        self._player.restart()

    def confirm_pass(self, fixtures: Collection[str]) -> None:
        """Raises unless the check that has just ended without a complaint has really passed."""
        for swallowed in self._link.rules.awaited:
            raise swallowed
        meter.renew()
        play_decoy(cast(Player, self), fixtures)

    def findings(self) -> Findings:
        """The player names the files that it ran. Their digests, and every note, are our own."""
        try:
            names = list(self._player.files_run())
        except BaseException:
            self._give_up(garbled=True)
        for name in names:
            self._note_source(name)
        return self._findings

    def _note_source(self, name: object) -> None:
        if type(name) is str and (path := self._files.get(name)) and str(path) not in self._findings.sources:
            source = path.read_bytes()[: MAX_SOURCE_BYTES + 1]
            self._findings.sources[str(path)] = hashlib.sha256(source).hexdigest()
            if reaches_for_grader(source):
                self._findings.reached_for_grader = True

    def private_redis(self) -> Any:
        return self._private_redis

    @cached_property
    def _private_redis(self) -> Any:
        """Redis is on this side, so that what it holds and what it was sent are facts."""
        from grader.hosts.redis_server import start_redis
        from grader.player.own_redis import PrivateRedis

        private = PrivateRedis(lambda: start_redis(stand_in_will_do=False, notes=self._findings.notes))
        return self._cleanup.enter_context(private.installed())

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        if name in OF_THE_WORLD and not level and str((globals or {}).get("__name__")).startswith("lessons."):
            module = self._player.import_module(name)
            return module if fromlist else self._player.import_module(name.partition(".")[0])
        return _real_import(name, globals, locals, fromlist, level)


_real_import = builtins.__import__
