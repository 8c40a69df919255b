"""Each kind of race is found and explained, and each right style passes."""

import io
import textwrap

import pytest
from rich.console import Console

from grader.report.console import THEME
from grader.report.evidence import as_text, draw_evidence
from tests.support import told, write

CHECKS = """
from grader.checks import Subject, call
def test_race(race):
    race(Subject("Once", "take")(), [call(), call()], after=[call()])
"""
DECIDE = "if self.used:\n    return False\nself.used = True\nreturn True"


def once(body, init="pass", top=""):
    head = f"import collections, dataclasses, functools, itertools, queue, threading, time\n{top}\nclass Once:\n"
    return f"{head}    def __init__(self):\n        self.used = False; {init}\n    def take(self):\n{indent(body, 2)}\n"


def indent(text, levels=1):
    return textwrap.indent(text, "    " * levels)


def guarded(guard):
    return f"with {guard}:\n{indent(DECIDE)}"


def between(enter, leave):
    return f"{enter}\ntry:\n{indent(DECIDE)}\nfinally:\n    {leave}"


LOCK = "self.lock = threading.Lock()"
RACY = {
    "check then act": (once(DECIDE), "No lock keeps one thread out"),
    "one line": (once("self.n += 1\nreturn self.n == 1", "self.n = 0"), "`n`"),
    "item in one line": (
        once("self.n['k'] += 1\nreturn self.n['k'] == 1", "self.n = collections.Counter()"),
        "No lock",
    ),
    "lock per call": (once(guarded("threading.Lock()")), "different lock"),
    "lazy lock": (once(f"if not self.lock:\n    {LOCK}\n{guarded('self.lock')}", "self.lock = None"), "different lock"),
    "cached lock": (
        once(guarded("self.lock")) + "    @functools.cached_property\n    def lock(self): return threading.Lock()",
        "different lock",
    ),
    "default factory": (
        once(guarded("self.locks[0]"), "self.locks = collections.defaultdict(lambda: threading.Lock())"),
        "different lock",
    ),
    "global": (once("global used\n" + DECIDE.replace("self.", ""), top="used = False"), "`used`"),
    "class": (once("if self.gone:\n    return False\nOnce.gone = True\nreturn True") + "    gone = False", "`gone`"),
    "closure": (
        once(
            "return self.f()",
            "self.f = make()",
            f"def make():\n    used = False\n    def f():\n        nonlocal used\n{indent(DECIDE.replace('self.', ''), 2)}\n    return f",
        ),
        "`used`",
    ),
    "alias": (
        once("log = self.log\nif log:\n    return False\nlog.append(1)\nreturn True", "self.log = []"),
        "No lock",
    ),
    "bound method": (
        once(
            "if self.size():\n    return False\nself.add(1)\nreturn True",
            "s = set(); self.add, self.size = s.add, s.__len__",
        ),
        "No lock",
    ),
    "setattr": (once("if getattr(self, 'used'):\n    return False\nsetattr(self, 'used', 1)\nreturn True"), "No lock"),
    "vars": (once("if self.used:\n    return False\nvars(self)['used'] = 1\nreturn True"), "No lock"),
    "function attribute": (once(DECIDE.replace("self.", "f."), top="def f(): pass\nf.used = False"), "`used`"),
    "subclass of Thread": (once(DECIDE).replace("class Once", "class Once(threading.Thread)"), "`used`"),
    "event as a flag": (
        once("if self.e.is_set():\n    return False\nself.e.set()\nreturn True", "self.e = threading.Event()"),
        "2 calls were allowed, but there was room for only 1.",
    ),
    "two stretches": (
        once("with self.lock:\n    old = self.used\nwith self.lock:\n    self.used = True\nreturn not old", LOCK),
        "one locked stretch",
    ),
    "never released": (
        once("self.lock.acquire()\n" + DECIDE, LOCK),
        "lock that thread A took at line 7 and never released",
    ),
    "taken twice": (once(f"with self.lock:\n{indent(guarded('self.lock'))}", LOCK), "lock that it took at line 7"),
    "made with exec": (f"exec({once(DECIDE)!r})", "No lock keeps one thread out"),
    "made with compile": (f"exec(compile({once(DECIDE)!r}, 'made', 'exec'), globals())", "No lock"),
    "made with eval": (
        once("return eval('lambda: not self.log and not self.log.append(1)', locals())()", "self.log = []"),
        "No lock",
    ),
    "between two logs": (once(f"logging.error('in')\n{DECIDE}", top="import logging"), "No lock"),
    "pool of two": (
        once(DECIDE, "self.pool = futures.ThreadPoolExecutor(2)", "from concurrent import futures").replace(
            "take", "decide"
        )
        + "    def take(self): return self.pool.submit(self.decide).result()",
        "No lock",
    ),
    "the access that raced": (once("self.calls += 1\n" + DECIDE, "self.calls = 0"), "read `used` at line 8"),
    "in a context manager": (
        once("with self.asking() as old:\n    return not old", top="import contextlib")
        + "    @contextlib.contextmanager\n    def asking(self):\n        yield self.used\n        self.used = True",
        "`used`",
    ),
    "shared through a thread local": (
        once(
            "self.mine.log = self.log\nif self.mine.log:\n    return False\nself.mine.log.append(1)\nreturn True",
            "self.mine, self.log = threading.local(), []",
        ),
        "No lock",
    ),
    "spins for ever": (once("while not self.lock.acquire(False): pass\n" + DECIDE, LOCK), "Livelock"),
    "flag never cleared": (once("while self.used: pass\n" + DECIDE), "Livelock"),
}
RIGHT = {
    **{
        kind: once(guarded("self.lock"), f"self.lock = threading.{kind}()")
        for kind in ("Lock", "RLock", "Condition", "Semaphore", "BoundedSemaphore")
    },
    "from import": once(guarded("lock"), top="from threading import Lock\nlock = Lock()"),
    "low level": once(guarded("lock"), top="import _thread\nlock = _thread.allocate_lock()"),
    "low level, reentrant": once(guarded("lock"), top="from _thread import RLock\nlock = RLock()"),
    **{
        f"multiprocessing's {kind}": once(
            guarded("self.lock"), f"self.lock = mp.{kind}()", "import multiprocessing as mp"
        )
        for kind in ("BoundedSemaphore", "Condition", "Manager().Lock", "get_context('spawn').Semaphore")
    },
    "multiprocessing's own class": once(
        guarded("self.lock"),
        "self.lock = Lock(ctx=multiprocessing.get_context())",
        "import multiprocessing\nfrom multiprocessing.synchronize import Lock",
    ),
    "lock on a file": once(
        "with open(self.file.name) as file:\n" + indent("fcntl.flock(file, fcntl.LOCK_EX)\n" + DECIDE),
        "self.file = tempfile.NamedTemporaryFile()",
        "import fcntl, tempfile",
    ),
    "multiprocessing's pool": once(
        "return self.pool.apply(lambda: next(self.n) == 0)",
        "self.pool, self.n = ThreadPool(1), itertools.count()",
        "from multiprocessing.pool import ThreadPool",
    ),
    "event loop in a thread": once(
        "return asyncio.run_coroutine_threadsafe(self.decide(), loop).result()",
        top="import asyncio\nloop = asyncio.new_event_loop()\nthreading.Thread(target=loop.run_forever).start()",
    )
    + f"    async def decide(self):\n{indent(DECIDE, 2)}",
    "asyncio.run in each thread": once("return asyncio.run(self.decide())", LOCK, "import asyncio")
    + f"    async def decide(self):\n{indent(guarded('self.lock'), 2)}",
    "locked, and made with exec": f"exec({once(guarded('self.lock'), LOCK)!r})",
    "multiprocessing": once(guarded("self.lock"), "self.lock = multiprocessing.Lock()", "import multiprocessing"),
    "shared value": once(guarded("self.v.get_lock()"), "self.v = multiprocessing.Value('i')", "import multiprocessing"),
    "process lock": once(
        between("self.lock.acquire(block=True)", "self.lock.release()"),
        "self.lock = mp.Lock()",
        "import multiprocessing as mp",
    ),
    "spin": once(between("while not self.lock.acquire(False): pass", "self.lock.release()"), LOCK),
    "spin and nap": once(between("while not self.lock.acquire(False): time.sleep(0.01)", "self.lock.release()"), LOCK),
    "timeout": once(between("while not self.lock.acquire(timeout=0.1): pass", "self.lock.release()"), LOCK),
    "queue": once(between("self.q.get()", "self.q.put(1)"), "self.q = queue.Queue(); self.q.put(1)"),
    "atomic counter": once("return next(self.n) == 0", "self.n = itertools.count()"),
    "atomic factory": once(guarded("self.locks[0]"), "self.locks = collections.defaultdict(threading.Lock)"),
    "setdefault": once(guarded("self.__dict__.setdefault('lock', threading.Lock())")),
    "double checked": once(f"if self.used:\n    return False\n{guarded('self.lock')}", LOCK),
    "actor": once(
        "reply = queue.Queue()\nself.q.put(reply)\nreturn reply.get()",
        "self.q = queue.Queue(); threading.Thread(target=self.serve, daemon=True).start()",
    )
    + "    def serve(self):\n        for n in itertools.count():\n            self.q.get().put(n == 0)",
    "executor": once(
        "return self.pool.submit(lambda: next(self.n) == 0).result()",
        "self.pool, self.n = futures.ThreadPoolExecutor(1), itertools.count()",
        "from concurrent import futures",
    ),
    "modern syntax": once(
        "with self.lock:\n    match self.__box:\n        case [first, *rest] if (n := len(rest)) == 0:\n"
        "            a, *b = self.__box[:]\n            del self.__box[0]\n            return f'{a=}{super().__repr__()}' > ''\n"
        "    return False",
        LOCK + "; self.__box = [1]",
    ),
}


