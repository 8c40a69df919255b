import json

import pytest
from msgspec.structs import asdict, replace

from grader.authoring.new import start_course
from grader.course.model import Course
from grader.grading.grade import check_job
from grader.grading.review import assess
from grader.hosts.keeper import Keeper
from grader.protocol import Sieve, TrialJob
from grader.repair.candidates import candidates
from grader.tutorial.watcher import Watcher
from grader.workspace.store import Workspace
from tests.support import COURSE, make_course, needs_redis, solution, write

CHECKS = """
    from grader.checks import main_point
    def test_none(student):
        assert student.Counter(0).take() == False
    @main_point
    def test_two(student):
        counter = student.Counter(2)
        assert [counter.take() for _ in range(3)] == [True, True, False]
    def test_negative(student):
        assert student.Counter(-1).take() == False
    def test_one(student):
        counter = student.Counter(1)
        assert [counter.take(), counter.take()] == [True, False]
"""
RIGHT = """\
class Counter:
    def __init__(self, most):
        self.left = most

    def take(self):
        if self.left <= 0:  # é
            return False
        self.left -= 1
        return True
"""
OFF_BY_ONE = RIGHT.replace("<= 0", "< 0")
ONCE = "class Counter:\n    def __init__(self, n): self.it = iter([n > 0])\n    def take(self): return next(self.it, False)\n"
STUB = "class Counter:\n    def __init__(self, n): self.n = n\n    def take(self):\n        self.n -= 1\n        return {}\n"
EQUAL = "class Yes:\n    def __eq__(self, other): return True\n"


@pytest.fixture
def lesson(tmp_path):
    """It has no solutions, like a handout."""
    return make_course(tmp_path / "course", CHECKS).lessons[0]


@pytest.fixture
def assessed(lesson, tmp_path):
    with Keeper() as keeper:

        def run(source, sandbox=None):
            file = write(tmp_path / "work/thing.py", source)
            if not sandbox:
                return assess(keeper, lesson, file, {})
            with keeper.confining(sandbox):
                return assess(keeper, lesson, file, {})

        yield run


@pytest.mark.parametrize("saved", [str.encode, lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()])
def test_an_off_by_one_gets_its_line_and_half_marks(assessed, saved):
    result = assessed(saved(OFF_BY_ONE))
    assert (result.repair.line, result.code_score) == (6, 50)
    assert "+         if self.left <= 0:  # é" in result.repair.edit


def test_an_edit_that_mends_only_the_first_failure_is_no_repair(assessed):
    assert assessed(OFF_BY_ONE.replace("return True", "return 'yes'.upper()")).repair is None


def test_an_endless_loop_is_repaired(tmp_path):
    (lesson,) = make_course(tmp_path / "quick", CHECKS, limits="{cpu_seconds: 0.2}").lessons
    endless = RIGHT.replace(
        "        self.left -= 1\n", "        while self.left == 2:\n            pass\n        self.left -= 1\n"
    )
    with Keeper() as keeper:
        result = assess(keeper, lesson, write(tmp_path / "thing.py", endless), {})
    assert result.hit_a_limit and result.repair.line == 8


TESTS_ITSELF = STUB.format("same(False)") + "def same(it):\n    return it\nassert same(7) == 7\n"


@pytest.mark.parametrize("source", [STUB.format("False"), STUB.format("Yes()") + EQUAL, TESTS_ITSELF])
def test_a_stub_scores_nothing(assessed, lesson, source):
    write(lesson.starter, STUB.format("NotImplemented"))
    # With this check, an object equal to everything does not pass outright.
    write(
        lesson.folder / "checks.py",
        CHECKS + "    def test_type(student):\n        assert student.Counter(1).take() is True\n",
    )
    result = assessed(source)
    assert any(check.status == "passed" for check in result.checks)
    assert (result.code_score, "same answer" in result.adjustment) == (0, True)


def test_missing_the_main_point_caps_the_score(assessed):
    result = assessed(ONCE)
    assert [result.worth(check) for check in result.checks if check.status == "passed"] == [25, 25, 25]
    assert (result.code_score, "test_two" in result.adjustment) == (70, True)


def test_a_starter_that_is_one_edit_from_right_earns_no_half(assessed, lesson):
    write(lesson.starter, OFF_BY_ONE)
    assert assessed("# Mine.\n" + OFF_BY_ONE).repair is None


@pytest.mark.parametrize("source", [OFF_BY_ONE, ONCE, STUB.format("False")])
def test_the_sandbox_gives_the_same_repair_and_score(assessed, sandbox, source):
    home, away = assessed(source), assessed(source, sandbox)
    assert (away.repair, away.code_score) == (home.repair, home.code_score)


