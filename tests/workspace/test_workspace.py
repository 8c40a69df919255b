import errno
import itertools
import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.authoring.new import add_lesson, start_course
from grader.course.model import Course
from grader.errors import GradeError
from grader.workspace.standing import standings
from grader.workspace.store import Workspace
from tests.support import COURSE, ROOT, solution, write

ANSWERS = "at-the-end: True\ndeadline: seconds\n"


@pytest.fixture
def course(tmp_path):
    start_course(tmp_path / "course", "timer")
    return Course(tmp_path / "course")


@pytest.fixture
def completed(grade, course, tmp_path):
    work = course.root / "exercises"
    write(work / "timer.py", course.lessons[0].solution.read_text())
    grade("1", cwd=course.root)
    grade("quiz", "1", "--answers", write(tmp_path / "answers.yaml", ANSWERS), cwd=course.root)
    return work


def states(grade, cwd):
    return {
        it["lesson"]: (it["state"], it["score"])
        for it in json.loads(grade("list", "--json", cwd=cwd).stdout)["lessons"]
    }


def test_an_edit_makes_a_complete_lesson_stale(grade, completed):
    assert states(grade, completed) == {"timer": ("complete", 100)}
    write(completed / "timer.py", "# gone")
    assert states(grade, completed)["timer"][0] == "stale"


def test_any_folder_of_the_clone_means_the_same_workspace(grade, course):
    shutil.copy(course.lessons[0].solution, course.root / "starter" / "spare.py")
    for folder in ("starter", "lessons/timer", "."):
        verdict = json.loads(grade("timer.py", "--json", cwd=course.root / folder).stdout)
        assert (verdict["file"], verdict["is_starter"]) == (str(course.root / "exercises/timer.py"), True)


def test_editing_the_starter_by_mistake_shows_in_the_verdict(grade, course):
    grade("list", cwd=course.root)
    shutil.copy(course.lessons[0].solution, course.lessons[0].starter)
    assert "exercises/timer.py (still the starter" in grade("1", cwd=course.root).stdout


def test_a_workspace_opens_after_any_move(grade, course, completed, tmp_path):
    alone = shutil.copytree(completed, tmp_path / "elsewhere" / "work")
    assert states(grade, alone) == {"timer": ("complete", 100)}
    together = course.root.rename(tmp_path / "renamed")
    assert states(grade, together / "exercises") == {"timer": ("complete", 100)}
    assert "--course" in grade("list", cwd=alone).stderr
    grade("list", "--course", together, cwd=alone)
    assert states(grade, alone) == {"timer": ("complete", 100)}


def test_a_course_update_loses_nothing(grade, course, completed):
    mine = (completed / "timer.py").read_text()
    add_lesson(course, "first", None)
    settings = course.root / "course.yaml"
    write(settings, settings.read_text().replace("- timer\n      - first", "- first\n      - timer"))
    write(course.lessons[0].starter, "# new starter")
    quiz = course.lessons[0].folder / "quiz.yaml"
    write(quiz, quiz.read_text().replace("True", "Yes"))
    assert states(grade, completed) == {"first": ("not started", 0), "timer": ("quiz to do", 90)}
    assert (completed / "timer.py").read_text() == mine
    assert (completed / "first.py").exists()
    assert "'True'" in (completed / ".grade/answers/timer.quiz.yaml").read_text()


@pytest.mark.parametrize("left", [None, b"", b'{"format":1,"curr'])
def test_lost_progress_is_said_kept_and_recovered(grade, completed, left):
    progress = completed / ".grade/progress.json"
    progress.unlink() if left is None else progress.write_bytes(left)
    assert "progress.json is " in grade("list", cwd=completed).stderr
    assert states(grade, completed) == {"timer": ("complete", 100)}
    assert [path.read_bytes() for path in progress.parent.glob("*damaged*")] == [left] * (left is not None)


@pytest.mark.parametrize("name", ["progress.json", "workspace.json", "answers/timer.quiz.yaml"])
def test_a_newer_format_is_refused_and_left_alone(grade, completed, name):
    newer = write(completed / ".grade" / name, '{"format": 2, "else": "x"}')
    done = grade("list", cwd=completed)
    assert (done.returncode, newer.read_text()) == (2, '{"format": 2, "else": "x"}')
    assert "Upgrade" in done.stderr


