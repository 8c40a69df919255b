"""The bubblewrap sandbox in which a player runs. It holds Python and the grader's code, and nothing of the course."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from grader.errors import GradeError
from grader.files import PACKAGE
from grader.hosts import namespaces
from grader.hosts.find_redis import find_server
from grader.hosts.launch import import_path
from grader.protocol import Sandbox

SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/lib32", "/etc/ld.so.cache", "/etc/alternatives")
NOBODY = 65534
NO_SANDBOX = "Pass --no-sandbox only if you trust every submission with your files and your network."
APPARMOR_SETTING = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
APPARMOR_PROFILE = """AppArmor forbids it, as it does by default on Ubuntu 24.04. To allow bubblewrap, run:
echo 'abi <abi/4.0>, profile bwrap {} flags=(unconfined) {{ userns, }}' | sudo tee /etc/apparmor.d/bwrap
sudo apparmor_parser -r /etc/apparmor.d/bwrap
"""


def make_sandbox(course: Path, secrets: Sequence[Path] = ()) -> Sandbox:
    """`secrets` stay out of sight even when they lie inside a folder that Python needs."""
    program = shutil.which("bwrap")
    if sys.platform != "linux":
        raise GradeError(
            "The sandbox needs Linux. On macOS, run `grade batch` in a Linux virtual machine (Lima, OrbStack or "
            f"UTM) with bubblewrap installed, or use `grade export gradescope`. {NO_SANDBOX}"
        )
    if not program:
        raise GradeError(f"There is no sandbox. Install it with `sudo apt install bubblewrap`. {NO_SANDBOX}")
    command = [program, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    command += ["--as-pid-1", "--proc", "/proc", "--dev", "/dev"]
    for scratch in namespaces.SCRATCH_FOLDERS:
        command += ["--size", str(namespaces.SCRATCH_BYTES), "--tmpfs", scratch]
    command += ["--setenv", "HOME", "/tmp", "--setenv", "TMPDIR", "/tmp", "--chdir", "/tmp"]
    sandbox = Sandbox((*command, *_mounts([course, PACKAGE / "_course", Path.home(), *secrets])))
    words = [*sandbox.around(options=namespaces.RIGHTS), sys.executable, "-S", "-P", namespaces.__file__]
    trial = subprocess.run(words, capture_output=True, text=True)
    if trial.returncode:
        cause = trial.stderr.strip().rpartition("\n")[2]
        cure = APPARMOR_PROFILE.format(program) if _apparmor_restricts() else ""
        raise GradeError(f"The sandbox does not work here: {cause}\n{cure}{NO_SANDBOX}")
    return sandbox


def as_nobody() -> Sandbox:
    """For a container that we are root in, and that holds one student's work."""
    try:
        trial = [sys.executable, "-S", "-c", f"open({__file__!r})"]
        subprocess.run(trial, user=NOBODY, group=NOBODY, extra_groups=[], capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        raise GradeError(f"The user `nobody` cannot run {sys.executable} on the grader's files.") from None
    return Sandbox(user=NOBODY)


def _apparmor_restricts() -> bool:
    return APPARMOR_SETTING.exists() and APPARMOR_SETTING.read_text().strip() == "1"


def _mounts(secrets: list[Path]) -> list[str]:
    needed: list[str | Path] = [*SYSTEM, sys.prefix, sys.base_prefix, PACKAGE]
    needed += [entry for entry in import_path() if Path(entry) != PACKAGE.parent or "-packages" in entry]
    if server := find_server():
        program = Path(server).resolve()
        needed += [server, *program.parents[1].glob("lib")] if not program.is_relative_to("/usr") else []
    visible = {Path(os.path.abspath(path)) for path in needed if os.path.exists(path)}
    secrets = [secret.resolve() for secret in secrets if secret.exists()]
    hidden = {secret for secret in secrets if any(secret.is_relative_to(path) for path in visible)} - visible
    mounts, covers = [], []
    # Outer folders first, so that what is needed inside a hidden folder shows through.
    for path in sorted(visible | hidden, key=lambda path: len(path.parts)):
        outer = [parent for parent in path.parents if parent in visible or parent in hidden]
        if path in hidden:
            mounts += ["--tmpfs", str(path)]
            covers += ["--remount-ro", str(path)]
        elif not outer or outer[0] in hidden:
            mounts += ["--ro-bind", str(path), str(path)]
    return mounts + covers
