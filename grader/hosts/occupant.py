"""The program inside a sandbox. It forks a player whenever the keeper asks, and holds nothing of the course."""

import ast
import gc
import os
import signal
import socket
import tempfile
from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import NoReturn

import pexpect.fdpexpect  # noqa: F401 (loaded once, for every player)

import grader.lab.search.rig  # noqa: F401 (likewise)
from grader.hosts import namespaces
from grader.hosts.launch import CHANNEL_FD
from grader.hosts.local import local_player
from grader.hosts.processes import DUMP_STACK, adopt_orphans, die_with_parent, dump_stack_to, end_descendants
from grader.lab.meter import meter
from grader.lab.virtual.install import virtual_world
from grader.player.player import Player, open_course
from grader.player.streams import detach
from grader.protocol import Lodging, Submission, from_line
from grader.wire.player_end import PlayerEnd


def main() -> None:
    """A request says how to confine a player, and brings a link to a judge and a pipe for a stack."""
    # Whatever was open in the instructor's shell has come this far.
    os.closerange(CHANNEL_FD + 1, os.sysconf("SC_OPEN_MAX"))
    signal.signal(DUMP_STACK, signal.SIG_IGN)
    keeper = socket.socket(fileno=CHANNEL_FD)
    # Python sets up its parser, and `pkgutil` its patterns, on first use. That is done here, once for every player.
    with virtual_world():
        ast.parse("")
    gc.freeze()
    while (request := socket.recv_fds(keeper, 1 << 16, 2))[1]:
        if (host := os.fork()) == 0:
            try:
                _host_player(keeper, from_line(request[0], Lodging), *request[1])
            finally:
                os._exit(0)
        for descriptor in request[1]:
            os.close(descriptor)
        os.waitpid(host, 0)
    os._exit(0)


def _host_player(keeper: socket.socket, lodging: Lodging, link: int, stack: int) -> None:
    """Tells the keeper how the player ended, once nothing of it is left."""
    adopt_orphans()
    with namespaces.set_apart() if lodging.is_set_apart else nullcontext():
        scratch = tempfile.TemporaryDirectory(dir=lodging.folder, ignore_cleanup_errors=True)
        meter.share()
        if (pid := os.fork()) == 0:
            keeper.close()
            _be_player(socket.socket(fileno=link), stack, Path(scratch.name), lodging)
        os.close(link)
        os.close(stack)
        exit_code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    end_descendants()
    scratch.cleanup()
    keeper.sendall(b"%d %d" % (exit_code, meter.importing))


def _be_player(link: socket.socket, stack: int, scratch: Path, lodging: Lodging) -> NoReturn:
    installed = ExitStack()

    def start(files: dict[str, bytes], lesson: str, main: str, lessons: list[str], output_limit: float) -> Player:
        """`files` holds the student's under work/, and what the lesson runs beside them under lessons/."""
        for name, content in files.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_bytes(content)
        work = scratch / "work"
        os.chdir(work)
        open_course(scratch)
        detach(output_limit)
        submission = Submission(lesson, str(work / main), {name: str(work / f"{name}.py") for name in lessons})
        return installed.enter_context(local_player(submission, output_limit))

    try:
        if lodging.is_set_apart:
            namespaces.move_in()
        if (user := lodging.user) is not None:
            os.chown(scratch, user, user)
            os.setgroups([])
            os.setgid(user)
            os.setuid(user)
        os.setpgid(0, 0)
        die_with_parent()
        link.set_inheritable(False)
        dump_stack_to(stack)
        tempfile.tempdir = str(scratch)
        gc.enable()
        PlayerEnd(link).offer(start)
    finally:
        os._exit(0)
