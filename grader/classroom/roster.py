"""Reads a class list, such as an LMS's gradebook export, and joins it to those who handed something in."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from grader.classroom.students import Person, Student
from grader.errors import GradeError
from grader.files import shown
from grader.tables import read_sheet

NAME_COLUMNS = ("student", "full name", "name", "student name")
LAST_NAME_COLUMNS = ("last name", "surname", "lastname")
# Canvas puts these rows among its students.
NOT_PEOPLE = {"points possible", "student, test", "test student"}


def read_roster(path: Path) -> list[Person]:
    sheet = read_sheet(path, lambda header: not {*NAME_COLUMNS, *LAST_NAME_COLUMNS}.isdisjoint(header))
    if not sheet.header:
        raise GradeError(f"{shown(path)}: no line is a header with a `Student`, `Name` or `Last name` column. Add one.")
    people: list[Person] = []
    for line, cells in sheet.rows:
        if any(cells[len(sheet.header) :]):
            raise GradeError(f"{shown(path)}:{line}: more cells than columns. Put quotes around a name with a comma.")
        row = dict(reversed(list(zip(sheet.header, cells, strict=False))))
        parts = _first(row, "first name", "firstname"), _first(row, *LAST_NAME_COLUMNS)
        name = _first(row, *NAME_COLUMNS) or " ".join(parts).strip()
        person = Person(
            name,
            canvas_id=_first(row, "id").removesuffix(".0"),
            sis_user_id=_first(row, "sis user id", "id number"),
            sis_login_id=_first(row, "sis login id", "username", "login"),
            section=_first(row, "section"),
            moodle_id=re.sub(r"\D", "", _first(row, "identifier")),
            email=_first(row, "email address", "email"),
        )
        if not name and (person.canvas_id or person.email):
            raise GradeError(f"{shown(path)}:{line}: this student has no name. Add one.")
        if _words(name) and name.lower() not in NOT_PEOPLE:
            people.append(person)
    return list({repr(person): person for person in people}.values())


def _first(row: dict[str, str], *columns: str) -> str:
    return next((" ".join(row[column].split()) for column in columns if row.get(column)), "")


def _words(name: str) -> list[str]:
    bare = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", bare)


def _aliases(person: Person) -> set[str]:
    """The ways in which a folder or a download may spell this person."""
    words = _words(person.name)
    logins = (person.sis_login_id, person.sis_user_id, person.canvas_id, person.email, person.email.partition("@")[0])
    turns = {"".join(words[start:] + words[:start]) for start in range(len(words))}
    return (turns | {"".join(_words(login)) for login in logins}) - {""}


def join_roster(students: list[Student], roster: list[Person]) -> list[Student]:
    index: dict[tuple[str, str], list[int]] = defaultdict(list)
    for number, person in enumerate(roster):
        keys = [("canvas", person.canvas_id), ("moodle", person.moodle_id), *(("name", it) for it in _aliases(person))]
        for key in keys:
            index[key] += [number] if key[1] else []
    claims: dict[int, list[Student]] = defaultdict(list)
    for student in students:
        own = student.person
        matches = index["canvas", own.canvas_id] or index["moodle", own.moodle_id]
        named = index["name", "".join(_words(own.name))]
        # A namesake with another id is another person.
        matches = matches or [
            n for n in named if not ((own.canvas_id and roster[n].canvas_id) or (own.moodle_id and roster[n].moodle_id))
        ]
        if len(matches) == 1:
            claims[matches[0]].append(student)
        else:
            student.notes.append("Fits several people on the roster." if matches else "Not on the roster.")
    absent = []
    for number, person in enumerate(roster):
        if len(claims[number]) == 1:
            (student,) = claims[number]
            student.person = replace(person, canvas_id=person.canvas_id or student.person.canvas_id)
        elif not claims[number]:
            absent.append(Student(person))
        else:
            for student in claims[number]:
                student.notes.append(f"One of several submissions that fit {person.name} on the roster.")
    return students + absent
