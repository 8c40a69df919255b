"""Reads the files that a student handed in, from a folder or a zip. Nothing is ever unpacked by its own name."""

import io
import os
import stat
import zipfile
import zlib
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import NamedTuple

MAX_UNPACKED_BYTES = 20_000_000
MAX_FILES = 5000
MAX_DEPTH = 12
CLUTTER = {"__MACOSX", "__pycache__", ".DS_Store", "Thumbs.db", ".git", ".venv", "venv", ".idea", ".vscode"}


class Refused(Exception):
    """Says why a whole zip or folder is not read."""


class Upload(NamedTuple):
    path: PurePosixPath
    content: bytes
    # Later uploads compare greater: by the upload's own number where there is one, then by date.
    order: tuple[float, float]


def entries(archive: zipfile.ZipFile, max_bytes: int, max_files: int) -> list[tuple[PurePosixPath, zipfile.ZipInfo]]:
    listed = archive.infolist()
    if len(listed) > max_files or sum(entry.file_size for entry in listed) > max_bytes:
        raise Refused(f"it unpacks to more than {max_bytes // 1_000_000} MB or {max_files:,} files")
    named = [(PurePosixPath(entry.filename.replace("\\", "/")), entry) for entry in listed]
    for path, entry in named:
        if path.is_absolute() or ".." in path.parts or entry.filename[1:3] in (":/", ":\\"):
            raise Refused(f"its entry {entry.filename} would escape its folder")
        if stat.S_ISLNK(entry.external_attr >> 16):
            raise Refused(f"its entry {entry.filename} is a link")
        if len(path.parts) > MAX_DEPTH or any(len(part.encode()) > 255 for part in path.parts):
            raise Refused(f"it holds a name that is too long, or more than {MAX_DEPTH} folders deep")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python bounds what it unpacks at once only for these two.
            raise Refused("it uses an unusual compression. Zip it again with the default settings")
    return [(path, e) for path, e in named if path.name and not e.is_dir() and CLUTTER.isdisjoint(path.parts)]


def unzipped(source: Path | bytes, max_bytes: int, max_files: int) -> Iterator[Upload]:
    try:
        with zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source) as archive:
            for path, entry in entries(archive, max_bytes, max_files):
                with archive.open(entry) as stream:
                    yield Upload(path, stream.read(entry.file_size + 1), (0, _date(entry)))
    except (zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, OSError, EOFError, OverflowError) as error:
        raise Refused(f"it is not a readable zip ({error})") from None


def _date(entry: zipfile.ZipInfo) -> float:
    try:
        return datetime(*entry.date_time).timestamp()
    except ValueError:
        return 0


def read_uploads(source: Path, name: str, number: int, notes: list[str]) -> list[Upload]:
    """`name` is what the student called it, and `number` counts their uploads."""
    uploads, budget = [], MAX_UNPACKED_BYTES
    for count, (path, label) in enumerate(_walk(source, PurePosixPath(name), notes)):
        try:
            facts = path.stat()
            if (budget := budget - facts.st_size) < 0 or count > MAX_FILES:
                notes.append(
                    f"Refused {label} and what follows: over {MAX_UNPACKED_BYTES // 10**6} MB or {MAX_FILES:,} files."
                )
                break
            found = [Upload(label, path.read_bytes(), (number, facts.st_mtime))]
            if label.suffix.lower() == ".zip":
                inside = list(unzipped(found[0].content, budget + facts.st_size, MAX_FILES))
                budget -= sum(len(each.content) for each in inside) - facts.st_size
                found = [Upload(label / each.path, each.content, (number, each.order[1])) for each in inside]
            uploads += found
        except Refused as why:
            notes.append(f"Refused {label}: {why}.")
        except OSError as error:
            notes.append(f"Could not read {label}: {error.strerror}.")
    return uploads


def _walk(path: Path, label: PurePosixPath, notes: list[str]) -> Iterator[tuple[Path, PurePosixPath]]:
    if path.is_symlink():
        notes.append(f"Refused {label if label.name else path.name}: it is a link.")
    elif path.is_file():
        yield path, label
    elif not path.is_dir() or len(label.parts) > MAX_DEPTH or not os.access(path, os.R_OK | os.X_OK):
        notes.append(f"Refused {label}: it is not a readable file, or lies too deep.")
    else:
        for entry in sorted(path.iterdir()):
            if entry.name not in CLUTTER:
                yield from _walk(entry, label / entry.name, notes)
