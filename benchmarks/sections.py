"""What is measured. Each function prints one Markdown table of ratios to the baseline."""

import functools
import os
import random
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import psutil

from benchmarks.measure import COURSE, ENVIRONMENT, ROOT, Bench, Command, grade, row, table
from benchmarks.site import site
from grader.course.model import Lesson
from grader.course.solutions import answer_files, known_answers

RIVALS = ["okpy==1.18.1", "check50==3.5.0"]
MEMORY_TARGET = 80
JOBS = os.cpu_count() or 1
SAVES = 500
WRONG_ANSWERS = 5
# Students, lessons, whether each lesson is wrong for one student in four, and the target.
CLASSES = ((200, 1, False, 0.7), (200, 1, True, 0.7), (2000, 1, True, 0.7), (20, 7, False, 3), (40, 7, True, 4))


def rivals(bench: Bench) -> None:
    programs = ROOT / ".venv" / "rivals" / "bin"
    if not (programs / "check50").exists():
        subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
        subprocess.run([programs / "pip", "install", "-q", *RIVALS], check=True)
    (work := bench.scratch / "rivals").mkdir()
    shutil.copy(COURSE.lessons[0].solution, work / "counter.py")
    commands = {
        "plain pytest": bench.baseline,
        "okpy, local": Command([programs / "ok", "--local", "--no-update"], bench.exercise("okpy")),
        "check50, offline": Command([programs / "check50", "--dev", bench.exercise("check50")], work),
        "`grade lesson1`": grade("lesson1", "--workspace", work),
    }
    for name, passed in (("okpy, local", "6 test cases passed"), ("check50, offline", ":) the program")):
        # Both exit with 0 whatever happens.
        words, folder, _ = commands[name]
        if passed not in subprocess.check_output([*map(str, words)], cwd=folder, text=True, stderr=subprocess.STDOUT):
            sys.exit(f"{name} did not pass the sample solution.")
    rounds = [[command.run().seconds for command in commands.values()] for _ in range(3 * bench.runs)]
    medians = dict(zip(commands, map(statistics.median, zip(*rounds, strict=True)), strict=True))
    table("Grader", "ms", "Ratio")
    for name, seconds in medians.items():
        row(name, round(seconds * 1000), f"{seconds / medians['plain pytest']:.2f}")
    bench.judged("grade lesson1 over okpy", medians["`grade lesson1`"] / medians["okpy, local"], 1)


def _targets(lesson: Lesson) -> tuple[float | None, float | None]:
    """For the sample solution, and for a wrong answer."""
    by_level = {"Basics": (2, 3), "Concurrency": (5, 3), "Distributed": (5, None)}
    return {"counter": (1.25, 3), "shortener": (15, None)}.get(lesson.id, by_level.get(lesson.level, (None, None)))


