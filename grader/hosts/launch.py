"""Starts one of the grader's own processes. This file imports next to nothing, so that `grade` can call it first."""

import _socket
import os
import sys

CHANNEL_FD = 3
# Nothing else in the user's environment reaches the checks or the student's code.
PASSED_ON = ("PATH", "HOME", "TMPDIR", "LD_LIBRARY_PATH", "GRADE_REDIS_SERVER")
FIXED = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "TZ": "UTC", "LOGNAME": "student"}
# In its own session, the process outlives a Ctrl-C or a kill of ours for long enough to clean up.
# It starts that itself, as not every build of Python can ask `posix_spawn` to.
START = """
import gc, posix, sys
gc.disable()
if posix.getsid(0) != posix.getpid():
    posix.setsid()
sys.path[:] = sys.argv[1:]
{}
"""
KEEPER = """
from grader.judge.lean import import_pytest
import_pytest()
from grader.judge.keeper import main
main()
"""


class Launched:
    """A new Python that runs `program`, with its end of `channel` at `CHANNEL_FD`."""

    def __init__(self, program: str, under: tuple[str, ...] = (), has_terminal: bool = True) -> None:
        environment = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
        environment |= FIXED | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        command = [*under, sys.executable, "-S", "-P", "-c", START.format(program), *import_path()]
        ours, theirs = _socket.socketpair()
        # `ours` took the lower number, so `theirs` is never the descriptor that it is copied to.
        actions: list[tuple[object, ...]] = [(os.POSIX_SPAWN_DUP2, theirs.fileno(), CHANNEL_FD)]
        if not has_terminal:
            actions += [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_RDWR, 0) for fd in (0, 1, 2)]
        self.pid = os.posix_spawn(command[0], command, environment, file_actions=actions)
        theirs.close()
        self.channel = ours


class KeeperProcess(Launched):
    def __init__(self) -> None:
        super().__init__(KEEPER)


def import_path() -> list[str]:
    """Python's own folders, the installed packages and the grader: never a folder of the student's."""
    prefixes = tuple(os.path.join(prefix, "") for prefix in (sys.prefix, sys.base_prefix))
    installed = [
        entry for entry in sys.path if entry.startswith(prefixes) or entry.endswith(("site-packages", "dist-packages"))
    ]
    home = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    return list(dict.fromkeys([*installed, home]))
