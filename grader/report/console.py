"""The terminal, and the rule that nobody's text can give it orders."""

import re
import sys
from collections.abc import Iterator
from typing import TextIO

from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment
from rich.text import Text
from rich.theme import Theme

THEME = Theme(
    {
        "passed": "green",
        "failed": "red",
        "skipped": "dim",
        "undecided": "yellow",
        "code": "cyan",
        "markdown.code": "cyan",
    }
)
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
PLAIN = str.maketrans(
    {
        "✓": "+",
        "✗": "x",
        "←": "<-",
        "→": "->",
        "↑": "^",
        "↓": "v",
        "·": "-",
        "█": "#",
        **dict.fromkeys("▁▂▃", "_"),
        **dict.fromkeys("▄▅▆▇", "="),
        "░": ".",
        "─": "-",
        "…": "~",
    }
)
MARKS = {"passed": "✓", "failed": "✗", "skipped": "-", "undecided": "?"}


class _AsciiStream:
    """Spells our symbols in ASCII, for a console that cannot show them."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        encoding = self._stream.encoding
        return self._stream.write(text.translate(PLAIN).encode(encoding, "replace").decode(encoding))

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)


def make_console(stream: TextIO | None = None, width: int | None = None) -> Console:
    stream = stream or sys.stdout
    if not (stream.encoding or "utf").lower().startswith("utf"):
        stream = _AsciiStream(stream)  # type: ignore[assignment]
    return Console(file=stream, width=width, theme=THEME, markup=False, highlight=False, emoji=False)


class Indented:
    """Two spaces in, with no padding on the right to clutter a file or a paste."""

    def __init__(self, body: RenderableType, style: str = "none") -> None:
        self._body, self._style = body, style

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        inner = options.update(width=max(options.max_width - 2, 4), height=None)
        for line in console.render_lines(self._body, inner, style=console.get_style(self._style), pad=False):
            yield from (Segment("  " if any(part.text for part in line) else ""), *line, Segment.line())


def inert(text: str) -> str:
    return CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def literal(text: str, style: str = "") -> Text:
    return Text(inert(text), style=style)


def prose(text: str, style: str = "") -> Text:
    """Text in which `backticks` mark code."""
    styled = literal(text, style)
    styled.highlight_regex(r"`[^`\n]+`", "code")
    return styled
