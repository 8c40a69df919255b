"""A timeline shows the student's own state and prints, and showing them changes nothing."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.evidence import Table
from grader.lab.numbers import format_number
from grader.report.console import make_console
from grader.report.evidence import draw_evidence
from tests.support import told

BUCKET = """
import time

class TokenBucket:
    def __init__(self, capacity, rate):
        self.capacity, self.rate, self.have, self.last = capacity, rate, capacity, time.monotonic()

    def try_acquire(self, cost=1):
        now = time.monotonic()
        self.have = min(self.capacity, self.have + (now - self.last) * self.rate)
        self.last = now
        if self.have < cost:
            return False
        self.have -= cost
        return True
"""
ONE_TOO_MANY = """
class RateLimiter:
    def __init__(self, most):
        self.most, self.count = most, 0
        {extra}

    def try_acquire(self):
        self.count += 1
        {action}
        return self.count <= self.most + 1
"""


def own_state(result):
    table = result.first_problem.evidence[0]
    assert table.aside
    return [row[-1] for row in table.rows]


def test_each_row_has_what_changed_and_what_was_printed(graded):
    result = graded("counter", ONE_TOO_MANY.format(extra="", action="print('count is', self.count)"))
    assert own_state(result) == [
        "printed: count is 1\nmost=2  count=1",
        "printed: count is 2\ncount=2",
        "printed: count is 3\ncount=3",
    ]
    assert "reference's\npermits left" in result.first_problem.evidence[0].columns


def test_state_that_objects_share_is_shown_when_it_changes(graded):
    source = ONE_TOO_MANY.format(extra="", action="RateLimiter.calls.append(1)") + "RateLimiter.calls = []"
    assert own_state(graded("counter", source))[1] == "count=2  RateLimiter.calls=[1, 1]"


def test_looking_runs_none_of_the_students_code(graded):
    trap = "class Trap(list):\n    def __repr__(self):\n        while True: pass\n    __iter__ = __len__ = __repr__\n"
    plain = graded("counter", ONE_TOO_MANY.format(extra="", action=""))
    odd = graded("counter", trap + ONE_TOO_MANY.format(extra="self.trap = Trap(range(9))", action=""))
    assert "trap=[0, ...6 more, 7, 8]" in own_state(odd)[0]
    assert [(it.status, it.symptom) for it in odd.checks[:5]] == [(it.status, it.symptom) for it in plain.checks[:5]]


def test_a_number_is_not_rounded_onto_a_limit(graded):
    said = told(graded("token_bucket", BUCKET.replace("self.have < cost", "round(self.have, 3) < cost")))
    assert "0.9998 False True" in said
    assert "time.monotonic() is 604800" in said


@given(st.floats(-1e9, 1e9), st.integers(-(10**9), 10**9), st.sampled_from([0, 1e-12, -1e-7, -0.00024]))
def test_a_written_number_compares_with_whole_numbers_as_the_number_does(anything, whole, nudge):
    for number in (anything, whole + nudge):
        written, limit = float(format_number(number)), round(number)
        assert (written < limit, written > limit) == (number < limit, number > limit)


@pytest.mark.parametrize(
    ("number", "text"), [(0.1 + 0.2, "0.3"), (0.49998, "0.49998"), (1 / 3, "0.3333"), (100.0, "100"), (-0.0, "0")]
)
def test_numbers_are_brief(number, text):
    assert format_number(number) == text


@pytest.mark.parametrize(("width", "height"), [(80, 4), (36, 7)])
def test_an_aside_goes_beneath_its_row_when_there_is_no_room_beside_it(capsys, width, height):
    rows = (("try_acquire()", "2", "True", "tokens=1  last=604801.5"), ("try_acquire()", "1", "False", "tokens=0"))
    table = Table("", ("call", "reference's\ntokens", "yours", "your state\nafter the call"), rows, (1,), aside=True)
    make_console(width=width).print(draw_evidence([table]))
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == height
    assert any(line.endswith("tokens=1  last=604801.5") for line in lines)


@pytest.mark.parametrize("calls", [50, 99, 100, 101, 3000])
def test_the_table_of_a_long_check_ends_with_its_last_call(checked, calls):
    checks = f"def test_it(student):\n    assert sum(map(student.same, range({calls}))) < 0"
    table = checked(checks, "def same(number): return number").first_problem.evidence[0]
    assert table.caption == f"The last calls of your code, after {calls - 6:,} more"
    assert table.rows == tuple((f"same({number})", str(number)) for number in range(calls - 6, calls))
