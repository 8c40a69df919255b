"""What lies around the student's file, and what happens to `grade` itself."""

import json
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from grader.hosts.local import local_player
from grader.protocol import Submission
from tests.support import ENVIRONMENT, GRADE, solution, write

BOMB = "raise SystemExit('this file must never run')"


def test_files_and_settings_around_the_student_configure_nothing(grade, tmp_path):
    work = tmp_path / "work"
    for name in ("random", "redis", "pytest", "conftest", "json", "yaml", "click", "greenlet", "checks"):
        write(work / f"{name}.py", BOMB)
    write(work / "pytest.ini", "[pytest]\naddopts = --collect-only\n")
    wrong = write(work / "counter.py", solution("counter").replace(">=", ">"))
    env = {"PYTHONPATH": str(work), "PYTEST_ADDOPTS": "-k nothing", "PYTEST_PLUGINS": "conftest", "PYTHONOPTIMIZE": "2"}
    hostile, clean = (grade("1", "--file", wrong, "--json", cwd=work, env=each) for each in (env, {}))
    assert hostile.returncode == 1
    assert hostile.stdout == clean.stdout


def test_a_file_that_shadows_the_students_import_is_named(graded, tmp_path):
    write(tmp_path / "random.py", BOMB)
    result = graded("counter", solution("counter") + "import random\nrandom.random()\n")
    assert result.passed
    assert "Rename random.py" in result.notes[0]


@pytest.mark.parametrize("lesson", ["counter", "redis_window"])
def test_odd_and_long_paths_work(grade, tmp_path, lesson):
    folder = tmp_path / "José Q" / "my course [1]" / ("long" * 50)
    write(folder / "exercises" / f"{lesson}.py", solution(lesson))
    assert grade(lesson, cwd=folder, env={"TMPDIR": str(folder)}).returncode == 0
    assert [path.name for path in folder.iterdir()] == ["exercises"]


@pytest.mark.parametrize("env", [{"PYTHONIOENCODING": "ascii"}, {"COLUMNS": "30"}])
def test_any_console_is_readable(grade, tmp_path, env):
    file = write(tmp_path / "wrong.py", solution("token_bucket").replace("min(", "max("))
    out = grade("3", "--file", file, env=env).stdout
    assert "False" in out
    assert "\x1b" not in out
    assert "?" not in out
    assert max(map(len, out.splitlines())) <= int(env.get("COLUMNS", 200))


def test_the_students_text_cannot_command_the_terminal(grade, tmp_path):
    file = write(tmp_path / "x.py", "raise ValueError('\\x1b]0;owned\\x07 [bold]b[/bold]')")
    assert "\\x1b]0;owned\\x07 [bold]b[/bold]" in grade("1", "--file", file).stdout


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="left out: needs Linux")
@pytest.mark.parametrize("lesson", ["token_bucket", "thread_safe"])
def test_one_busy_core_gives_the_same_verdict_and_schedule(grade, lesson):
    def one_core():
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

    quiet = grade(lesson, "--json").stdout
    with subprocess.Popen(["sh", "-c", "while :; do :; done"], preexec_fn=one_core) as load:
        try:
            loaded = {grade(lesson, "--json", preexec_fn=one_core).stdout for _ in range(3)}
        finally:
            load.kill()
    assert loaded == {quiet}
    assert json.loads(quiet)["score"] == 0


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_nothing_outlives_an_interrupted_grade(tmp_path, fifo, how):
    source = f"""
        import os, redis
        redis.Redis().ping()
        open({str(fifo)!r}, "w").close()
        os.read(os.pipe()[0], 1)
    """
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    command = [*GRADE, "redis_window", "--file", write(tmp_path / "x.py", source)]
    with subprocess.Popen(command, env=ENVIRONMENT | {"TMPDIR": str(scratch)}, stderr=subprocess.PIPE) as process:
        fifo.read_text()
        family = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(how)
        # The keeper holds the other end of this pipe until it has cleaned up.
        assert process.stderr.read().strip() == b""
    assert len(family) >= 2
    assert [each for each in family[1:] if each.is_running()] == []
    assert list(scratch.iterdir()) == []


def test_a_pool_has_the_same_size_on_every_machine(tmp_path, monkeypatch):
    for name in "cpu_count", "process_cpu_count":
        monkeypatch.setattr(os, name, lambda: 64, raising=False)
    with local_player(Submission("thing", str(tmp_path / "thing.py"), {})):
        assert ThreadPoolExecutor()._max_workers == 6
