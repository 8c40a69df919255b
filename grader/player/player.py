"""The player: the student's code in its virtual world, and everything that a judge can ask of it.

At home the judge calls it directly. For a grade that counts it is another process, and the only one in the sandbox.
"""

import importlib
import os
import sys
import tempfile
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from grader.lab.stage import Stage
from grader.lab.tally import tally
from grader.lab.virtual import libraries
from grader.lab.virtual.controls import Controls
from grader.lab.virtual.install import replaced, restart, virtual_world
from grader.player import memory_terminal
from grader.player.loader import Loader
from grader.player.migration import MovedNames
from grader.player.streams import pdb_as_breakpoint
from grader.protocol import Findings, Limits
from grader.trace import Trace

if TYPE_CHECKING:
    from grader.lab.redis.backend import Backend
    from grader.lab.redis.fleet_stage import FleetStage
    from grader.lab.redis.store import Gateway
    from grader.lab.tracing.recorder import Focus, Recorder
    from grader.player.own_redis import PrivateRedis

# A pool takes its size from these, so every machine must give the same number.
PROCESSORS = {f"os.{name}": lambda: 2 for name in ("cpu_count", "process_cpu_count") if hasattr(os, name)}


class Services(NamedTuple):
    """What a player needs from the place where it runs."""

    # Takes the script to run, or None for the student's own file, and the lines to type. Returns the screen.
    run_in_terminal: Callable[[Loader, str | None, Sequence[str]], str]
    start_redis: Callable[[], "Backend"]


def open_course(root: Path) -> None:
    """Lets checks, drivers and demos import from the course, as in `from lessons._shared import models`."""
    spec = ModuleSpec("lessons", None, is_package=True)
    spec.submodule_search_locations = [str(root / "lessons")]
    sys.modules["lessons"] = module_from_spec(spec)
    sys.meta_path.append(MovedNames())


class Player:
    def __init__(self, loader: Loader, services: Services, show_commands: bool = False) -> None:
        self.loader, self._services, self._show_commands = loader, services, show_commands
        self.stage = Stage(loader)
        self.controls = Controls()
        self._trial = ExitStack()

    @contextmanager
    def installed(self) -> Iterator["Player"]:
        """Everything that must be in place before any of the student's code runs."""
        loader = self.loader
        loader.adapters["redis"] = self._install_redis
        loader.adapters["pdb"] = pdb_as_breakpoint
        if loader.virtual:
            loader.adapters |= libraries.ADAPTERS
        world = virtual_world() if loader.virtual else nullcontext()
        with world, replaced(PROCESSORS if loader.virtual else {}), loader.installed(), self._trial:
            yield self

    def _install_redis(self) -> AbstractContextManager["PrivateRedis"]:
        from grader.player.own_redis import PrivateRedis

        return PrivateRedis(self._services.start_redis, self.loader.virtual, self._show_commands).installed()

    def restart(self) -> None:
        restart()

    def findings(self) -> Findings:
        return self.loader.findings

    def files_run(self) -> list[str]:
        return [self.loader.submission.name_of(Path(file)) for file in self.loader.findings.sources]

    def take_steps(self) -> tuple[int, bool]:
        return tally.take()

    def confirm_pass(self, fixtures: Collection[str]) -> None:
        """A player in the judge's own process is taken at its word."""

    def private_redis(self) -> "PrivateRedis":
        private: PrivateRedis = self.loader.adapt("redis")
        return private

    def import_module(self, name: str) -> ModuleType:
        """A driver, or a module such as `time` as the student's code sees it."""
        return importlib.import_module(name)

    def run_in_terminal(self, script: str | None, typing: Sequence[str]) -> str:
        return self._services.run_in_terminal(self.loader, script, typing)

    def recorder(self, focus: "Focus", announce: Callable[[Trace], object] | None) -> "Recorder":
        from grader.lab.tracing.recorder import Recorder

        return Recorder(focus, announce)

    @contextmanager
    def running_programs_here(self) -> Iterator[None]:
        """Within the block a program gets no terminal and no process of its own, so that a recorder can follow it."""
        here = partial(memory_terminal.run_in_terminal, output_limit=Limits().output_bytes)
        usual, self._services = self._services, self._services._replace(run_in_terminal=here)
        try:
            yield
        finally:
            self._services = usual

    @contextmanager
    def fleet(self, gateway: "Gateway") -> Iterator["FleetStage"]:
        from grader.lab.redis.fleet_stage import FleetStage

        private = self.private_redis()
        private.clients_are_given = True
        try:
            yield FleetStage(self.loader, gateway)
        finally:
            private.clients_are_given = False

    @contextmanager
    def substituting(self, source: str) -> Iterator[None]:
        """Within the block, this program is played in place of the student's."""
        with tempfile.TemporaryDirectory() as folder, self.loader.substituting(source, Path(folder), counting=False):
            yield

    def try_out(self, source: str) -> None:
        """From now on this program is played in place of the student's, and its steps are counted for `take_steps`."""
        self._trial.close()
        tally.take()
        # Hundreds of trials share one folder, since making and removing one would take as long as a trial.
        self._trial.enter_context(self.loader.substituting(source, Path(tempfile.gettempdir()), counting=True))
