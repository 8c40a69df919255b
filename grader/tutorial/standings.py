"""The list of lessons, with progress by level."""

from itertools import groupby

from rich.console import Group
from rich.text import Text

from grader.course.model import Lesson
from grader.files import shown
from grader.report.console import literal
from grader.workspace.standing import Standing, course_total, standings
from grader.workspace.store import Workspace

CELLS = {"complete": ("█", "green"), "quiz to do": ("▄", "green")}
STYLES = {"complete": "green", "failing": "red", "not started": "dim"}


def level_bar(level: list[Standing], counted: bool = True) -> Text:
    cells = (CELLS.get(each.state, ("░", "dim")) for each in level)
    done = sum(each.state == "complete" for each in level)
    return Text.assemble(*cells, f" {done}/{len(level)} complete" * counted)


def by_level(everything: list[Standing]) -> list[tuple[str, list[Standing]]]:
    return [(title, list(level)) for title, level in groupby(everything, lambda each: each.lesson.level)]


def lesson_lines(everything: list[Standing], current: Lesson) -> list[Text]:
    id_width = max(len(each.lesson.id) for each in everything)
    title_width = max(len(each.lesson.title) for each in everything)
    lines = []
    for title, level in by_level(everything):
        lines.append(Text.assemble(literal(title, "bold"), "  ", level_bar(level)))
        for each in level:
            lesson = each.lesson
            score = "" if each.score is None or (each.state.startswith("not") and not each.score) else each.score
            line = literal(f"{'>' if lesson is current else ' '} {lesson.number:>2}  ")
            line += literal(f"{lesson.title:<{title_width}}  ", "bold" if lesson is current else "")
            line.append(f"{lesson.id:<{id_width}}  ", "dim")
            line.append(f"{each.state:<11}", STYLES.get(each.state, "yellow"))
            line.append(f"{score:>6g}" if score != "" else "")
            line.rstrip()
            lines.append(line)
    return lines


def draw_standings(workspace: Workspace, current: Lesson) -> Group:
    everything = standings(workspace)
    total = course_total(everything)
    return Group(
        literal(f"{workspace.course.settings.title}: your files are in {shown(workspace.root)}"),
        *lesson_lines(everything, current),
        Text(f"Course total {'undecided' if total is None else f'{total:g}/100'}", "bold"),
    )