def test_a_format_1_workspace_opens_whole(grade, tmp_path):
    """These files are as format 1 stores them. They must open in every later release."""
    work = shutil.copytree(ROOT / "tests/workspace/format_1", tmp_path / "work")
    assert states(grade, work)["counter"][0] == "quiz to do"
    workspace = Workspace(work, COURSE, pytest.fail)
    assert workspace.answers(COURSE.lessons[0]) == {"purpose": "Capping how many requests get through"}
    assert (workspace.progress.current, workspace.progress.of("counter").hints) == ("counter", 1)


def test_reset_keeps_every_old_file_and_says_where(grade, tmp_path):
    for attempt in ("one", "two"):
        write(tmp_path / "exercises/counter.py", attempt)
        kept = grade("reset", "1").stdout.split()[-1]
        assert (tmp_path / kept).read_text() == attempt
    assert (tmp_path / "exercises/counter.py").read_text() == COURSE.lessons[0].starter.read_text()
    assert len(list(tmp_path.glob("exercises/.grade/backups/*"))) == 2


def test_grades_at_once_all_count(grade, tmp_path):
    names = [lesson.id for lesson in COURSE.lessons[:4]]
    for name in names:
        write(tmp_path / "exercises" / f"{name}.py", solution(name))
    with ThreadPoolExecutor(4) as pool:
        assert [done.stderr for done in pool.map(grade, names)] == [""] * 4
    assert list(states(grade, tmp_path).values())[:4] == [("quiz to do", 80)] * 4


def contents(workspace, lesson):
    files = [workspace.file(lesson), *workspace.root.glob(".grade/backups/*.py")]
    return (
        workspace.progress.of(lesson.id).hints,
        workspace.answers(lesson),
        "mine" in map(type(files[0]).read_text, files),
    )


def change_everything(workspace, lesson):
    workspace.take_hint(lesson)
    workspace.save_answers(lesson, {"new": "2"})
    workspace.reset(lesson)


def test_being_killed_at_any_step_of_a_write_loses_nothing(course, tmp_path):
    (lesson,) = course.lessons
    seen = []
    for fatal in itertools.count():
        workspace = Workspace(tmp_path / str(fatal), course, pytest.fail)
        write(workspace.file(lesson), "mine")
        workspace.save_answers(lesson, {"old": "1"})
        if (pid := os.fork()) == 0:
            steps = itertools.count()

            def die_when_due(frame, event, function, steps=steps, fatal=fatal):
                writes = getattr(function, "__name__", "") in ("open", "write", "flush", "fsync", "replace", "mkdir")
                if event in ("c_call", "c_return") and writes and next(steps) == fatal:
                    os.kill(os.getpid(), 9)

            sys.setprofile(die_when_due)
            try:
                change_everything(workspace, lesson)
            finally:
                os._exit(0)
        survived = os.waitpid(pid, 0)[1] == 0
        seen.append(contents(Workspace(workspace.root, course, pytest.fail), lesson))
        if survived:
            break
    assert len(seen) > 30
    old, new = {"old": "1"}, {"old": "1", "new": "2"}
    assert [state for state, _ in itertools.groupby(seen)] == [(0, old, True), (1, old, True), (1, new, True)]


def test_a_full_disk_leaves_the_old_state(course, tmp_path, monkeypatch):
    workspace = Workspace(tmp_path / "work", course, pytest.fail)
    before = {path: path.read_bytes() for path in workspace.root.rglob("*") if path.is_file()}

    def full(fd):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(GradeError, match="No space left"):
        workspace.take_hint(course.lessons[0])
    assert {path: path.read_bytes() for path in workspace.root.rglob("*") if path.is_file()} == before


KEYS = st.sampled_from("format current lessons timer graded passed share sources hints card starter".split())
JSON = st.recursive(st.none() | st.booleans() | st.integers(-2, 2) | KEYS, lambda it: st.dictionaries(KEYS, it))


@given(st.binary(max_size=30) | JSON.map(lambda it: json.dumps({"format": 1, "lessons": {"timer": it}}).encode()))
def test_any_progress_file_opens(course, tmp_path, content):
    write(tmp_path / "work/.grade/progress.json", content)
    assert [each.state for each in standings(Workspace(tmp_path / "work", course, print))] == ["not started"]
