"""Imports the student's file, and the files beside it that it imports, from source every time."""

import ast
import hashlib
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import decode_source, module_from_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from msgspec.structs import replace

from grader.lab import explain, frames
from grader.lab.failures import Failure, Unloadable
from grader.lab.memory.heap import Snapshot
from grader.lab.meter import meter
from grader.lab.rewriting import Rewrite, blocks_in, count_loop_turns
from grader.lab.tally import STEPS_PER_RUN, count_steps, tally
from grader.lab.virtual.install import restart
from grader.lab.virtual.world import world
from grader.player.logs import Handlers
from grader.protocol import MAX_SOURCE_BYTES, Findings, Submission

# A file of the student's never replaces one of these.
RESERVED = {*sys.stdlib_module_names, "redis", "grader", "lessons"}


def imported_names(tree: ast.Module) -> set[str]:
    names = set()
    for node in (statement for block in blocks_in(tree) for statement in block):
        if isinstance(node, ast.Import):
            names |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.add(node.module.partition(".")[0])
    return names


class Loader(frames.Importer):
    """An import hook, and the source of fresh copies of the student's module."""

    def __init__(self, submission: Submission, virtual: bool = True) -> None:
        self.submission = submission
        self.main_file = Path(submission.file).name
        self.findings = Findings()
        self.modules: list[ModuleType] = []
        self.virtual = virtual
        self._folder = Path(submission.file).parent
        self._usual_path = set(sys.path)
        self._compiled: dict[tuple[Path, Rewrite | None], CodeType] = {}
        self._rewrite: Rewrite | None = None
        self._pristine: tuple[list[ModuleType], Snapshot, Handlers] | None = None
        self._handlers_at_first = Handlers()
        # By library: what points it at the grader's own locks or server, once some code imports it.
        self.adapters: dict[str, Callable[[], AbstractContextManager[object]]] = {}
        self._adapted: dict[str, Any] = {}
        self._cleanup = ExitStack()
        self._counting = False

    @contextmanager
    def installed(self) -> Iterator["Loader"]:
        sys.meta_path.insert(0, self)
        try:
            with self._cleanup:
                yield self
        finally:
            sys.meta_path.remove(self)
            self._forget()

    @contextmanager
    def substituting(self, source: str, folder: Path, counting: bool) -> Iterator[None]:
        """Within the block, a file with this source is imported in place of the student's."""
        usual, file = self.submission, folder / self.main_file
        file.write_text(source, encoding="utf-8")
        self.submission, self._pristine = replace(usual, file=str(file)), None
        self._counting = counting
        try:
            # The other file has the same name, and failures must go on quoting the student's.
            with frames.keeping_source(self.main_file):
                yield
        finally:
            self.submission, self._pristine, self._counting = usual, None, False
            self._compiled = {key: code for key, code in self._compiled.items() if key[0] != file}

    def fresh(self, rewrite: Rewrite | None = None, copies: int = 1) -> list[ModuleType]:
        """Starts the world again, with copies of the module as it is right after its import."""
        meter.renew()
        restart()
        tally.add(STEPS_PER_RUN)
        # Importing again is only needed when the last run left a mark on the module.
        if self._pristine and rewrite is self._rewrite:
            mains, snapshot, handlers = self._pristine
            if len(mains) == copies and snapshot.still_holds():
                handlers.restore()
                return mains
        self._rewrite, self._pristine = rewrite, None
        self._forget()
        self._handlers_at_first.restore()
        self.modules = []
        mains = [self._import_copy() for _ in range(copies)]
        if len(world.tasks) == 1:
            self._pristine = mains, Snapshot(self.modules), Handlers()
        meter.renew()
        return mains

    def _import_copy(self) -> ModuleType:
        self._forget()
        meter.set_importing(True)
        try:
            with world.running_top_level(importing=True):
                return self.run_file(self.submission.lesson)
        except BaseException as error:
            if not isinstance(failure := explain.failure(error), Failure):
                raise failure from None
            raise Unloadable("Your file could not be imported.", *failure.evidence, symptom=failure.symptom) from error
        finally:
            meter.set_importing(False)

    def run_file(self, name: str) -> ModuleType:
        module = sys.modules[name] = module_from_spec(self._spec(name, Path(self.submission.file)))
        self.exec_module(module)
        return module

    def adopt(self, path: str) -> bool:
        """Any library that the student's calls run is searched for races as their own code is."""
        if path not in frames.adopted:
            frames.adopted[path] = "/".join(Path(path).parts[-2:])
            self._cleanup.callback(frames.adopted.pop, path)
        return True

    def adapt(self, library: str) -> Any:
        if library not in self._adapted:
            self._adapted[library] = self._cleanup.enter_context(self.adapters[library]())
        return self._adapted[library]

    def prepare_libraries(self, imported: set[str]) -> None:
        for name in sorted(imported):
            if name in self.adapters:
                self.adapt(name)
            if not self._is_beside(name) or name in self.submission.lessons:
                continue
            if name in RESERVED:
                self.findings.notes.append(
                    f"{name}.py, beside your file, has the name of a module that you import. The grader "
                    f"used the real `{name}`, but Python will take yours in its place. Rename {name}.py."
                )
            elif name in sys.modules and sys.modules[name] not in self.modules:
                # The grader has a library of this name, and keeps using it. The student gets their own.
                self._cleanup.callback(sys.modules.__setitem__, name, sys.modules.pop(name))

    def _note_libraries(self, imported: set[str], file: str) -> None:
        for name in sorted(imported - RESERVED - self.submission.lessons.keys()):
            if not self._is_beside(name) and PathFinder.find_spec(name):
                self.findings.notes.append(
                    f"{file} imports `{name}`, which does not come with Python. If your instructor has not "
                    "installed it, your work cannot be graded. Ask, or do without it."
                )

    def _is_beside(self, name: str) -> bool:
        return any(path.is_file() for path in (self._folder / f"{name}.py", self._folder / name / "__init__.py"))

    def _forget(self) -> None:
        for name in (*self.submission.lessons, *(module.__name__ for module in self.modules)):
            if name != "__main__":
                sys.modules.pop(name, None)

    def find_spec(self, name: str, path: Sequence[str] | None, _: object = None) -> ModuleSpec | None:
        package, _, last = name.rpartition(".")
        if name in self.submission.lessons:
            return self._spec(name, self._lesson_file(name))
        if package:
            if not path or getattr(sys.modules.get(package), "__loader__", None) is not self:
                return None
        elif name in RESERVED or not _asked_by_student():
            return None
        # The student may have put another folder of their own on the path.
        added = [Path(folder).absolute() for folder in sys.path if folder not in self._usual_path]
        folders = [Path(path[0])] if path else [self._folder, *added]
        return next(filter(None, (self._spec_at(name, folder / last) for folder in folders)), None)

    def _spec_at(self, name: str, stem: Path) -> ModuleSpec | None:
        for file in (stem / "__init__.py", stem.with_suffix(".py")):
            if file.is_file():
                return self._spec(name, file)
        return self._spec(name, stem / "__init__.py") if any(stem.glob("*.py")) else None

    def _lesson_file(self, name: str) -> Path:
        if name == self.submission.lesson:
            return Path(self.submission.file)
        file = Path(self.submission.lessons[name])
        if not file.is_file():
            raise ModuleNotFoundError(f"There is no {name}.py beside your file. Put yours there.")
        return file

    def _spec(self, name: str, file: Path) -> ModuleSpec:
        spec = ModuleSpec(name, self, origin=str(file))  # type: ignore[arg-type]
        spec.has_location = True
        if file.name == "__init__.py":
            spec.submodule_search_locations = [str(file.parent)]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        self.modules.append(module)
        file = Path(str(module.__file__))
        if file.name != "__init__.py" or file.exists():
            if (file, self._rewrite) not in self._compiled:
                self._compiled[file, self._rewrite] = self._compile(file)
            exec(self._compiled[file, self._rewrite], vars(module))

    def _compile(self, file: Path) -> CodeType:
        with file.open("rb") as stream:
            content = stream.read(MAX_SOURCE_BYTES + 1)
        self.findings.sources[str(file)] = hashlib.sha256(content).hexdigest()
        name = self.submission.name_of(file)
        if len(content) > MAX_SOURCE_BYTES:
            raise Unloadable(f"{name} is larger than the limit of {MAX_SOURCE_BYTES:,} bytes.")
        try:
            source = decode_source(content)
        except (UnicodeDecodeError, SyntaxError):
            raise Unloadable(f"Python cannot read {name}. Save it as UTF-8 text.") from None
        frames.remember_source(name, source)
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, frames.PREFIX + name)
            if "lessons" in (imported := imported_names(tree)):
                raise Unloadable(f"{name} imports `lessons`, which holds the grader's own models. Write yours.")
            self.prepare_libraries(imported)
            self._note_libraries(imported, name)
            if self._rewrite:
                tree = ast.fix_missing_locations(self._rewrite(tree, name))
            if self._counting:
                count_steps(tree)
            if self.virtual:
                count_loop_turns(tree)
            # Only the imports of hooks lack a place by now, and a walk of the whole tree would be slow.
            for statement in tree.body:
                if not hasattr(statement, "lineno"):
                    ast.fix_missing_locations(statement)
            return compile(tree, frames.PREFIX + name, "exec", dont_inherit=True)


def _asked_by_student() -> bool:
    frame = sys._getframe()
    while frame.f_back and frames.module_of(frame).startswith(
        (__name__, "grader.lab.races.hooks", "importlib", "_frozen_importlib")
    ):
        frame = frame.f_back
    return frame.f_code.co_filename.startswith(frames.PREFIX)
