"""The task's rules, applied to a log. Waiters may start in any order, so it follows the student's choices."""

import math
from itertools import islice, takewhile

from lessons.in_flight.driver import Event, Limits, Request

ROUNDING = 0.002


class Broken(Exception):
    """A rule that was broken, and how to say so."""

    def __init__(self, rule: str, words: str) -> None:
        self.rule, self.words = rule, words


def seconds(time: float) -> str:
    return f"{time:.3f}".rstrip("0").rstrip(".") + " s"


def name(number: int) -> str:
    return f"request {number + 1}"


class Referee:
    def __init__(self, limits: Limits, requests: list[Request]) -> None:
        self.limits, self.requests, self.now = limits, requests, 0.0
        # Each event so far, with how many were running and waiting before it.
        self.story: list[tuple[Event, int, int]] = []
        self.arrived: dict[int, float] = {}
        # When each wait runs out, oldest first.
        self.waiting: dict[int, float] = {}
        self.running: set[int] = set()
        self.started: set[int] = set()
        self.cancelled: set[int] = set()
        # Those whose `run` must end now, or whose job must be told to stop now, and why.
        self.due: dict[int, Broken] = {}
        # Those that came when a place was just being given up, so that either answer is right.
        self.borderline: set[int] = set()
        self.no_room: dict[int, str] = {}

    def first_broken(self, events: list[Event]) -> Broken | None:
        try:
            for event in events:
                self._pass_time(event.at)
                self.story.append((event, len(self.running), len(self.waiting)))
                getattr(self, "_" + event.what.replace(" ", "_"))(event.request)
            self._pass_time(math.inf)
        except Broken as broken:
            return broken
        return None

    def _pass_time(self, until: float) -> None:
        if until > self.now + ROUNDING:
            for broken in self.due.values():
                raise broken
            if self.waiting and len(self.running) < self.limits.limit:
                words = f"{name(next(iter(self.waiting)))} is left waiting, with {len(self.running)} running"
                raise Broken("idle slot", f"At {seconds(self.now)} a slot is free, yet {words}.")
        for number, ends in self.waiting.items():
            if until > ends + ROUNDING:
                raise Broken("waits on", f"At {seconds(ends)}, {name(number)} has waited `max_wait`. Refuse it then.")
            break
        self.now = until

    def _arrives(self, number: int) -> None:
        limit, reserved, max_waiting, max_wait = self.limits
        low, inside = self.requests[number].low, len(self.running) + len(self.waiting)
        room = limit - reserved if low else limit + max_waiting
        expiring = len(list(takewhile(lambda ends: ends <= self.now + ROUNDING, self.waiting.values())))
        earlier = takewhile(lambda it: self.arrived[it] < self.now - ROUNDING, self.waiting)
        # One that follows is no tie: the slot came back before the last `run` ended.
        waking = 0 if low or self.requests[number].follows else len(list(islice(earlier, limit - len(self.running))))
        self.arrived[number] = self.now
        if inside - expiring >= room:
            sum_ = "limit - reserved" if low else "limit + max_waiting"
            words = f"With {inside} inside, and `{sum_}` at {room}, {name(number)} must be refused at once."
            self.no_room[number], self.due[number] = words, Broken("not refused", words)
            return
        if inside + waking + len(self.due.keys() - self.no_room.keys()) >= room:
            self.borderline.add(number)
        self.waiting[number] = self.now + max_wait

    def _starts(self, number: int) -> None:
        if number in self.no_room:
            raise Broken("not refused", self.no_room[number])
        if number in self.started:
            raise Broken("twice", f"The job of {name(number)} was called twice.")
        if number not in self.waiting and number not in self.due:
            raise Broken("too late", f"The job of {name(number)} started after its `run` had ended.")
        if len(self.running) >= self.limits.limit:
            raise Broken("over the limit", f"That makes {len(self.running) + 1} running, which is over the limit.")
        # A cancellation that ties with the start may be lost, as `asyncio.wait_for` loses it before Python 3.12.
        self.due.pop(number, None)
        self.waiting.pop(number, None)
        self.running.add(number)
        self.started.add(number)

    def _ends(self, number: int) -> None:
        self.running.remove(number)
        self.due[number] = Broken("no answer", f"The job of {name(number)} has ended, but its `run` does not.")

    def _is_cancelled(self, number: int) -> None:
        # A job that is already stopping may be told again, or left to finish.
        if number in self.cancelled:
            return
        self.cancelled.add(number)
        if number in self.running or self.waiting.pop(number, None):
            what = "its job must be cancelled too" if number in self.running else "it must leave the line"
            self.due[number] = Broken("not cancelled", f"When {name(number)} is cancelled, {what}, at once.")

    def _is_told_to_stop(self, number: int) -> None:
        if number not in self.cancelled:
            words = f"Nobody cancelled {name(number)}, yet its job was cancelled."
            raise Broken("job cut short", f"{words} `max_wait` limits the wait for a slot, and not the job.")
        self.due.pop(number, None)

    def _is_refused(self, number: int) -> None:
        if number in self.started:
            raise Broken("refused after", f"The job of {name(number)} ran, so `run` must hand back its outcome.")
        waited = self.now - self.arrived[number]
        if number in self.cancelled and waited < self.limits.max_wait - ROUNDING:
            raise Broken("cancel hidden", f"As {name(number)} was cancelled, `run` must raise `CancelledError`.")
        if number in self.waiting and self.now < self.waiting[number] - ROUNDING:
            if waited > ROUNDING:
                raise Broken("refused early", f"After only {seconds(waited)} of its wait, {name(number)} was refused.")
            if number not in self.borderline:
                first = next(iter(self.waiting))
                if len(self.running) < self.limits.limit and first != number and self.arrived[first] == self.now:
                    words = f"A slot should be free, yet one request is left waiting and {name(number)} is refused."
                    raise Broken("refused with room", words)
                others = sum(self.arrived[it] < self.now or it < number for it in (*self.running, *self.waiting))
                raise Broken(
                    "refused with room", f"With {others} inside there was room, yet {name(number)} was refused."
                )
        self._leave(number)

    def _hands_back(self, number: int) -> None:
        self._leave(number)

    def _stops(self, number: int) -> None:
        if number not in self.cancelled:
            raise Broken("stopped", f"Nobody cancelled {name(number)}, yet `run` raised `CancelledError`.")
        self._leave(number)

    def _gives(self, number: int) -> None:
        if number in self.cancelled:
            due = "raise `CancelledError`"
        elif number in self.started:
            due = "raise its job's exception" if self.requests[number].raises else "return its job's result"
        else:
            due = "call the job or raise `Overloaded`"
        raise Broken("wrong answer", f"For {name(number)}, `run` must {due}. It gave {self.story[-1][0].detail}.")

    def _leave(self, number: int) -> None:
        self.waiting.pop(number, None)
        self.due.pop(number, None)
