"""Lesson text in the terminal."""

from collections.abc import Iterator
from typing import ClassVar

from rich.console import Console, ConsoleOptions, RenderableType
from rich.markdown import CodeBlock, Markdown, MarkdownElement
from rich.syntax import Syntax

from grader.errors import own_command
from grader.report.console import Indented, inert, literal


def code(source: str, language: str = "python", numbered: bool = False) -> Syntax:
    # The terminal's own colours suit a light background as well as a dark one.
    return Syntax(inert(source.rstrip()), language, theme="ansi_dark", word_wrap=True, line_numbers=numbered)


class _Fence(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[RenderableType]:
        if self.lexer_name == "output":
            for line in self.text.plain.rstrip().split("\n"):
                yield literal("  > ", "dim") + literal(line)
        else:
            yield Indented(code(self.text.plain, self.lexer_name))


class LessonMarkdown(Markdown):
    elements: ClassVar[dict[str, type[MarkdownElement]]] = {**Markdown.elements, "fence": _Fence}

    def __init__(self, text: str) -> None:
        super().__init__(inert(text.replace("`grade ", f"`{own_command()} ")), hyperlinks=False)
