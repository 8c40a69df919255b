"""The keeper's hold on a sandbox: it starts players in it, and learns how they ended."""

import os
import shutil
import signal
import socket
import tempfile
from contextlib import suppress

from grader.hosts.launch import Launched
from grader.hosts.namespaces import RIGHTS
from grader.hosts.processes import DUMP_STACK, bury_orphans, end_descendants
from grader.protocol import Lodging, Sandbox, to_line

# A player has nothing left to do once its judge has gone. One that stays this long goes with its whole sandbox.
GRACE_SECONDS = 2
OCCUPANT = "from grader.hosts.occupant import main; main()"


class Outside:
    """A sandbox, started on first use. It holds one player at a time."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self._pid: int | None = None

    def start_player(self, stack: int) -> None:
        """Afterwards, `link` leads to a new player."""
        if self._pid is None:
            started = Launched(OCCUPANT, tuple(self.sandbox.around(options=RIGHTS)), has_terminal=False)
            self._pid, self._channel = started.pid, socket.socket(fileno=started.channel.detach())
            self._channel.settimeout(GRACE_SECONDS)
            # bubblewrap has a folder of its own, which goes when it does.
            self._scratch = "/tmp" if self.sandbox.command else tempfile.mkdtemp(prefix="players-")
            if self.sandbox.user is not None:
                os.chmod(self._scratch, 0o711)
        self.link, theirs = socket.socketpair()
        lodging = Lodging(self._scratch, self.sandbox.user, is_set_apart=bool(self.sandbox.command))
        # If the sandbox is gone, the judge finds the link closed.
        with theirs, suppress(OSError):
            socket.send_fds(self._channel, [to_line(lodging)], [theirs.fileno(), stack])

    def dump_stacks(self) -> None:
        import psutil

        with suppress(psutil.Error):
            for process in psutil.Process(self._pid).children(recursive=True):
                process.send_signal(DUMP_STACK)

    def await_player(self) -> tuple[int, bool]:
        """Its exit code, and whether it was importing the student's file. The judge must have ended."""
        try:
            exit_code, importing = map(int, self._channel.recv(32).split())
        except (OSError, ValueError):
            self.close()
            return -signal.SIGKILL, False
        bury_orphans()
        return exit_code % 256 if exit_code >= 0 else max(exit_code, 1 - signal.NSIG), bool(importing)

    def close(self) -> None:
        if self._pid is not None:
            self._pid = None
            self._channel.close()
            end_descendants()
            if not self.sandbox.command:
                shutil.rmtree(self._scratch, ignore_errors=True)
