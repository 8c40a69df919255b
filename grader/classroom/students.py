"""Finds who handed in what, in a folder of students or in a Canvas or Moodle download."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from grader.classroom.uploads import CLUTTER

CANVAS = re.compile(r"(?P<name>.*?)(?P<late>_LATE|_late)?_(?P<id>\d+)_(?P<number>\d+)_(?P<file>.+)")
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:_(?P<file>.*))?")


@dataclass
class Person:
    name: str
    canvas_id: str = ""
    sis_user_id: str = ""
    sis_login_id: str = ""
    section: str = ""
    moodle_id: str = ""
    email: str = ""


class Source(NamedTuple):
    path: Path
    name: str
    number: int = 0


@dataclass
class Student:
    person: Person
    sources: list[Source] = field(default_factory=list)
    late: bool = False
    notes: list[str] = field(default_factory=list)


def find_students(folder: Path) -> tuple[list[Student], list[str]]:
    """Also returns the names of the files that belong to nobody."""
    students: dict[tuple[str, str], Student] = {}
    strays = []
    for path in sorted(folder.iterdir()):
        if path.name in CLUTTER or path.name.startswith("._"):
            continue
        if found := MOODLE.fullmatch(path.name):
            student = students.setdefault(
                ("moodle", found["id"]), Student(Person(found["name"], moodle_id=found["id"]))
            )
            student.sources.append(Source(path, found["file"] or ""))
        elif not path.is_dir() and (found := CANVAS.fullmatch(path.name)):
            student = students.setdefault(("canvas", found["id"]), Student(Person(found["name"], found["id"])))
            student.sources.append(Source(path, found["file"], int(found["number"])))
            student.late |= bool(found["late"])
        elif path.is_dir() or path.suffix.lower() == ".zip":
            name = path.name if path.is_dir() else path.stem
            student = students.setdefault(("name", name), Student(Person(name)))
            student.sources.append(Source(path, "" if path.is_dir() else path.name))
        else:
            strays.append(path.name)
    return list(students.values()), strays
