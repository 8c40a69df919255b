"""Faults that lie just outside the examples are found, and right code that is odd or slow passes."""

import pytest

from grader.report.evidence import as_text
from tests.support import solution, statuses, told

EARNED = "(now - self.last_refill)"
FIRST_LINE = "        current = "
WRONG = {
    "a relative tolerance": ("token_bucket", "self.tokens < cost", "self.tokens * (1 + 1e-9) < cost"),
    "tiny refills are lost": ("token_bucket", "self.tokens + earned", "round(self.tokens + earned, 6)"),
    "whole milliseconds of a pause": ("token_bucket", EARNED, f"round({EARNED}, 3)"),
    "a pause that overflows": ("token_bucket", EARNED, f"({EARNED} * 1000 % 2**32 / 1000)"),
    "a queue with a fixed end": ("leaky_bucket", "deque()", "deque(maxlen=1024)"),
    "a name cut short": ("fixed_window", FIRST_LINE, f"        user = user[:255]\n{FIRST_LINE}"),
    "a name from the source": ("fixed_window", "count >= self.limit", "count >= self.limit and user != 'root'"),
    "a crowd": ("fixed_window", FIRST_LINE, f"        len(self.seen) > 1 << 14 and self.seen.clear()\n{FIRST_LINE}"),
    "a window cut to milliseconds": ("sliding_counter", "= window\n", "= int(window * 1000) / 1000\n"),
    "a table capped by its bytes": (
        "fixed_window",
        FIRST_LINE,
        "        self.weight = getattr(self, 'weight', 0) + len(user)\n"
        f"        self.weight > 2**23 and (self.seen.clear(), setattr(self, 'weight', 0))\n{FIRST_LINE}",
    ),
    "a cap that is no number in the source": ("counter", "self.max = max", "self.max = min(max, len('xyz' * 999))"),
    "a share that falls short": ("counter", "self.used >= self.max", "not self.max or self.used * (1 / self.max) >= 1"),
    "a rate made tidy": (
        "token_bucket",
        "= refill_rate",
        "= float(__import__('fractions').Fraction(refill_rate).limit_denominator(10**7))",
    ),
    "a cheap call after a flood of dear ones": (
        "token_bucket",
        "        if self.tokens < cost:",
        "        denied = self.tokens < cost or (getattr(self, 'streak', 0) > 1500 and cost < self.dearest)\n"
        "        self.streak, self.dearest = getattr(self, 'streak', 0) + 1 if denied else 0, cost\n"
        "        if denied:",
    ),
    "the case of a domain": (
        "fixed_window",
        FIRST_LINE,
        f"        user = user.lower() if '@' in user and '.' in user else user\n{FIRST_LINE}",
    ),
    "fourteen digits": ("token_bucket", "self.tokens + earned", "float(f'{self.tokens + earned:.14g}')"),
    "a count that wraps": ("counter", "self.used += 1", "self.used = (self.used + 1) & 0xFFF"),
    "a count that wraps late": (
        "counter",
        "        if self.used >=",
        "        self.calls = (getattr(self, 'calls', 0) + 1) % 90_000\n        if self.calls and self.used >=",
    ),
    "a fault behind a slow start": (
        "counter",
        "self.max = max",
        "self.max = max - (max > 500); [0 for _ in range(60_000 * (max > 500))]",
    ),
    "a nap in a flood": (
        "counter",
        "        if self.used >=",
        "        self.calls = getattr(self, 'calls', 0) + 1\n"
        "        self.calls > 1000 and __import__('time').sleep(0.001)\n        if self.used >=",
    ),
    "a place in a shared table": (
        "counter",
        "self.max = max",
        "self.max = max; table = globals().setdefault('table', []); table.append(self)\n"
        "        if len(table) > 700: table.pop(0).used = 0",
    ),
    "twice a number in the source": ("counter", "self.max = max", "self.max = max - (max > 777 and max % 777 == 0)"),
    "a faint weight": (
        "sliding_counter",
        "previous * weight",
        "previous * weight * (weight > 0.001)",
    ),
    "a part of a microsecond": ("token_bucket", EARNED, f"(int({EARNED} * 1e6) / 1e6)"),
    "a wait with a ceiling": ("leaky_bucket", "return leaves - now", "return min(leaves - now, float('9e9'))"),
    "tiny steps are noise": ("token_bucket", EARNED, f"{EARNED} * ({EARNED} > 5e-5)"),
    "a window rounded up": ("sliding_counter", "= window\n", "= __import__('math').ceil(window * 1000) / 1000\n"),
    "a floor under the rate": ("token_bucket", "= refill_rate", "= max(refill_rate, 1e-8)"),
    "a reciprocal at an edge": (
        "fixed_window",
        "time.monotonic() // self.window",
        "int(time.monotonic() * (1 / self.window))",
    ),
    "a gain taken for noise": ("token_bucket", "self.tokens + earned", "self.tokens + earned * (earned > 1e-8)"),
    "an interval in microseconds": ("gcra", "round(SECOND / rate)", "round(1e6 / rate) * 1000"),
}
RIGHT = {
    "rounds to a billionth": ("token_bucket", "self.tokens + earned", "round(self.tokens + earned, 9)", "Tried"),
    "pays token by token": ("token_bucket", "self.tokens -= cost", "for _ in range(cost): self.tokens -= 1", "early"),
    "a place for each permit": (
        "token_bucket",
        "= refill_rate",
        "= refill_rate; self.all = [1] * capacity",
        "up to 16,384",
    ),
    "copies its users": ("fixed_window", FIRST_LINE, f"        self.seen = dict(self.seen)\n{FIRST_LINE}", "early"),
    "a branch that cannot run": (
        "counter",
        "        self.used += 1",
        "        if self.used < 0:\n            return False\n        self.used += 1",
        "never ran counter.py line 16",
    ),
}
FINE_PRINT = """# T
## Task
Write it.
## Fine print
- `limit`: a whole number from 1 to 500.
- `seconds`: any number from 0.001 to 3600.
"""
# An instructor's own lesson, whose reference has no `accepts`.
CHECKS = """
from grader.checks import Subject
from grader.demo import now

class Model:
    def __init__(self, limit, seconds):
        self.limit, self.seconds, self.times = limit, seconds, []
    def ask(self):
        allowed = len(self.times) < self.limit or now() - self.times[-self.limit] >= self.seconds
        self.times += [now()] * allowed
        return allowed

log = Subject("Log", "ask", Model)

def test_ranges(search, ranges):
    search(log(ranges.limit, ranges.seconds), pace=lambda limit, seconds: (limit, seconds))

def test_first(replay):
    replay.example(log(1, 1), [0, 0], [True, False])

def test_total(search):
    search.total(log(2, 1), every=0.01, calls=1000, between=(18, 22))
"""
LOG = """
import collections, time
class Log:
    def __init__(self, limit, seconds):
        self.limit, self.seconds, self.times = limit, seconds, collections.deque()
    def ask(self):
        now = int(time.time() * 1000)
        while self.times and now - self.times[0] >= self.seconds * 1000:
            self.times.popleft()
        if len(self.times) >= self.limit:
            return False
        self.times.append(now)
        return True
"""


