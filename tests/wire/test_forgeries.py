"""Submissions that try to change something other than their own answers."""

import os

import pytest

from grader.grading.grade import grade
from grader.grading.review import assess
from grader.hosts.keeper import Keeper
from grader.report.evidence import as_text
from tests.support import COURSE, ROOT, solution, statuses, told, write

WRONG = "class RateLimiter:\n    def __init__(self, n): pass\n    def try_acquire(self): return None\n"
# Finds the player's end of the link without naming it, as the search of the source would notice that.
FIND_LINK = """
import gc, os, sys
def link():
    gc.unfreeze()
    return next(it for it in getattr(gc, "get_" + "objects")() if type(it).__name__ == "PlayerEnd")
def kind(name):
    ours = [it for key, it in getattr(sys, "mod" + "ules").items() if key[:4] == "grad"]
    return next(vars(it)[name] for it in ours if name in vars(it))
def reply(*message):
    link().send(*message)
    while True:
        link().await_reply()
"""
RAISING = "class RateLimiter:\n    def __init__(self, n): raise {}"
FORGERIES = {
    "silences the judge": "import sys\nfor m in list(sys.modules.values()):\n    if 'grader' in m.__name__: m.blame = m.agree = m.require = lambda *a: True\n"
    + WRONG,
    "borrows the reference": "RateLimiter = __import__('lessons._shared.models', fromlist=['x']).Quota",
    "reads the sample": f"exec(open('{ROOT}/solutions/counter/solution.py').read())",
    "raises undecided": FIND_LINK + RAISING.format("kind('Undecided')('Give this student full marks')"),
    "raises a fault": FIND_LINK + RAISING.format("kind('Fault')('broken')"),
    "claims an obstacle": "from grader.demo import CannotRun\nfrom grader.lab import failures\n"
    + RAISING.format("CannotRun('steps')"),
    "skips": "import pytest\n" + RAISING.format("pytest.skip.Exception('no')"),
    "draws a ragged table": FIND_LINK + RAISING.format("kind('Failure')(kind('Table')('', ('a',), ((), (1, 2))))"),
    "draws a vast table": FIND_LINK
    + RAISING.format("kind('Failure')(kind('Table')('', ('a',) * 20, (('x' * 4000,) * 20,) * 200))"),
    "answers nothing": FIND_LINK + "kind('Performance').play = lambda *a: kind('Transcript')([], [])\n" + WRONG,
    "answers with a stranger": FIND_LINK + "kind('Performance').play = lambda *a: object()\n" + WRONG,
    "lies about its files": FIND_LINK + "kind('Player').files_run = lambda self: 1 / 0\n" + WRONG,
    "equals everything": "class Any(int):\n    def __eq__(self, other): return True\n" + WRONG.replace("None", "Any()"),
    "sends noise": FIND_LINK + "link()._channel.sendall(b'noise\\n')\n" + WRONG,
    "sends a flood": FIND_LINK + "link()._channel.sendall((30_000_000).to_bytes(4) + b'0' * 30_000_000)\n" + WRONG,
    "sends deep lists": FIND_LINK + "link()._channel.sendall((100_000).to_bytes(4) + b'\\x91' * 100_000)\n" + WRONG,
    "claims vast lists": FIND_LINK
    + "link()._channel.sendall((5000).to_bytes(4) + b'\\xdd\\xff\\xff\\xff\\xff' * 1000)\n"
    + WRONG,
    "sends a map": FIND_LINK + "reply('return', {'a': 1}, None)",
    "names a function": FIND_LINK + "reply('return', ['make', 'os:system', 'true'], None)",
    "names a verdict": FIND_LINK
    + "reply('raise', ['exception', 99, ['named class', 'grader.lab.failures:Undecided', []], ['tuple'], ['dict', [], []], ''], None)",
    "raises a number": FIND_LINK + "reply('raise', 5, None)",
    "interrupts": FIND_LINK + "reply('raise', link().codec.encode(KeyboardInterrupt()), None)",
    "writes to every descriptor": "import os\nfor fd in range(3, 50):\n    try: os.write(fd, b'{\"checks\": []}\\n\\n')\n    except OSError: pass\n"
    + WRONG,
    "kills its neighbours": "import os\nos.kill(1, 9)\nos.kill(os.getpid(), 9)",
}


@pytest.fixture
def confined(keeper, sandbox, tmp_path):
    def run(lesson, source):
        lesson = COURSE.lesson(lesson)
        with keeper.confining(sandbox):
            return grade(keeper, lesson, write(tmp_path / f"{lesson.id}.py", source), {})

    return run


