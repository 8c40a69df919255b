"""The commands for writing a course."""

import textwrap

import click

from grader.authoring.verify import verify_lesson
from grader.cli.context import Context, lesson_names, places
from grader.report.progress import tracked
from grader.worker.client import in_parallel


@click.command()
@click.argument("names", metavar="[LESSON]...", nargs=-1, shell_complete=lambda _, __, typed: lesson_names(typed))
@click.option("--repeat", type=click.IntRange(1), default=1, metavar="N", help="Find verdicts that vary in N runs.")
@click.option("--write-output", is_flag=True, help="Write the expected output from the sample solution.")
@places
@click.pass_obj
def verify(context: Context, names: tuple[str, ...], repeat: int, write_output: bool) -> int:
    """Prove that the course is sound."""
    lessons = [context.course.lesson(name) for name in names] or context.course.lessons
    running = in_parallel(lambda worker, lesson: verify_lesson(worker, lesson, repeat, write_output), lessons)
    verifications = list(tracked(running, len(lessons), "Verifying"))
    for each in verifications:
        counts = f"{each.right} right answers, {each.wrong} wrong answers, {each.examples} examples"
        if each.problems:
            context.say(f"✗ {each.lesson.id}", "red")
            for problem in each.problems:
                context.say(textwrap.indent(problem, "  "))
        elif each.left_out:
            context.say(f"? {each.lesson.id}: left out. {each.left_out}", "yellow")
        else:
            context.say(f"✓ {each.lesson.id}: {counts}", "green")
    problems = sum(len(each.problems) for each in verifications)
    context.say(f"{problems} problem{'s' * (problems != 1)}." if problems else "No problems.")
    return 2 if problems else 0
