"""Runs a program in a real terminal, and returns what the screen shows."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NoReturn, TextIO

import msgspec

from grader.hosts.processes import DUMP_STACK, die_with_parent
from grader.lab.explain import sudden_exit
from grader.lab.failures import Described, Failure
from grader.lab.tally import tally
from grader.player.loader import Loader
from grader.player.program import DEMO, run_program
from grader.player.streams import Sink, Typist, flood
from grader.protocol import Findings, from_line, to_line

# Slow to import, so a keeper does that once, for the lessons that need it.
LIBRARY = "pexpect.fdpexpect"
# The program writes these to its terminal, after its output so far, to ask for a line and to say it is done.
WANTS_INPUT, FINISHED = "\0\x05\0", "\0\x04\0"


class _Ending(msgspec.Struct):
    findings: Findings
    problem: Described | None
    steps: int


class _Keyboard(Typist):
    """Asks the other end of the terminal to type each line, so that the terminal echoes it."""

    def __init__(self, keys: TextIO, screen: TextIO, typing: Sequence[str]) -> None:
        super().__init__(typing)
        self._keys, self._screen = keys, screen

    def enter(self, line: str) -> str:
        print(WANTS_INPUT, end="", file=self._screen, flush=True)
        return self._keys.readline()


def run_in_terminal(loader: Loader, script: str | None, typing: Sequence[str], output_limit: float) -> str:
    import pexpect.fdpexpect

    ours, theirs = os.openpty()
    pid = os.fork()
    if pid == 0:
        os.close(ours)
        _be_program(loader, theirs, script, typing, output_limit)
    os.close(theirs)
    # When the program is stuck, its stack is the one to dump.
    signal.pthread_sigmask(signal.SIG_BLOCK, [DUMP_STACK])
    program = pexpect.fdpexpect.fdspawn(ours, timeout=None, encoding="utf-8", codec_errors="replace")
    try:
        shown, ending = _converse(program, list(typing), output_limit)
    finally:
        program.close()
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
        exit_code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [DUMP_STACK])
    if ending is None:
        raise Failure(sudden_exit(exit_code), symptom="exit")
    loader.findings.sources |= ending.findings.sources
    loader.findings.notes += ending.findings.notes
    tally.add(ending.steps)
    if ending.problem:
        raise ending.problem.restore()
    return shown.replace("\r\n", "\n")


def _converse(program: Any, typing: list[str], output_limit: float) -> tuple[str, _Ending | None]:
    import pexpect

    shown = ""
    while not (shown.endswith(("}\n", "}\r\n")) and FINISHED in shown):
        try:
            shown += program.read_nonblocking(1 << 16, timeout=None)
        except pexpect.EOF:
            return shown, None
        if shown.endswith(WANTS_INPUT) and typing:
            shown = shown.removesuffix(WANTS_INPUT)
            program.sendline(typing.pop(0))
        if len(shown) > 2 * output_limit:
            raise flood(shown[:1000])
    shown, _, ending = shown.rpartition(FINISHED)
    decoded: _Ending = from_line(ending, _Ending)
    return shown, decoded


def _be_program(
    loader: Loader, terminal: int, script: str | None, typing: Sequence[str], output_limit: float
) -> NoReturn:
    try:
        die_with_parent()
        pid = os.getpid()
        if script is None:
            os.dup2(terminal, 1)
        screen = os.fdopen(terminal, "w", io.DEFAULT_BUFFER_SIZE, encoding="utf-8", errors="replace")
        sys.stdin = _Keyboard(os.fdopen(os.dup(terminal), encoding="utf-8"), screen, typing)
        sys.stderr = Sink(output_limit)
        tally.take()
        problem = run_program(loader, script, DEMO, screen, mute_student=True, output_limit=output_limit)
        ending = _Ending(loader.findings, problem.as_data() if problem else None, tally.take()[0])
        if os.getpid() == pid:
            print(FINISHED + to_line(ending).decode(), end="", file=screen, flush=True)
            # macOS drops unread output when the terminal's last user goes, so stay until we are ended.
            signal.pause()
    finally:
        os._exit(0)