def lessons(bench: Bench) -> None:
    table(
        "Lesson", "Sample", "Slowest right", "Median wrong", "Slowest wrong", "Median search", "Slowest search", "MiB"
    )
    for lesson in COURSE.lessons:
        rights, mistakes = (list(answer_files(lesson, bench.scratch, kind).values()) for kind in ("right", "mistake"))
        kinds = rights, random.Random(0).sample(mistakes, min(len(mistakes), WRONG_ANSWERS))
        right, wrong = (
            [(command, command.run()) for command in (grade(lesson.id, "--file", it, status=status) for it in files)]
            for files, status in zip(kinds, (0, 1), strict=True)
        )
        chosen = [grade(lesson.id, "--file", lesson.solution), max(right, key=lambda it: it[1].seconds)[0]]
        measured = [bench.ratio(command) for command in chosen]
        for until in ("first_output", "seconds"):
            wrong.sort(key=lambda it, until=until: getattr(it[1], until))
            chosen += [wrong[len(wrong) // 2][0], wrong[-1][0]]
            measured += [bench.ratio(command, until=until) for command in chosen[-2:]]
        (sample, shown), searched = _targets(lesson), 6 if lesson.level == "Basics" else 25
        targets = sample, 25 if lesson.id in ("thread_safe", "layered") else None, shown, shown, searched, searched
        names = [f"{lesson.id}, {Path(str(command.words[-1])).name}" for command in chosen]
        cells = map(bench.judged, names, (ratio for ratio, _ in measured), targets)
        memory = max(mebibytes for _, mebibytes in measured)
        bench.judged(f"{lesson.id}, MiB", memory, MEMORY_TARGET)
        row(f"{lesson.number} `{lesson.id}`", *cells, round(memory))


def everything(bench: Bench) -> None:
    work = _with_answers(bench.scratch / "all", COURSE.lessons, lambda lesson: lesson.solution.read_text())
    table("Command", "Ratio")
    row("`grade all`", bench.judged("grade all", bench.ratio(grade("all", "--workspace", work), 3)[0], 30))


def _with_answers(folder: Path, chosen: Sequence[Lesson], pick: Callable[[Lesson], str], mark: str = "") -> Path:
    folder.mkdir(parents=True)
    for lesson in chosen:
        (folder / f"{lesson.id}.py").write_text(pick(lesson) + mark)
    return folder


def watch(bench: Bench) -> None:
    table("Watching", "Save to verdict", "MiB at save 20", "MiB at the last")
    for lesson in COURSE.lessons[:7]:
        work = _with_answers(bench.scratch / f"watch-{lesson.id}", [lesson], lambda lesson: lesson.solution.read_text())
        saves, waits, memory = SAVES if lesson.number == 1 else 40, [], []
        words = [ROOT / "grade", "watch", lesson.id, "--workspace", work]
        with subprocess.Popen(words, stdout=subprocess.PIPE, env=ENVIRONMENT, text=True) as process:
            assert process.stdout
            for save in range(saves + 1):
                start = time.perf_counter()
                next(line for line in process.stdout if line.startswith("Watching"))
                waits.append(time.perf_counter() - start)
                if save in (20, saves):
                    family = [parent := psutil.Process(process.pid), *parent.children()]
                    memory.append(sum(each.memory_info().rss for each in family) / 2**20)
                # Saves must fall at all points of the polling cycle.
                time.sleep(save % 20 / 1000)
                with (work / f"{lesson.id}.py").open("a") as file:
                    file.write("#\n")
            process.terminate()
            process.communicate()
        ratio = statistics.median(waits[1:]) / bench.baseline_seconds()
        judged = bench.judged(f"watch {lesson.id}", ratio, 0.5 if lesson.number == 1 else 1)
        row(f"{lesson.number}, {saves} saves", judged, *(f"{each:.1f}" for each in memory))


def batch(bench: Bench) -> None:
    known = functools.cache(known_answers)

    def answer(student: int, some_wrong: bool, lesson: Lesson) -> str:
        is_wrong = some_wrong and (student + lesson.number) % 4 == 0
        answers = known(lesson, "mistake" if is_wrong else "right")
        return answers[student // 4 % len(answers)].source

    table(f"Class, {JOBS} at once", "Baseline runs a student", "Target", "MiB")
    for students, count, some_wrong, target in CLASSES:
        folder, chosen = bench.scratch / f"class-{students}-{count}-{some_wrong}", COURSE.lessons[:count]
        for number in range(students):
            pick = functools.partial(answer, number, some_wrong)
            _with_answers(folder / "in" / f"s{number}", chosen, pick, f"# {number}\n")
        options = [word for lesson in chosen for word in ("--lesson", lesson.id)]
        before = bench.baseline_seconds(JOBS)
        run = grade("batch", folder / "in", "--out", folder / "out", "--jobs", JOBS, *options).run()
        ratio = run.seconds / students / statistics.mean([before, bench.baseline_seconds(JOBS)])
        name = f"{students:,} students, {'lesson 1' if count == 1 else f'lessons 1 to {count}'}"
        name += ", a quarter wrong" if some_wrong else ", all right"
        row(name, bench.judged(name, ratio, target), target, round(run.mebibytes))


def simulate(bench: Bench) -> None:
    table("Rows simulated", "Ratio")
    for rows in (10_000, 100_000, 1_000_000):
        path = bench.scratch / f"{rows}.csv"
        with path.open("w") as file:
            # Line by line, as a process that we start later inherits our peak memory as its own.
            file.writelines(f"{n / 100},u{n % 50},{n % 3 + 1}\n" for n in range(rows))
        command = grade("simulate", "3", "--traffic", path, "--file", COURSE.lesson("3").solution)
        row(f"{rows:,}", f"{bench.ratio(command, 3)[0]:.1f}")


SECTIONS = {section.__name__: section for section in (rivals, lessons, everything, watch, batch, simulate, site)}