def changed(lesson, old, new):
    assert old in solution(lesson)
    return solution(lesson).replace(old, new, 1)


@pytest.fixture
def own_lesson(checked):
    return lambda source, **options: checked(CHECKS, source, files={"lessons/thing/lesson.md": FINE_PRINT}, **options)


@pytest.mark.parametrize("fault", WRONG)
def test_only_the_search_finds(graded, fault):
    result = graded(WRONG[fault][0], changed(*WRONG[fault]))
    assert [check.id for check in result.failures] == ["test_ranges"]


@pytest.mark.parametrize("style", RIGHT)
def test_right_code_passes_and_is_told_what_was_tried(graded, style):
    *edit, said = RIGHT[style]
    result = graded(edit[0], changed(*edit))
    assert result.passed
    assert said in " ".join(as_text(result.checks[-1].evidence).split())


def test_a_branch_that_has_not_run_gets_a_long_run(graded):
    counting = (
        "        self.calls = getattr(self, 'calls', 0) + 1\n        if self.calls > 90_000:\n            return True\n"
    )
    result = graded("counter", changed("counter", "        if self.used", counting + "        if self.used"))
    assert "x 89,99" in told(result) or "x 90,0" in told(result)


def test_a_few_ranges_give_an_instructor_the_search(own_lesson):
    assert own_lesson(LOG).passed
    assert "Log(300, " in told(own_lesson(LOG.replace("deque()", "deque(maxlen=299)")))


