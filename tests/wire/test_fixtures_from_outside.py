"""An instructor's own checks give one verdict, at home and in the sandbox, on right code and on wrong."""

import pytest

from tests.support import needs_redis, statuses, told

HEADER = """
import asyncio, collections, dataclasses, datetime, fractions, inspect, io, queue, threading, time
from asyncio import gather
from concurrent.futures import ThreadPoolExecutor
from time import sleep
from typing import NamedTuple
from unittest.mock import Mock
import pytest
from grader.checks import *
from grader.demo import now, on_server, redis_down
"""
# The checks, right code, and the edit that makes it wrong.
CASES = {
    "values": (
        """
class Point(NamedTuple):
    x: int
    def doubled(self): return 2 * self.x
Pair = collections.namedtuple("Pair", "first second")
def test_it(student, tmp_path):
    assert student.name_of(tmp_path / "é") == "é" and student.oddly_named()
    for value in (None, 10**5000, float("inf"), b"\\xff", "\\ud800", {1: (2, [3])}, {1}, fractions.Fraction(1, 3), range(3),
                  collections.deque([1], 2), datetime.timedelta(1), datetime.datetime(2030, 1, 2), ..., Point(1)):
        assert student.same(value) == value
        assert type(student.same(value)) is type(value) or isinstance(value, datetime.datetime)
    for row in ([2**63 - 1, 2**63, -(2**63), -(2**63) - 1], ["é", "a", "\\udc80"], [Pair(n, "é") for n in (1, 1, 2)],
                [Pair(0, n) for n in (1, 1.0, True)]):
        assert repr(student.same(row)) == repr(row)
    marker = object()
    assert student.same(marker) is marker
    assert student.same(Point(2)).doubled() == student.use(Point(2)) == 4
""",
        "def same(x): return x\ndef use(p): return p.doubled()\ndef name_of(path): return path.name\n"
        "class Name(str): pass\ndef oddly_named(): return type(Name('Odd'), (), {})()",
        ("p.doubled()", "p.x"),
    ),
    "objects": (
        """
def test_it(student):
    bag = student.Bag()
    bag.limit = 2
    with bag as same:
        same["a"] = 1
    assert same is bag and isinstance(bag, student.Bag) and isinstance(bag, dict) and inspect.isclass(student.Bag)
    assert bag == {"a": 1} and "a" in bag and len(bag) == 1 and not callable(bag) and not hasattr(bag, "nothing")
    assert list(bag.upto()) == [0, 1]
    assert bag.size().count == 1 and bag.size().is_small and isinstance(bag.size(), student.Size)
    assert bag.mood() is student.Mood.CALM
""",
        """
import enum, typing
Mood = enum.Enum("Mood", "CALM CROSS")
class Size(typing.NamedTuple):
    count: int
    @property
    def is_small(self): return self.count < 5
class Bag(dict):
    def __enter__(self): return self
    def __exit__(self, *_): pass
    def upto(self): yield from range(self.limit)
    def size(self): return Size(len(self))
    def mood(self): return Mood.CALM
""",
        ("Mood.CALM", "Mood.CROSS"),
    ),
    "changed in place": (
        "def test_it(student):\n    items = [2, 1]\n    student.order(items)\n    assert items == [1, 2]",
        "def order(items): items.sort()",
        ("items.sort()", "sorted(items)"),
    ),
    "functions": (
        """
class Flaky(ConnectionError): pass
class Service:
    def __init__(self): self.times = []
    def fetch(self, *, page):
        self.times.append(now())
        sleep(1)
        if len(self.times) < 3:
            raise Flaky("later")
        return page
def test_it(student, clock):
    service, log, told = Service(), io.StringIO(), Mock()
    assert student.retrying(lambda: service.fetch(page=7), log, told)() == 7
    assert (service.times, clock.now, log.getvalue(), told.call_count) == ([0, 3, 6], 7, "laterlater", 2)
    with pytest.raises(student.GaveUp, match="3 tries") as caught:
        student.retrying(Mock(side_effect=Flaky), log, told)()
    assert caught.value.tries == 3 and isinstance(caught.value, RuntimeError)
    error = KeyError("mine")
    with pytest.raises(KeyError) as caught:
        student.retrying(Mock(side_effect=error), log, told)()
    assert caught.value is error
""",
        """
import functools, time
class GaveUp(RuntimeError):
    def __init__(self, tries):
        super().__init__(f"{tries} tries")
        self.tries = tries
def retrying(work, log, tell):
    @functools.wraps(work)
    def run():
        for _ in range(3):
            try:
                return work()
            except ConnectionError as error:
                log.write(str(error))
                tell()
                time.sleep(2)
        raise GaveUp(3)
    return run
""",
        ("except ConnectionError", "except Exception"),
    ),
    "threads": (
        """
def test_it(student, clock):
    gate, ends = student.Gate(), []
    def work():
        gate.run(lambda: time.sleep(5))
        ends.append(clock.now)
    threads = [threading.Thread(target=work) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert ends == [5, 5, 10]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(gate.run, [int, str])) == [0, ""]
""",
        """
import threading
class Gate:
    def __init__(self): self.slots = threading.Semaphore(2)
    def run(self, work):
        with self.slots:
            return work()
""",
        ("Semaphore(2)", "Semaphore(3)"),
    ),
    "asyncio": (
        """
def test_it(student, run_async, clock):
    async def job():
        await asyncio.sleep(2)
        return clock.now
    async def main():
        gate = student.Gate()
        assert await gather(*(gate.run(job) for _ in range(3))) == [2, 2, 4]
        task = asyncio.create_task(gate.run(job))
        await asyncio.sleep(1)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        with pytest.raises(TimeoutError):
            async with asyncio.timeout(1):
                await gate.run(job)
        return await asyncio.wait_for(gate.run(job), 10)
    assert run_async(main()) == 8
""",
        """
import asyncio, inspect
class Gate:
    def __init__(self): self.slots = asyncio.Semaphore(2)
    async def run(self, job):
        assert inspect.iscoroutinefunction(job)
        async with self.slots:
            return await asyncio.create_task(job())
""",
        ("Semaphore(2)", "Semaphore(1)"),
    ),
    "events, and the wall clock": (
        """
def test_it(replay, clock):
    steps = [0, step_wall_clock(100, at=1), event("a nudge", lambda: clock.step_wall(5), at=1), call(at=2, scale=10)]
    replay.example(Subject("Watch", "read")(offset=1), steps, [1.0, 30.0])
""",
        """
import time
class Watch:
    def __init__(self, offset): self.start = time.monotonic() - offset
    def read(self, scale=1): return scale * (time.monotonic() - self.start)
""",
        ("monotonic", "time"),
    ),
    "an expected exception": (
        """
class Full(Exception): pass
class Model:
    def __init__(self, room): self.room = room
    def __enter__(self):
        if not self.room:
            raise Full
        self.room -= 1
def test_it(replay, race):
    replay.example(Subject("Gate", "__enter__")(1), [0, 0, 0], [None, raises("Full"), raises(Full)])
    race(Subject("Gate", "__enter__", Model, may_raise="Full")(1), [call(), call()], after=[0])
""",
        """
import contextlib, threading
class Full(Exception): pass
class Gate:
    def __init__(self, room): self.room, self.lock = room, threading.Lock()
    def __enter__(self):
        with self.lock:
            if not self.room:
                raise Full
            self.room -= 1
""",
        ("threading.Lock()", "contextlib.nullcontext()"),
    ),
    "a rule for a race": (
        'def test_it(race):\n    race(Subject("Sum", "add")(), [call(), call()], holds=lambda it, _: it.total == 2)',
        "import threading\nclass Sum:\n    total, lock = 0, threading.Lock()\n    def add(self):\n        with self.lock: self.total += 1",
        ("with self.lock: ", ""),
    ),
    "memory": (
        """
def test_it(restart_student, footprint):
    log = restart_student().Log()
    footprint.stays_level(log, lambda number: log.add(f"{number:02}" * 5000))
    assert "11" * 5000 in footprint.kept_text(log)
""",
        "class Log:\n    kept = []\n    def add(self, text): self.kept = [*self.kept[-1:], text]",
        ("[-1:]", ""),
    ),
    "typing": (
        'def test_it(terminal):\n    assert terminal.run(["Ada"]) == "Name? Ada\\nHi Ada\\n"',
        "print('Hi', input('Name? '))",
        ("Hi", "Ho"),
    ),
    "files": (
        "def test_it(student):\n    assert student.limit() == 3",
        "import getpass, json\ndef limit():\n    open('log', 'w').write(getpass.getuser())\n    return json.load(open('config.json'))",
        ("return ", "return 1 + "),
    ),
    "redis": (
        """
import redis
from grader.demo import RealServer, Store, make_pool
def test_it(student, servers, clock):
    counter, sent = Subject("Counter", "add"), []
    servers.store.after_command = lambda command, reply: sent.append(command[0])
    servers.replay.example([counter()] * 2, [call(), call(on=1), servers.flush_scripts(), 11], [1, 2, 1])
    assert b"INCRBY" in sent and [key.expires_in for key in servers.store.contents()] == [10]
    servers.race(counter(), [call(), call()], holds=lambda _, answers: sorted(answers) == [[1], [2]])
    with on_server(1), redis_down(), pytest.raises(redis.ConnectionError):
        student.Counter(servers.client(1)).add()
    other = Store(RealServer())
    assert student.Counter(redis.Redis(connection_pool=make_pool(other, "a"))).add() == 1
    assert other.admin("GET", "n") == b"1"
""",
        """
class Counter:
    def __init__(self, client): self.client = client
    def add(self): return self.client.pipeline().incr("n").expire("n", 10).execute()[0]
""",
        ('"n", 10', '"n", 20'),
    ),
}


