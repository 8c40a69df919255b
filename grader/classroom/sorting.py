"""Sorts a student's uploads into lesson files, quiz answers and helpers. The newest of each wins."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from grader.classroom.uploads import Upload
from grader.course.answers import SUFFIX
from grader.course.model import Course

# What an LMS or a browser adds to a second file of the same name: -1, or (1).
NAME = re.compile(
    r"(?P<stem>.+?)(?P<a>(?:-\d+| ?\(\d+\))*)(?P<quiz>\.quiz)?(?P<b>(?:-\d+| ?\(\d+\))*)\.(?P<type>py|yaml)", re.I
)
# A student who hands in their whole clone hands in these too.
NOT_WORK = {"starter", "solutions", "lessons", "grader", "tests", "benchmarks", "backups"}
FILES_LISTED = 10


@dataclass
class Work:
    # By the name under which each is graded.
    files: dict[str, Upload] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def sort_uploads(course: Course, uploads: list[Upload]) -> Work:
    work = Work()
    versions: dict[str, list[tuple[object, Upload]]] = defaultdict(list)
    others, unread = [], []
    whole_clone = any(upload.path.name == "course.yaml" for upload in uploads)
    for upload in uploads:
        named = NAME.fullmatch(upload.path.name)
        folders = set(upload.path.parent.parts)
        if folders & (NOT_WORK if whole_clone else {"starter", "backups"}) or not named:
            unread += [] if ".grade" in folders else [upload]
            continue
        copy = [int(number[:9]) for number in re.findall(r"\d+", named["a"] + named["b"])]
        newness = (upload.order[0], copy, upload.order[1])
        lesson = course.find(named["stem"]) or course.find(upload.path.stem.replace("-", ""))
        if lesson and (named["type"].lower() == "py") != bool(named["quiz"]):
            versions[lesson.id + (SUFFIX if named["quiz"] else ".py")].append((newness, upload))
        elif named["type"].lower() == "py":
            others.append((newness, upload, named["stem"]))
        else:
            unread.append(upload)
    homes = {upload.path.parent for name, found in versions.items() if name.endswith(".py") for _, upload in found}
    for newness, upload, stem in others:
        home = next((folder for folder in upload.path.parents if folder in homes), upload.path.parent)
        versions[str(upload.path.relative_to(home).with_name(f"{stem}.py"))].append((newness, upload))
    for name, found in versions.items():
        *older, (_, newest) = sorted(found, key=lambda version: version[0])  # type: ignore[arg-type, return-value]
        if any(f"{parent}" in versions for parent in PurePosixPath(name).parents):
            unread.append(newest)
            continue
        work.files[name] = newest
        if older:
            passed_over = listed([upload.path for _, upload in older])
            work.notes.append(
                f"{name} was handed in {len(found)} times. Graded the newest, {newest.path}, not {passed_over}."
            )
    if unread:
        work.notes.append(f"Not recognised: {listed([upload.path for upload in unread])}.")
    return work


def listed(paths: list[PurePosixPath]) -> str:
    more = f" and {len(paths) - FILES_LISTED} more" if len(paths) > FILES_LISTED else ""
    return ", ".join(map(str, paths[:FILES_LISTED])) + more