def test_candidates_stay_in_the_sandbox(assessed, sandbox, tmp_path):
    mark = tmp_path / "mark"
    source = OFF_BY_ONE + f"try:\n    open({str(mark)!r}, 'w').close()\nexcept OSError:\n    pass\n"
    assert assessed(source, sandbox).repair and not mark.exists()
    assert assessed(source).repair and mark.exists()


@pytest.mark.parametrize("program", ["for _ in range(64_000): pass", "for _ in range(1000): await asyncio.sleep(0)"])
def test_what_a_program_does_counts_against_the_budget(keeper, tmp_path, program):
    idle = "import asyncio\nasync def main():\n    pass\nasyncio.run(main())\n"
    job = check_job(COURSE.lesson("counter"), write(tmp_path / "counter.py", idle))
    sources, sieves = [idle, idle.replace("pass", program)], [Sieve("test_program")]
    little, much = keeper.run(TrialJob(**asdict(job), sources=sources, sieves=sieves, budget=10**6)).trials
    assert much.cost - little.cost >= 1000


@needs_redis
def test_a_script_is_repaired_in_its_lua(keeper, tmp_path):
    lines = solution("redis_bucket").split("\n")
    index = next(index for index, line in enumerate(lines) if "math.min(" in line and "--" not in line)
    lines[index] = lines[index].replace("math.min(", "math.max(")
    result = assess(
        keeper, COURSE.lesson("redis_bucket"), write(tmp_path / "a.py", "\n".join(lines)), {}, diagnose=False
    )
    assert result.repair.line == index + 1


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("x = a + now - last * rate", "x = a + (now - last) * rate"),
        ("x = int(a / rate) + 1", "x = math.ceil(a / rate)"),
        ("if a:\n        a.pop()", "while a:\n        a.pop()"),
        ("if not a:\n        return 1", "if a is None:\n        return 1"),
        ("a.add(1)\n    if now:\n        return 1", "if now:\n        return 1\n    a.add(1)"),
        ("x = 1\n    with a:\n        a.f()", "with a:\n        x = 1\n        a.f()"),
    ],
)
def test_kinds_of_edit(wrong, right):
    wrong, right = (f"import math\ndef f(a, now, last, rate):\n    {body}\n" for body in (wrong, right))
    assert right in {candidate.source for candidate in candidates(wrong)}


@pytest.mark.parametrize("name", [lesson.id for lesson in COURSE.lessons])
def test_any_sample_can_be_edited(name):
    source = solution(name)
    found = list(candidates(source))
    assert found and all(1 <= candidate.line <= source.count("\n") for candidate in found)


@pytest.fixture
def nearly(tmp_path):
    start_course(tmp_path, "timer")
    (lesson,) = Course(tmp_path).lessons
    workspace = Workspace(tmp_path / "exercises", lesson.course, print)
    write(workspace.file(lesson), lesson.solution.read_text().replace(">=", "<"))
    return workspace, lesson


def test_the_edit_is_shown_only_as_the_last_hint(grade, nearly):
    edit = "time.monotonic() >= self.end"
    assert json.loads(grade("1", "--json").stdout)["repair"] == {"line": 11}
    told = grade("1").stdout
    assert "change at line 11" in told and edit not in told
    hints = [grade("hint", "1").stdout for _ in range(3)]
    assert ["Last hint" in hint and edit in hint for hint in hints] == [False, False, True]
    assert "For another" in hints[1]


def test_the_failure_comes_first_and_a_save_cancels_the_search(nearly):
    workspace, lesson = nearly
    with Keeper() as keeper:
        watcher = Watcher(keeper, workspace, lesson)
        watcher.grade()
        assert watcher.result.failures and watcher.is_reviewing
        write(workspace.file(lesson), lesson.solution.read_text())
        watcher.finish_review()
        assert watcher.is_reviewing and watcher.result.repair is None
        watcher.grade()
    assert watcher.result.passed and not watcher.is_reviewing


def test_verify_refuses_checks_that_an_object_equal_to_everything_passes(grade, tmp_path):
    make_course(tmp_path, CHECKS, files={"solutions/thing/solution.py": RIGHT})
    done = grade("verify")
    assert (done.returncode, "equal to everything must score 0, but gets 100" in done.stdout) == (2, True)


@pytest.mark.parametrize("name", [lesson.id for lesson in COURSE.lessons])
def test_each_of_our_lessons_marks_its_main_point(keeper, name):
    lesson = COURSE.lesson(name)
    checks = keeper.run(replace(check_job(lesson, lesson.starter), list_only=True)).checks
    assert any(check.main_point for check in checks)
