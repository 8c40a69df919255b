"""Memory that grows is found wherever it is kept, and memory that levels off passes."""

import pytest

from tests.support import statuses

CHECKS = """
from grader.checks import Subject

def test_level(footprint):
    footprint.stays_level_when_called(Subject("Thing", "ask")(), every=1)
"""
THING = """
import atexit, collections, functools, io, logging, os, sqlite3, sys, tempfile, threading, time
class Thing:
    def __init__(self):
        {}
    def ask(self):
        now = time.monotonic()
        {}
"""
DATABASE = "self.db = sqlite3.connect(':memory:'); self.db.execute('create table t(x)')"
INSERT = "self.db.execute('insert into t values(?)', (now,))"
PATH = "self.path = os.path.join(tempfile.mkdtemp(), 'log')"
GROWS = {
    "a StringIO": ("self.text = io.StringIO()", "print(now, file=self.text)"),
    "a database": (DATABASE, INSERT),
    "an open file": ("self.file = tempfile.TemporaryFile('w+')", "print(now, file=self.file)"),
    "a file that is opened each time": (PATH, "with open(self.path, 'a+') as file: print(now, file=file)"),
    "loggers": ("pass", "logging.getLogger(f'{now}')"),
    "another module": ("sys.seen = []", "sys.seen.append(True)"),
    "exit handlers": ("pass", "atexit.register(id, now)"),
    "timers": ("pass", "now % 9 < 1 and threading.Timer(1e9, int).start()"),
    "a cache with no bound": ("self.cached = functools.cache(str)", "self.cached(now)"),
    "a batch that is too large": (
        "self.all = []",
        "self.all = self.all[:0] if len(self.all) > 3000 else self.all; self.all.append(now)",
    ),
}
LEVELS = {
    "an lru_cache": ("self.cached = functools.lru_cache(2048)(str)", "self.cached(now)"),
    "the latest calls": ("self.latest = collections.deque(maxlen=3000)", "self.latest.append(now)"),
    "a database that is pruned": (DATABASE, f"self.db.execute('delete from t'); {INSERT}"),
    "a log file": (f"{PATH}; logging.basicConfig(filename=self.path)", "logging.warning('%s', now)"),
    "garbage in cycles": ("pass", "cycle = [now]; cycle.append(cycle)"),
}


@pytest.mark.parametrize("place", GROWS)
def test_growth_is_found_in(checked, place):
    (check,) = checked(CHECKS, THING.format(*GROWS[place])).checks
    assert "grows" in check.symptom


@pytest.mark.parametrize("store", LEVELS)
def test_it_passes_with(checked, store):
    assert statuses(checked(CHECKS, THING.format(*LEVELS[store]))) == ["passed"]


ROUNDS_OF_VISITORS = """
def test_level(student, footprint):
    thing = student.Thing()
    footprint.stays_level(thing, lambda _: [thing.ask() for _ in range(10)], rounds=6, newcomers=10)
"""
VISIT = "self.calls += 1; self.all.append(str(self.calls).ljust(200)); "


@pytest.mark.parametrize(
    ("tidying", "status"),
    [
        ("self.calls % 1000 or self.all.clear()", "passed"),
        ("len(self.all) > 2000 and self.all.clear()", "passed"),
        ("del self.all[:-300]", "passed"),
        ("len(self.all) > 5000 and self.all.clear()", "failed"),
        ("self.all = self.all if self.calls % 1000 else self.all[: self.calls // 2]", "failed"),
    ],
)
def test_newcomers_may_be_forgotten_in_batches(checked, tidying, status):
    thing = THING.format("self.all, self.calls = [], 0", VISIT + tidying)
    assert statuses(checked(ROUNDS_OF_VISITORS, thing)) == [status]
