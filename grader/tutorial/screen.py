"""The whole terminal: a header, a body that scrolls, a footer of keys, and single key presses."""

import codecs
import os
import re
import select
import signal
import sys
import termios
import tty
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console, RenderableType
from rich.control import Control
from rich.segment import Segment, Segments
from rich.text import Text

ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-9;]*[A-Za-z~]|O[A-Z])|.", re.DOTALL)
NAMES = {"\r": "enter", "\n": "enter", "\x7f": "backspace", "\b": "backspace", "\x1b": "esc", " ": "space"}
NAMES |= {
    f"\x1b{lead}{letter}": name
    for lead in "[O"
    for letter, name in zip("ABCD", ("up", "down", "right", "left"), strict=True)
}
NAMES |= {"\x1b[5~": "page up", "\x1b[6~": "page down"}
END_OF_INPUT = "\x04"
MAX_WIDTH = 100
Keys = Sequence[tuple[str, str]]
Lines = list[list[Segment]]


class Screen:
    def __init__(self, console: Console) -> None:
        self.console = console
        self.scroll = 0
        self.has_more = False
        self._fd = sys.stdin.fileno()
        self._normal = termios.tcgetattr(self._fd)
        self._decoder = codecs.getincrementaldecoder(sys.stdin.encoding)("replace")
        self._pressed: deque[str] = deque()
        self._page = 1
        self._size = console.size

    @contextmanager
    def taken(self) -> Iterator["Screen"]:
        def suspend(*_: object) -> None:
            with self.released():
                os.kill(os.getpid(), signal.SIGSTOP)
            self._pressed.append("redraw")

        def end(*_: object) -> None:
            raise KeyboardInterrupt

        handlers = {signal.SIGTSTP: suspend, signal.SIGTERM: end, signal.SIGHUP: end}
        before = {number: signal.signal(number, handler) for number, handler in handlers.items()}
        try:
            self._take()
            yield self
        finally:
            self._release()
            for number, handler in before.items():
                signal.signal(number, handler)

    @contextmanager
    def released(self) -> Iterator[None]:
        """Gives the terminal back as it was, for an editor or the student's program."""
        self._release()
        try:
            yield
        finally:
            self._take()

    def _take(self) -> None:
        tty.setcbreak(self._fd, termios.TCSANOW)
        self.console.set_alt_screen(True)
        self.console.show_cursor(False)

    def _release(self) -> None:
        self.console.show_cursor(True)
        self.console.set_alt_screen(False)
        termios.tcsetattr(self._fd, termios.TCSANOW, self._normal)

    @property
    def width(self) -> int:
        return min(self.console.width, MAX_WIDTH)

    def lines(self, renderable: RenderableType) -> Lines:
        return self.console.render_lines(renderable, self.console.options.update(width=self.width), pad=False)

    def room(self, keys: Keys) -> int:
        """The lines that are left for the body."""
        return max(self.console.height - 2 - len(self._footer(keys)), 1)

    def _footer(self, keys: Keys) -> list[Text]:
        rows = [Text()]
        for key, meaning in keys:
            entry = Text.assemble((key, "bold cyan"), f" {meaning}  ")
            if rows[-1] and rows[-1].cell_len + entry.cell_len - 2 > self.width:
                rows.append(Text())
            rows[-1] += entry
        for row in rows:
            row.rstrip()
        return rows

    def draw(self, header: Text, body: RenderableType, keys: Keys) -> None:
        self._size, self._page = self.console.size, self.room(keys)
        content = self.lines(body)
        self.scroll = max(min(self.scroll, len(content) - self._page), 0)
        visible = content[self.scroll : self.scroll + self._page]
        below = len(content) - self.scroll - len(visible)
        self.has_more = below > 0
        more = f" {below} more line{'s' * (below > 1)}: space or ↓ " if below else " ↑ for more " * bool(self.scroll)
        rule = Text.assemble(("──", "dim"), (more, "yellow"), ("─" * self.width, "dim"))
        frame = [self._one_line(header), *visible, *[[] for _ in range(self._page - len(visible))]]
        frame += map(self._one_line, [rule, *self._footer(keys)])
        # Each line is overwritten and then cleared to its end, so nothing flickers.
        segments = [Control.home().segment]
        for number, line in enumerate(frame[: self.console.height]):
            ending = "\x1b[K" if Segment.get_line_length(line) < self.console.width else ""
            segments += [Segment("\n" * bool(number)), *line, Segment(ending, None, [])]
        self.console.print(Segments(segments), end="", crop=False)

    def _one_line(self, text: Text) -> list[Segment]:
        text.truncate(self.width, overflow="crop")
        return self.lines(text)[0]

    def key(self, timeout: float) -> str | None:
        """The next key, "redraw" after a resize, or None when the time is up. End of input raises EOFError."""
        if not self._pressed and select.select([self._fd], [], [], timeout)[0]:
            if not (typed := os.read(self._fd, 4096)):
                raise EOFError
            self._pressed += ESCAPE_SEQUENCE.findall(self._decoder.decode(typed))
        if not self._pressed:
            return "redraw" if self.console.size != self._size else None
        if (key := self._pressed.popleft()) == END_OF_INPUT:
            raise EOFError
        return NAMES.get(key, key)

    def scrolled(self, key: str) -> bool:
        """Scrolls, if that is what the key does."""
        page = max(self._page - 2, 1)
        moves = {"up": -1, "down": 1, "page up": -page, "page down": page, "space": page, "redraw": 0}
        self.scroll += moves.get(key, 0)
        return key in moves
