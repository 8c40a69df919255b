"""Ties a process's life to its relatives'. Only Linux can; elsewhere we rely on process groups."""

import ctypes
import faulthandler
import os
import signal
import sys
from contextlib import suppress

from grader.protocol import Sandbox

PR_SET_PDEATHSIG, PR_SET_CHILD_SUBREAPER = 1, 36
DUMP_STACK = signal.SIGUSR1
# For the servers that this process starts. They run the student's scripts, so they are confined as the player is.
confinement = Sandbox()


def adopt_orphans() -> None:
    """Lets this process find even a descendant that detached itself."""
    _prctl(PR_SET_CHILD_SUBREAPER, 1)


def die_with_parent() -> None:
    _prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def dump_stack_to(descriptor: int) -> None:
    """On a crash, or on `DUMP_STACK`, this process says where it was and ends."""
    signal.signal(DUMP_STACK, signal.SIG_DFL)
    faulthandler.enable(descriptor, all_threads=False)
    faulthandler.register(DUMP_STACK, descriptor, all_threads=False, chain=True)


def bury_orphans() -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def end_descendants() -> None:
    with suppress(ChildProcessError):
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                import psutil

                for stray in psutil.Process().children(recursive=True):
                    with suppress(psutil.Error):
                        stray.kill()


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, value, 0, 0, 0)
