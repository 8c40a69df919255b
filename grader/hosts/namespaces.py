"""Gives each player in a sandbox its own processes, files, terminals and network, so that nothing outlives it.

A new bubblewrap for each would do the same, but would also start a new Python, which costs as much as grading a lesson.
"""

import ctypes
import fcntl
import os
import signal
import socket
import struct
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# What bubblewrap must grant. These rights hold only inside the sandbox, and `move_in` gives them up.
RIGHTS = ("--uid", "0", "--gid", "0", "--cap-add", "CAP_SYS_ADMIN", "--cap-add", "CAP_NET_ADMIN")
SCRATCH_FOLDERS, SCRATCH_BYTES, SCRATCH_FILES = ("/tmp", "/dev/shm"), 100_000_000, 20_000
DEVICES = (b"/dev/null", b"/dev/zero", b"/dev/full", b"/dev/random", b"/dev/urandom", b"/dev/tty")
CLONE_NEWNS, CLONE_NEWIPC, CLONE_NEWUSER, CLONE_NEWPID, CLONE_NEWNET = 1 << 17, 1 << 27, 1 << 28, 1 << 29, 1 << 30
MS_RDONLY, MS_NOSUID, MS_NODEV, MS_NOEXEC, MS_REMOUNT, MS_BIND, MS_REC = 1, 2, 4, 8, 32, 1 << 12, 1 << 14
SIOCSIFFLAGS, IFF_UP = 0x8914, 1

_libc = ctypes.CDLL(None, use_errno=True)


@contextmanager
def set_apart() -> Iterator[None]:
    """What this process forks in the block is set apart, and ends with the block. A process can do this once."""
    _call("unshare", CLONE_NEWNS | CLONE_NEWIPC | CLONE_NEWPID | CLONE_NEWNET)
    for folder in SCRATCH_FOLDERS:
        _renew(folder)
    _call("mount", b"devpts", b"/dev/pts", b"devpts", MS_NOSUID | MS_NOEXEC, b"newinstance,ptmxmode=0666")
    # These are the machine's own. They can still be written to, but their modes and times cannot be changed.
    for device in DEVICES:
        _call("mount", None, device, None, MS_REMOUNT | MS_BIND | MS_RDONLY | MS_NOSUID | MS_NOEXEC, None)
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    # Their process 1 cannot be stopped from inside. When it is killed, so are they all.
    if (first := os.fork()) == 0:
        os.closerange(0, os.sysconf("SC_OPEN_MAX"))
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        while True:
            signal.pause()
    try:
        yield
    finally:
        os.kill(first, signal.SIGKILL)
        os.waitpid(first, 0)


def move_in() -> None:
    """For a fork that is set apart, before it runs student code. Afterwards it is `nobody`, and can undo nothing."""
    _call("mount", b"proc", b"/proc", b"proc", MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC, None)
    _call("unshare", CLONE_NEWUSER)


def _renew(folder: str) -> None:
    """Covers the folder with an empty one. Python or the grader may be installed in it, so those show through."""
    os.chdir(folder)
    _call("mount", None, b".", None, MS_REMOUNT | MS_BIND | MS_RDONLY | MS_NOSUID | MS_NODEV, None)
    limits = b"size=%d,nr_inodes=%d" % (SCRATCH_BYTES, SCRATCH_FILES)
    _call("mount", b"tmpfs", folder.encode(), b"tmpfs", MS_NOSUID | MS_NODEV, limits)
    for name in filter(os.path.isdir, os.listdir(b".")):
        os.mkdir(place := os.path.join(folder.encode(), name))
        _call("mount", name, place, None, MS_BIND | MS_REC, None)
    os.chdir(folder)


def _call(function: str, *args: object) -> None:
    if getattr(_libc, function)(*args):
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")


if __name__ == "__main__":
    # A trial, which fails unless all of this works here.
    with set_apart():
        subprocess.run([sys.executable, "-S", "-c", ""], preexec_fn=move_in, check=True)
