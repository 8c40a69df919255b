"""`grade LESSON`, `grade all` and `grade list`."""

import importlib
from collections.abc import Sequence
from pathlib import Path

import click

from grader.cli.context import Context, file_option, json_option, lessons_option, places, print_json
from grader.cli.waiting import showing_progress
from grader.course.model import COMMANDS, Lesson
from grader.course.versions import checks_version
from grader.files import write_whole
from grader.grading.grade import grade
from grader.grading.review import reviewed
from grader.hosts.keeper import Keeper, in_parallel
from grader.result import Result, mean_score
from grader.workspace.standing import course_total, current_lesson, standing, standings


@click.command()
@file_option
@json_option
@click.option("--verbose", "-v", is_flag=True, help="Show every failure in full.")
@places
@click.pass_context
def lesson(click_context: click.Context, file: Path | None, as_json: bool, verbose: bool) -> int:
    """Grade your file for this lesson."""
    context: Context = click_context.obj
    chosen = context.course.lesson(str(click_context.info_name), tuple(COMMANDS))

    def prepare() -> None:
        if not file:
            checks_version(chosen)
        importlib.import_module("grader.report.data" if as_json else "grader.report.terminal")

    with showing_progress(context.keeper, "Grading"):
        if file:
            result = grade(context.keeper, chosen, file, {}, prepare)
        else:
            result = context.workspace.grade(context.keeper, chosen, prepare)
    if not result.failures:
        # It has nothing left to do, and can end while we draw.
        context.keeper.cancel()
    if not as_json:
        from grader.report.terminal import draw_opening

        context.console.print(draw_opening(result, context.console.width))
    with showing_progress(context.keeper, "Looking for the cause"):
        result = reviewed(context.keeper, chosen, result)
    if not file:
        context.workspace.record(chosen, result)
    if as_json:
        from grader.report.data import as_data

        print_json(as_data(result))
    else:
        from grader.report.terminal import draw_conclusion

        context.console.print(draw_conclusion(result, verbose))
        if not file and result.failures and not result.is_starter:
            context.say(f"To watch it fail, line by line: {context.command} debug {chosen.name}", "dim")
        if not file and (command := _next_step(chosen, result)):
            context.say(f"Next: {context.command} {command}")
    return result.exit_status


def _next_step(lesson: Lesson, result: Result) -> str | None:
    if result.failures:
        return f"{'show' if result.is_starter else 'hint'} {lesson.name}"
    if not result.passed:
        return None
    if result.quiz.outdated or not result.quiz.passed:
        return f"quiz {lesson.name}"
    later = lesson.course.lessons[lesson.number :]
    return f"show {later[0].name}" if later else "list"


def grade_everything(context: Context, with_diagnosis: bool, names: Sequence[str] = ()) -> list[Result]:
    from grader.report.progress import tracked

    workspace = context.workspace

    def grade_one(keeper: Keeper, lesson: Lesson) -> Result:
        result = workspace.grade(keeper, lesson)
        return reviewed(keeper, lesson, result, with_diagnosis and not result.is_starter)

    lessons = context.lessons(names)
    results = tracked(in_parallel(grade_one, lessons), len(lessons), "Grading")
    return [workspace.record(each, result, False) for result, each in zip(results, lessons, strict=True)]


@click.command("all")
@lessons_option
@json_option
@click.option("--junit", type=click.Path(path_type=Path), metavar="XML", help="Also write JUnit XML, for CI.")
@places
@click.pass_obj
def grade_all(context: Context, names: tuple[str, ...], as_json: bool, junit: Path | None) -> int:
    """Grade every lesson."""
    results = grade_everything(context, bool(as_json or junit or names), names)
    total = mean_score([result.score for result in results])
    if junit:
        from grader.outputs import replacing
        from grader.report.junit import as_junit

        with replacing(junit, "all"):
            write_whole(junit, as_junit(context.course.settings.title, results))
    if as_json:
        from grader.report.data import as_data

        passed = all(result.passed for result in results)
        print_json({"passed": passed, "score": total, "max_score": 100, "lessons": [*map(as_data, results)]})
    elif names:
        from grader.report.terminal import draw_result

        for result in results:
            context.console.print(draw_result(result, context.console.width), "", sep="")
        context.say(f"Mean of these lessons: {'undecided' if total is None else f'{total:g}/100'}", "bold")
    else:
        _show_standings(context)
    statuses = {result.exit_status for result in results}
    return 1 if 1 in statuses else max(statuses)


@click.command("list")
@json_option
@places
@click.pass_obj
def list_lessons(context: Context, as_json: bool) -> None:
    """Show the lessons and your progress."""
    if not as_json:
        return _show_standings(context)
    everything = standings(context.workspace)
    lessons = [
        {"lesson": each.lesson.id, "number": each.lesson.number, "state": each.state, "score": each.score}
        for each in everything
    ]
    print_json({"score": course_total(everything), "max_score": 100, "lessons": lessons})


def _show_standings(context: Context) -> None:
    from grader.tutorial.standings import draw_standings

    workspace = context.workspace
    current = current_lesson(workspace)
    context.console.print(draw_standings(workspace, current))
    for each in standings(workspace):
        if each.quiz.outdated:
            name = each.lesson.name
            context.say(f"The quiz of {name} has changed since you took it: {context.command} quiz {name}", "yellow")
    step = {"not started": "show ", "quiz to do": "quiz "}.get(standing(workspace, current).state, "")
    context.say(f"Next: {context.command} {step}{current.name}")