@pytest.mark.parametrize(("source", "said"), RACY.values(), ids=RACY)
def test_race_is_found(checked, source, said):
    assert said in told(checked(CHECKS, source))


@pytest.mark.parametrize("source", RIGHT.values(), ids=RIGHT)
def test_right_style_passes_and_says_how_far_the_search_went(checked, source):
    (check,) = checked(CHECKS, source).checks
    assert check.status == "passed", as_text(check.evidence)
    assert "schedules tried, which cover these calls with up to 2 interruptions" in as_text(check.evidence)


def test_a_context_manager_adds_no_schedules(checked):
    helper = "    @contextlib.contextmanager\n    def held(self):\n        with self.lock:\n            yield"
    plain, wrapped = (
        as_text(checked(CHECKS, once(guarded(guard), LOCK, "import contextlib") + helper).checks[0].evidence)
        for guard in ("self.lock", "self.held()")
    )
    assert "schedules tried" in plain
    assert wrapped == plain


def test_a_thread_local_adds_no_schedules(checked):
    count = "self.mine.calls = getattr(self.mine, 'calls', 0) + 1\n"
    plain, counting = (
        checked(CHECKS, once(first + guarded("self.lock"), LOCK + "; self.mine = threading.local()")).checks[0]
        for first in ("", count)
    )
    assert counting.status == "passed"
    assert counting.evidence == plain.evidence