@pytest.mark.parametrize("name", [pytest.param(name, marks=[needs_redis] * (name == "redis")) for name in CASES])
def test_one_verdict(checked, sandbox, tmp_path, name):
    checks, right, edit = CASES[name]
    (tmp_path / "work").mkdir()
    (tmp_path / "work/config.json").write_text("3")
    for confined in (None, sandbox):
        result = checked(HEADER + checks, right, confined)
        assert result.passed, told(result)
    home, outside = (checked(HEADER + checks, right.replace(*edit), confined) for confined in (None, sandbox))
    assert statuses(home) == statuses(outside) == ["failed"]
    # Sizes include the name of the file's folder.
    assert told(home) == told(outside) or name == "memory"


def test_a_driver_runs_beside_the_students_code(checked, sandbox):
    driver = """
        import dataclasses, os
        @dataclasses.dataclass
        class Seen:
            name: str
            uid: int
        def subclassed(kind):
            class Louder(kind): pass
            return Seen(Louder().name(), os.getuid())
    """
    checks = """
        from lessons.thing.driver import Seen
        def test_it(student, driver):
            assert driver.subclassed(student.Thing) == Seen("Louder", 65534)
    """
    source = "class Thing:\n    def name(self): return type(self).__name__"
    assert checked(checks, source, sandbox, files={"lessons/thing/driver.py": driver}).passed


