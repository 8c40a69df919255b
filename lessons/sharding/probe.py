"""Run as a process of its own, it writes to standard output where the student's ring puts some keys.

Its one argument is JSON: the student's file, the import path, the nodes and the keys.
"""

import json
import os
import sys
import time
from types import ModuleType


def skip_sleeps() -> None:
    """The file may try things out as it is imported, and under the grader a sleep takes no time."""
    slept = [0.0]

    def sleep(seconds: float) -> None:
        slept[0] += seconds

    time.sleep = sleep
    for name in ("time", "monotonic", "perf_counter"):
        clock = getattr(time, name)
        setattr(time, name, lambda clock=clock: clock() + slept[0])


def stay_offline(event: str, _: object) -> None:
    """Here `redis.Redis()` would not lead to the grader's private server."""
    if event == "socket.connect":
        raise ConnectionRefusedError("this process has no network")


def load(file: str) -> ModuleType:
    module = sys.modules["sharding"] = ModuleType("sharding")
    module.__file__ = file
    with open(file, "rb") as source:
        exec(compile(source.read(), file, "exec"), vars(module))
    return module


def main() -> None:
    file, path, nodes, keys = json.loads(sys.argv[1])
    # The student's folder comes last, so that a `random.py` there replaces nothing.
    sys.path[:] = [*path, os.path.dirname(file)]
    # The answer keeps the real standard output, and the student's prints go nowhere.
    channel = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    skip_sleeps()
    sys.addaudithook(stay_offline)
    imported = False
    try:
        module = load(file)
        imported = True
        ring = module.HashRing(nodes)
        report = {"homes": [f"{ring.node_for(key)}" for key in keys]}
    except BaseException as error:
        report = {"imported": imported, "error": f"{type(error).__name__}: {error}"[:200]}
    json.dump(report, channel)
    channel.flush()
    # A thread that the student left running must not keep the answer waiting.
    os._exit(0)


if __name__ == "__main__":
    main()
