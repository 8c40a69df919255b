"""`grade report` and `grade pack`."""

from pathlib import Path

import click

from grader.classroom.pack import pack as pack_workspace
from grader.cli.context import Context, places
from grader.cli.grading import grade_everything
from grader.errors import GradeError
from grader.files import shown, write_whole
from grader.result import mean_score
from grader.web.pages import render

out_option = click.option("--out", "-o", type=click.Path(path_type=Path, dir_okay=False), help="The file to write.")


def _target(context: Context, out: Path | None, name: str) -> Path:
    target = out or context.workspace.root / name
    if target.exists() and target.suffix != Path(name).suffix:
        raise GradeError(f"That would overwrite {shown(target)}. Give a name that ends in {Path(name).suffix}.")
    return target


@click.command()
@out_option
@places
@click.pass_obj
def report(context: Context, out: Path | None) -> None:
    """Write your results as one web page."""
    target = _target(context, out, "report.html")
    results = grade_everything(context, with_diagnosis=True)
    title, total = f"{context.course.settings.title}: your results", mean_score([each.score for each in results])
    write_whole(target, render("results.html", title=title, results=results, total=total, notes=[]))
    context.say(f"Wrote {shown(target)}")


@click.command()
@out_option
@places
@click.pass_obj
def pack(context: Context, out: Path | None) -> None:
    """Make one zip to hand in."""
    target = _target(context, out, "submission.zip")
    names = pack_workspace(context.workspace, target)
    context.say(f"Wrote {shown(target)}, with {', '.join(names) or 'nothing in it: no file has been edited yet'}.")
