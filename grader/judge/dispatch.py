"""Takes a job to its lesson's checks, which are collected once. Every host has one pytest session with this plugin."""

import gc
import importlib
import os
from pathlib import Path

import pytest

from grader.checks import plugin
from grader.errors import describe_crash
from grader.judge.jobs import Jobs
from grader.protocol import AnyJob, CheckJob, Outcome

UNUSED_PLUGINS = (
    "cacheprovider capture debugging doctest faulthandler junitxml legacypath logging pastebin "
    "setuponly setupplan stepwise subtests terminal terminalprogress threadexception unittest "
    "unraisableexception warnings"
).split()


def pytest_options(course: Path, lesson: str) -> list[str]:
    options = ["-c", os.devnull, "--rootdir", str(course), "--noconftest", "--import-mode=importlib"]
    # Cutting this deep spares pytest a walk through the folders above each lesson.
    options += ["--confcutdir", str(course / "lessons" / lesson)]
    return [*options, "-o", "python_files=checks.py", *(f"-pno:{name}" for name in UNUSED_PLUGINS)]


class Dispatcher:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs, self._course = jobs, Path()
        self._collected: dict[Path, list[pytest.Item]] = {}
        self._errors: list[str] = []

    def pytest_exception_interact(self, call: pytest.CallInfo[object]) -> None:
        if call.when == "collect" and call.excinfo:
            error = call.excinfo.value
            self._errors.append(plugin.describe_fault(error.__cause__ or error, self._course))

    def do(self, job: AnyJob, session: pytest.Session) -> Outcome:
        self._course = Path(job.course)
        try:
            if not isinstance(job, CheckJob):
                return self._jobs.run_once(job)
            items = self._collect(session, Path(job.course, "lessons", job.submission.lesson, "checks.py"))
            if self._errors:
                return Outcome(fault="\n".join(self._errors))
            if job.sandbox:
                from grader.judge.remote import prepare

                prepare(job)
            return self._jobs.run_lesson(job, items)
        except OSError as error:
            return Outcome(fault=f"Grading could not go on: {error}")
        except Exception:
            return Outcome(fault=describe_crash())

    def _collect(self, session: pytest.Session, path: Path) -> list[pytest.Item]:
        self._errors = []
        if path not in self._collected:
            items = list(session.perform_collect([str(path)]))
            if not items and not self._errors:
                self._errors.append(f"{path}: there are no checks. Add a function named test_something.")
            if self._errors:
                return []
            self._collected[path] = items
            for fixture in {name for item in items for name in getattr(item, "fixturenames", ())}:
                if fixture in plugin.MODULE_BY_FIXTURE:
                    importlib.import_module(plugin.MODULE_BY_FIXTURE[fixture])
            gc.freeze()
        return self._collected[path]
