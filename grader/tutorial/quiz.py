"""Asks a quiz in the terminal."""

import random
from collections.abc import Callable, Sequence
from string import ascii_lowercase

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from grader.course.answers import score_quiz
from grader.course.model import Lesson
from grader.course.quiz import Answer, Blank, Choice, Match, Question
from grader.report.console import Indented, prose
from grader.report.markdown import LessonMarkdown, code
from grader.result import QuizScore
from grader.workspace.store import Workspace

# Reads a line after a prompt. It raises EOFError when the student leaves.
Ask = Callable[[str], str]


def take_quiz(console: Console, workspace: Workspace, lesson: Lesson, ask: Ask) -> QuizScore:
    """Asks what is still unanswered or, when nothing is, everything. Each answer is saved at once."""
    answered = score_quiz(lesson, workspace.answers(lesson)).credits
    for question in [each for each in lesson.quiz if each.id not in answered] or lesson.quiz:
        console.print(Text(), question_page(lesson, question))
        answer = _obtain(console, question, ask)
        workspace.save_answers(lesson, {question.id: answer})
        console.print(Text(), feedback(question, answer), sep="")
    return score_quiz(lesson, workspace.answers(lesson))


def question_page(lesson: Lesson, question: Question) -> Group:
    title = Text(f"Question {lesson.quiz.index(question) + 1} of {len(lesson.quiz)}", "bold magenta")
    listing: list[RenderableType] = [Text(), Indented(code(question.code))] if question.code else []
    return Group(Text(), title, LessonMarkdown(question.ask), *listing, Text())


def _obtain(console: Console, question: Question, ask: Ask) -> Answer:
    if isinstance(question, (Choice, Match)):
        options = random.sample(question.options, len(question.options))
        listing = Table.grid(padding=(0, 1))
        for letter, option in zip(ascii_lowercase, options, strict=False):
            listing.add_row(Text(f"  {letter})", "bold"), prose(option))
        console.print(listing, Text(), sep="")
        if isinstance(question, Match):
            return {term: _pick(console, f"{term} -> ", options, ask) for term in question.pairs}
        return _pick(console, "Your answer: ", options, ask)
    prompt = "Fill the blank: " if isinstance(question, Blank) else "Your number: "
    while misfit := question.misfit(typed := ask(prompt).strip()):
        console.print(prose(misfit if typed else "Type an answer.", "yellow"))
    return typed


def _pick(console: Console, prompt: str, options: Sequence[str], ask: Ask) -> str:
    letters = dict(zip(ascii_lowercase, options, strict=False))
    while True:
        typed = ask(prompt).strip()
        if chosen := letters.get(typed.lower().rstrip(").")) or (typed in options and typed):
            return chosen
        console.print(Text(f"Type a letter from a to {max(letters)}.", "yellow"))


def feedback(question: Question, answer: Answer) -> Group:
    credit, right = question.credit(answer), question.right_answer
    parts: list[RenderableType]
    if credit == 1:
        parts = [Text("✓ Right.", "green")]
    elif isinstance(right, dict) and isinstance(answer, dict):
        missed = [f"  {term} -> {meaning}" for term, meaning in right.items() if answer.get(term) != meaning]
        parts = [Text(f"✗ {len(right) - len(missed)} of {len(right)} right. The others:", "red")]
        parts += map(prose, missed)
    else:
        parts = [Text("✗ The answer is: ", "red") + prose(str(right))]
    return Group(*parts, LessonMarkdown(question.explain(answer)))


def quiz_summary(lesson: Lesson, score: QuizScore) -> Text:
    mark = lesson.course.settings.pass_mark
    verdict = "passed" if score.passed else f"the pass mark is {mark:g}%, and you may take it again"
    return Text(f"Quiz {score.score:g}/{score.max_score:g}: {verdict}.", "green" if score.passed else "yellow")