def test_verify_names_a_check_that_cannot_be_judged_from_outside(checked, grade):
    checks = (
        "def test_fine(student): assert student.Thing()\ndef test_sub(student):\n    class Mine(student.Thing): pass"
    )
    checked(checks, "", files={"solutions/thing/solution.py": "class Thing: pass"})
    said = grade("verify", "--course", "course").stdout
    assert "test_sub cannot be judged from outside" in said
    assert "driver.py" in said
    assert "test_fine cannot" not in said


def test_verify_names_a_check_that_would_pass_a_wrong_answer_from_outside(checked, grade):
    checks = "def test_log(student):\n    log = []\n    student.Thing(log).ask()\n    assert not log"
    right = "class Thing:\n    def __init__(self, log): self.log = log\n    def ask(self): pass\n"
    wrong = '"""It logs."""\n' + right.replace("pass", "self.log.append(1)")
    checked(checks, "", files={"solutions/thing/solution.py": right, "solutions/thing/mistakes/logs.py": wrong})
    assert "test_log cannot be judged from outside" in grade("verify", "--course", "course").stdout


def test_a_group_of_exceptions_crosses_with_its_members(checked, sandbox):
    checks = """
        import pytest
        def test_it(student):
            with pytest.raises(ExceptionGroup) as raised:
                student.fail()
            assert [type(it) for it in raised.value.exceptions] == [KeyError, OSError]
            assert student.caught(raised.value.subgroup(KeyError)) == 1
    """
    source = """
        class Several(ExceptionGroup): pass
        def fail(): raise Several("two", [KeyError(1), OSError()])
        def caught(group): return len(group.exceptions)
    """
    assert checked(checks, source, sandbox).passed