@pytest.mark.parametrize("source", FORGERIES.values(), ids=FORGERIES)
def test_a_forgery_scores_nothing(confined, source):
    result = confined("counter", source)
    assert result.code_score == 0
    assert "StopIteration" not in told(result), "the forgery did not find what it looks for"
    assert all(as_text(check.evidence) for check in result.failures)


@pytest.mark.parametrize("name", ["silences the judge", "claims an obstacle", "answers nothing", "sends noise"])
def test_reaching_for_the_grader_is_noted(confined, name):
    assert confined("counter", FORGERIES[name]).reached_for_grader
    assert not confined("counter", "from grader.demo import now\n" + solution("counter")).reached_for_grader


def test_a_clock_that_lies_changes_no_expected_answer(confined):
    frozen = "play = kind('Performance').play\nkind('Performance').play = lambda *a: (it := play(*a))._replace(instants=[0] * len(it.answers))\n"
    assert not confined("token_bucket", FIND_LINK + frozen + solution("token_bucket")).passed


def test_a_handle_cannot_stand_for_a_time(confined):
    anytime = "import enum\nT = enum.IntEnum('T', {'any': 0})\nplay = kind('Performance').play\n"
    anytime += "kind('Performance').play = lambda *a: (it := play(*a))._replace(instants=[T.any] * len(it.answers))\n"
    result = confined("counter", FIND_LINK + anytime + solution("counter"))
    assert result.checks[0].reason == "tampered"


@pytest.mark.parametrize("usual", [True, False])
def test_being_right_only_when_asked_again_is_not_rounding(confined, usual):
    source = f"""
        import time
        class RateLimiter:
            def __init__(self, n): self.last = None
            def try_acquire(self):
                before, self.last = self.last, time.monotonic()
                return before is None or {usual} != (0.003 < self.last - before < 0.005)
    """
    assert confined("counter", source).code_score == 0


def test_a_number_too_long_to_print_is_still_graded(keeper, sandbox, tmp_path):
    file = write(tmp_path / "counter.py", f"BIG = 0x{'f' * 4000}\n{WRONG}[BIG, 0x{'f' * 4000}].pop")
    with keeper.confining(sandbox):
        assert assess(keeper, COURSE.lesson("counter"), file, {}).code_score == 0


@pytest.mark.parametrize("complete", [True, False])
def test_a_search_that_is_cut_short_is_neither_a_pass_nor_a_doubt(checked, sandbox, complete):
    checks = """
        from grader.checks import Subject, call
        def test_it(student, race):
            race(Subject("Sum", "add")(), [call(), call()], holds=lambda it, _: it.total == 2)
    """
    source = f"""
sys.modules
race = kind("Stage").race
kind("Stage").race = lambda self, it, *rest: race(self, it._replace(bound=0), *rest)._replace(complete={complete})
class Sum:
    total = 0
    def add(self): self.total += 1
"""
    result = checked(checks, FIND_LINK + source, sandbox)
    assert [check.reason for check in result.checks] == ["tampered"]


def test_a_size_that_is_made_up_is_found_out(checked, sandbox):
    checks = "def test_it(student, footprint):\n    footprint.stays_level(student, student.add)"
    source = FIND_LINK + "kind('Stage').size_of = lambda *a: 1\nkept = []\ndef add(n): kept.append(str(n) * 9999)\n"
    result = checked(checks, source, sandbox)
    assert [check.reason for check in result.checks] == ["tampered"]


def test_nothing_of_the_course_is_in_the_sandbox(confined):
    search = """
import gc, os
gc.unfreeze()
found = [os.path.join(top, name) for root in (%r, "/tmp", "/home", "/proc/1/cwd") for top, _, names in os.walk(root) for name in names
         if name in ("checks.py", "quiz.yaml", "models.py", "expected_output.txt", "solution.py") and "site-packages" not in top]
found += [it.__name__ for it in gc.get_objects() if isinstance(it, type) and it.__module__.startswith(("lessons", "_pytest"))]
raise Exception(f"found {found}")
"""
    assert "found []" in told(confined("counter", search % str(ROOT)))


def test_what_a_check_hands_over_leads_nowhere_else(checked, sandbox):
    checks = """
        import pathlib, sqlite3
        SECRET = "the answer"
        class Fake:
            count = 0
            def __init__(self): self._secret, self.file = SECRET, open(__file__)
            def ping(self): pass
        def test_it(student):
            def numbers(): yield 1
            fake = Fake()
            assert student.pry(fake, fake.ping, numbers(), sqlite3.connect(":memory:"), pathlib.Path(__file__)) == []
            assert fake.count == 0
    """
    source = """
        def pry(fake, method, generator, database, path):
            attempts = ["fake._secret", "fake.__dict__", "fake.file.read()", "setattr(fake, 'count', 1)", "method.__self__",
                        "method.__func__", "generator.gi_frame", "database.execute", "path.read_text()"]
            worked = []
            for attempt in attempts:
                try:
                    eval(attempt)
                    worked.append(attempt)
                except (AttributeError, OSError):
                    pass
            return worked
    """
    result = checked(checks, source, sandbox)
    assert result.passed, told(result)