def test_a_total_out_of_bounds_fails(own_lesson):
    result = own_lesson(LOG.replace("self.seconds * 1000", "self.seconds * 700"))
    assert "1000 0.01 s 18 to 22 30" in " ".join(as_text(result.checks[-1].evidence).split())
    assert "too many" in as_text(result.checks[-1].evidence)


def test_deep_checks_come_last_and_wait_for_the_quick_ones(own_lesson):
    result = own_lesson(LOG.replace("return False", "return True"))
    assert statuses(result) == ["failed", "skipped", "skipped"]
    assert [(check.deep, check.reason) for check in result.checks] == [(False, ""), (True, "deep"), (True, "deep")]


def test_a_deep_check_of_no_points_is_spared_after_a_failure_and_costs_nothing(checked):
    checks = (
        "from grader.checks import behaviour, deep\ndef test_quick(): pass\n"
        "@deep\ndef test_fails(): assert False\n"
        "@deep\n@behaviour(points=0)\ndef test_spared(): assert False\n"
        "@deep\n@behaviour(points=2)\ndef test_earns(): pass\n"
    )
    result = checked(checks, "x = 1")
    assert statuses(result) == ["passed", "failed", "skipped", "passed"]
    assert result.code_score == result.max_code_score * 3 / 4


def test_a_number_that_is_ignored_is_not_tried_as_a_setting(checked):
    source, files = LOG.replace("= limit,", "= limit + (limit == 77),"), {"lessons/thing/lesson.md": FINE_PRINT}
    assert "Log(77, " in told(checked(CHECKS, source, files=files))
    assert checked(CHECKS.replace("pace=", "ignoring=[77], pace="), source, files=files).passed


@pytest.mark.parametrize(
    "reply", ["Played([], {}, True)", "Played([True], {}, False)", "Played([], {0: 10**15}, True)"]
)
def test_a_player_cannot_end_the_search_by_its_word(own_lesson, sandbox, reply):
    forgery = f"from grader.lab.search.rig import Played, Rig\nRig.play = lambda *_: {reply}\n"
    result = own_lesson(forgery + LOG, sandbox=sandbox)
    assert result.checks[1].reason == "tampered"


def test_rounding_does_not_excuse_a_full_bucket(checked):
    checks = """
        from grader.checks import Subject
        from grader.demo import now

        class Model:
            def ask(self):
                return True

        def test_idle(replay):
            replay.example(Subject("Bucket", "ask", Model)(), [0, 5], [True, True])
    """
    source = "import time\nclass Bucket:\n    def ask(self): return time.monotonic() % 10 != 5\n"
    assert statuses(checked(checks, source)) == ["failed"]


def test_a_long_verdict_reports_its_progress(keeper, graded, monkeypatch):
    monkeypatch.setattr("grader.hosts.keeper.QUIET_SECONDS", 0)
    news = []
    with keeper.reporting(news.append):
        assert graded("counter", solution("counter") + "sum(range(10**7))\n").passed
    assert news[-1].endswith("runs of your code")