def test_the_simplest_schedule_is_drawn_in_columns(checked):
    table = checked(CHECKS, once(DECIDE)).first_problem.evidence[0]
    assert table.columns == ("thread A", "thread B")
    assert table.rows == (
        (" 7  if self.used:", ""),
        ("", " 7  if self.used:"),
        ("", " 9  self.used = True"),
        ("", "    → True"),
        (" 9  self.used = True", ""),
        ("    → True", ""),
    )


def test_a_race_in_an_imported_file_is_found(checked, tmp_path):
    write(tmp_path / "work" / "earlier.py", once(DECIDE))
    assert "line 7 of earlier.py" in told(checked(CHECKS, "from earlier import Once"))


IMPORTS = {
    "another folder": "import sys\nsys.path.insert(0, {folder!r})\nfrom elsewhere import Once",
    "by its path": "import runpy\nOnce = runpy.run_path({folder!r} + '/elsewhere.py')['Once']",
    "by a spec": "from importlib import util\nspec = util.spec_from_file_location('x', {folder!r} + '/elsewhere.py')\n"
    "spec.loader.exec_module(x := util.module_from_spec(spec))\nOnce = x.Once",
}


@pytest.mark.parametrize("importing", IMPORTS.values(), ids=IMPORTS)
def test_code_from_elsewhere_is_searched(checked, tmp_path, importing):
    source = importing.format(folder=str(tmp_path / "other"))
    write(tmp_path / "other" / "elsewhere.py", once(DECIDE))
    assert "read `used` at line 7 of " in told(checked(CHECKS, source))
    write(tmp_path / "other" / "elsewhere.py", once(guarded("self.lock"), LOCK))
    assert checked(CHECKS, source).checks[0].status == "passed"