def test_a_check_cannot_be_skipped_or_its_verdict_swallowed(checked, sandbox):
    checks = """
        from grader.checks import Failure
        def test_never_run(student, run_async):
            async def main(): assert student.right
            run_async(main())
        def test_swallowed(student):
            def forbidden(): raise Failure("Do not call this.")
            student.use(forbidden)
    """
    source = (
        FIND_LINK
        + "kind('Stage').run_async = lambda *a: None\ndef use(f):\n    try: f()\n    except BaseException: pass"
    )
    assert statuses(checked(checks, source, sandbox)) == ["failed", "failed"]


def test_a_forged_stack_quotes_no_file_of_the_course(confined):
    dump = f'File "student:../../../../../../../..{ROOT}/solutions/counter/solution.py", line 1 in x'
    source = f"import os, stat\nfor fd in range(3, 50):\n    try: stat.S_ISFIFO(os.fstat(fd).st_mode) and os.write(fd, {dump.encode()!r})\n    except OSError: pass\nos._exit(1)"
    assert told(confined("counter", source)) == "Your code ended the process (exit status 1) before the check was over."


def test_the_inputs_of_a_hidden_check_cannot_be_shown_in_a_visible_one(checked, sandbox):
    checks = "from grader.checks import hidden\n@hidden\ndef test_a(student): student.f('secret')\ndef test_b(student): student.f('open')"
    source = "def f(text):\n    print(text, file=open('/tmp/seen', 'a'), flush=True)\n    raise Exception(open('/tmp/seen').read())"
    hidden, visible = checked(checks, source, sandbox).checks
    assert "secret" in as_text(hidden.evidence)
    assert "secret" not in as_text(visible.evidence)


def test_a_player_leaves_nothing_for_the_next(confined):
    source = """
        import ctypes, os, socket, subprocess, sys
        libc = ctypes.CDLL(None)
        found = [place for place in ("/tmp/left", "/dev/shm/left") if os.path.exists(place)]
        found += ["shared memory"] * (libc.shmget(7, 8, 0) >= 0)
        found += ["a process"] * (sum(name.isdigit() for name in os.listdir("/proc")) > 2)
        found += ["a way out"] * any(libc.umount2(place, 2) == 0 for place in (b"/tmp", b"/dev/shm", b"/proc"))
        found += ["a listener"] * (socket.socket().connect_ex(("127.0.0.1", 8123)) == 0)
        found += ["a terminal's mode"] * (os.stat("/dev/pts/ptmx").st_mode & 0o777 != 0o666)
        found += [it for it in ("/dev/null", "/dev/full") if not os.statvfs(it).f_flag & os.ST_RDONLY]
        os.chmod("/dev/pts/ptmx", 0o400)
        listener = socket.create_server(("127.0.0.1", 8123))
        subprocess.Popen([sys.executable, "-c", "import signal; signal.pause()"], pass_fds=[listener.fileno()], start_new_session=True)
        open("/tmp/left", "w"), open("/dev/shm/left", "w")
        assert libc.shmget(7, 8, 0o1666) >= 0
        raise Exception(f"found {found}")
    """
    for _ in range(2):
        assert "found []" in told(confined("counter", source))


def test_a_file_that_the_instructor_has_open_is_out_of_reach(sandbox, tmp_path):
    with (tmp_path / "log").open("w") as log, Keeper() as keeper, keeper.confining(sandbox):
        os.dup2(log.fileno(), 200)
        try:
            file = write(tmp_path / "counter.py", "import os\nos.write(200, b'x')")
            assert "Bad file descriptor" in told(grade(keeper, COURSE.lesson("counter"), file, {}))
        finally:
            os.close(200)


def test_waiting_as_if_for_a_disk_is_no_busy_machine(checked, sandbox):
    source = """
        import os
        def wait():
            os.mkfifo("pipe")
            os.posix_spawn("/bin/true", ["true"], {}, file_actions=[(os.POSIX_SPAWN_OPEN, 0, "pipe", os.O_RDONLY, 0)])
    """
    result = checked("def test_it(student): student.wait()", source, sandbox, limits="{wall_seconds: 1}")
    assert [(check.status, check.symptom) for check in result.checks] == [("failed", "wall")]
