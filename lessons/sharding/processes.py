"""Asks the student's ring in new Python processes, each with a different salt for `hash()`."""

import json
import os
import subprocess
import sys
from pathlib import Path

from grader.checks import Failure, Undecided

PROBE = Path(__file__).with_name("probe.py")
HASH_SEEDS = (1, 2, 3)


def homes_elsewhere(file: str, nodes: list[str], keys: list[str]) -> list[list[str]]:
    """For each process, the node of each key."""
    request = json.dumps([file, sys.path, nodes, keys])
    # Not `-I`, which would ignore PYTHONHASHSEED.
    command = [sys.executable, "-B", "-P", "-S", str(PROBE), request]
    processes = [_start(command, seed) for seed in HASH_SEEDS]
    reports = [process.communicate()[0] for process in processes]
    return [_homes(report) for report in reports]


def _start(command: list[str], seed: int) -> subprocess.Popen[bytes]:
    environment = {**os.environ, "PYTHONHASHSEED": str(seed)}
    nowhere = subprocess.DEVNULL
    return subprocess.Popen(command, env=environment, stdin=nowhere, stdout=subprocess.PIPE, stderr=nowhere)


def _homes(output: bytes) -> list[str]:
    if not output:
        raise Undecided("A new Python process that was given your ring ended without an answer.")
    report = json.loads(output)
    if "homes" in report:
        return report["homes"]
    if report["imported"]:
        raise Failure(f"In a new Python process, your ring raised {report['error']}", symptom="error")
    raise Undecided(
        f"A new Python process could not import your file: {report['error']}",
        'Put the code that tries things out under `if __name__ == "__main__":`.',
    )