def test_a_race_in_an_installed_library_is_found(checked):
    """A table of rich's makes no promise to threads."""
    source = once("self.table.add_row('x')\nreturn len(self.table.columns[0]._cells) == 1", "self.table = Table()")
    assert "of rich/table.py" in told(checked(CHECKS, "from rich.table import Table\n" + source))


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (once("return True", "multiprocessing.Process(target=int).start()", "import multiprocessing"), "processes"),
        (f"import builtins\nbuiltins.exec({once(DECIDE)!r}, globals())", "unseen"),
    ],
)
def test_what_cannot_be_searched_is_undecided(checked, source, reason):
    (check,) = checked(CHECKS, source).checks
    assert (check.status, check.reason) == ("undecided", reason)


def test_many_threads_fit_80_columns(checked):
    body = "thread = threading.Thread(target=lambda: {}); thread.start(); thread.join()"
    source = once("out = []\n" + body.format("self.relay(out)") + "\nreturn out[0]")
    source += f"    def relay(self, out): {body.format('out.append(self.decide())')}\n"
    source += f"    def decide(self):\n{indent(DECIDE, 2)}"
    console = Console(width=76, record=True, file=io.StringIO(), theme=THEME)
    console.print(draw_evidence(checked(CHECKS, source).first_problem.evidence))
    headings = console.export_text().splitlines()[1]
    assert headings.split("  ")[0] == "thread A"
    assert headings.rstrip().endswith(("your threads", "your thread 3", "your thread 4"))


def test_a_search_that_cannot_finish_is_undecided(checked):
    source = once(f"for _ in range(100_000): self.used\n{guarded('self.lock')}", LOCK)
    assert checked(CHECKS, source).checks[0].status == "undecided"


def test_a_thread_that_waits_in_the_operating_system_is_undecided(checked):
    init = "self.out, self.into = os.pipe(); os.write(self.into, b'x')"
    source = once(between("os.read(self.out, 1)", "os.write(self.into, b'x')"), init, "import os")
    (check,) = checked(CHECKS, source, limits="{wall_seconds: 1}").checks
    assert (check.status, check.reason) == ("undecided", "blocks")


def test_what_is_printed_on_the_students_behalf_is_left_out_of_a_demo(checked):
    checks = "def test_demo(terminal):\n    assert terminal.run().split() == ['before', 'after']"
    demo = "import time\nfrom thing import Once\nprint('before')\nOnce()\ntime.sleep(5)\nprint('after')"
    init = "weakref.finalize(self, print, 'bye'); threading.Timer(1, print, ['late']).start()"
    result = checked(checks, once("pass", init, "import weakref"), files={"lessons/thing/demo.py": demo})
    assert result.checks[0].status == "passed", told(result)


def test_a_race_shows_the_students_lines_in_a_sandbox_after_another_has_passed(checked, sandbox):
    checks = "from grader.checks import Subject, call\n"
    checks += "def test_alone(race): race(Subject('Once', 'take')(), [call()])\n" + CHECKS
    assert "7 if self.used:" in told(checked(checks, once(DECIDE), sandbox))
