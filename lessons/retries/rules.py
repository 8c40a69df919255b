"""The task's rules, applied to what the server saw of one call. Waits are random, so each has only bounds."""

from typing import NamedTuple

from grader.checks import Table, format_answer, timeline
from lessons.retries.driver import Attempt, Call, Policy, Reply, Seen

ROUNDING = 0.002
IDEMPOTENT = ("GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE")


class Budget:
    """The reference for RetryBudget."""

    def __init__(self, capacity: int, calls_per_retry: int) -> None:
        self.price = calls_per_retry
        self.most = self.deposits = capacity * calls_per_retry

    def deposit(self) -> None:
        self.deposits += self.deposits < self.most

    def try_withdraw(self) -> bool:
        granted = self.deposits >= self.price
        self.deposits -= self.price * granted
        return granted

    def notes(self) -> dict[str, str]:
        whole, part = divmod(self.deposits, self.price)
        return {"tokens before": f"{whole} + {part}/{self.price}" if part else str(whole)}


class Problem(NamedTuple):
    rule: str
    # How many attempts it takes to show it.
    attempts: int
    words: str


def seconds(time: float) -> str:
    return f"{time:.3f}".rstrip("0").rstrip(".") + " s"


def name_of(reply: Reply) -> str:
    if isinstance(reply.outcome, int):
        return str(reply.outcome) + " (false in an `if`)" * reply.is_false
    return reply.outcome.__name__ + (f" from {reply.cause.__name__}" if reply.cause else "")


def may_retry(method: str, reply: Reply) -> bool:
    outcome = reply.outcome
    if isinstance(outcome, int):
        return outcome == 429 or (outcome in (502, 503, 504) and method in IDEMPOTENT)
    return issubclass(outcome, (ConnectionError, TimeoutError) if method in IDEMPOTENT else ConnectionRefusedError)


def asked_by(reply: Reply, attempt: Attempt) -> float:
    if isinstance(reply.retry_after, str):
        return float(reply.retry_after) if reply.retry_after.isdigit() else 0
    return max(attempt.date_ahead, 0)


class Story(NamedTuple):
    """One call, and what came of it. Attempts are numbered from 1."""

    policy: Policy
    call: Call
    seen: Seen

    def ceiling(self, number: int) -> float:
        return min(self.policy.cap, self.policy.base * 2 ** (number - 1))

    def asked(self, number: int) -> float:
        return asked_by(self.call.reply(number - 1), self.seen.attempts[number - 1])

    def wait(self, number: int) -> float:
        return self.seen.attempts[number].began - self.seen.attempts[number - 1].ended

    def share(self, number: int) -> float:
        """Where the wait after this attempt lies, from 0 for the shortest allowed to 1 for the longest."""
        return (self.wait(number) - self.asked(number)) / self.ceiling(number)

    def problem(self, waits: bool, timeouts: bool) -> Problem | None:
        """The first rule broken. Waits and timeouts are optional, so that one fault does not fail every check."""
        attempts = self.seen.attempts
        if not attempts:
            return Problem("no attempt", 0, f"The call {self.seen.answer}, and never called `send`.")
        if attempts[0].began > ROUNDING:
            return Problem("late start", 1, "The first attempt must be made at once.")
        for number in range(1, len(attempts) + 1):
            if timeouts and (words := self._wrong_timeout(number)):
                return Problem("timeout", number, words)
            if number < len(attempts) and (problem := self._wrong_retry(number, waits)):
                return problem
        return self._wrong_end()

    def budget_problem(self) -> Problem | None:
        seen, made = self.seen, len(self.seen.attempts)
        if (seen.attempts[0].deposits_before, seen.deposits) != (1, 1):
            counts = f"{seen.attempts[0].deposits_before} before it, and {seen.deposits} in all"
            words = f"A call makes one deposit, before its first attempt. Yours made {counts}."
            return Problem(f"deposits {min(seen.deposits, 2)}", made, words)
        if seen.tokens != made - 1:
            words = f"Each retry costs one token, and nothing else does. Retries: {made - 1}. Tokens: {seen.tokens}."
            return Problem("token wasted" if seen.tokens >= made else "retry unpaid", made, words)
        return None

    def _wrong_timeout(self, number: int) -> str:
        attempt = self.seen.attempts[number - 1]
        left, given = self.policy.deadline - attempt.began, attempt.timeout
        if left < -ROUNDING or (isinstance(given, int | float) and abs(given - left) <= ROUNDING):
            return ""
        return f"{seconds(left)} are left until the deadline, but `send` was given {format_answer(given)}."

    def _reason_to_stop(self, number: int) -> tuple[str, str] | None:
        reply = self.call.reply(number - 1)
        if not may_retry(self.call.method, reply):
            return "not to be retried", f"{self.call.method} must not be retried after {name_of(reply)}."
        if number >= self.policy.attempts:
            return "too many", f"`attempts` is {self.policy.attempts}, and the first attempt counts as one."
        if number > self.call.tokens:
            return "over budget", "The budget has no token for this retry."
        return None

    def _wrong_retry(self, number: int, waits: bool) -> Problem | None:
        if reason := self._reason_to_stop(number):
            return Problem(reason[0], number + 1, reason[1])
        if self.seen.attempts[number].began > self.policy.deadline + ROUNDING:
            return Problem("past the deadline", number + 1, "This attempt began after the deadline.")
        least, wait = self.asked(number), self.wait(number)
        most = least + self.ceiling(number) + self.call.withdrawal_takes
        if waits and not least - ROUNDING <= wait <= most + ROUNDING:
            words = f"The wait before retry {number} must be from {seconds(least)} to {seconds(most)}."
            return Problem("too soon" if wait < least else "too late", number + 1, f"{words} It was {seconds(wait)}.")
        return None

    def _wrong_end(self) -> Problem | None:
        seen, made = self.seen, len(self.seen.attempts)
        last = seen.attempts[-1]
        latest = last.ended + self.asked(made) + self.ceiling(made)
        if not self._reason_to_stop(made) and latest < self.policy.deadline - ROUNDING:
            may = f"{self.call.method} may be retried after {name_of(self.call.reply(made - 1))}"
            return Problem("gave up", made, f"{may}, and attempts, time and tokens are left. Yours {seen.answer}.")
        if not seen.is_last_outcome:
            due = "return the response" if isinstance(self.call.reply(made - 1).outcome, int) else "raise the exception"
            return Problem("answer", made, f"The call should {due} of attempt {made}. Yours {seen.answer}.")
        if (idle := seen.ended - last.ended) > ROUNDING:
            words = f"The call waited {seconds(idle)} after its last attempt. Decide before you sleep."
            return Problem("slept for nothing", made, words)
        return None

    def table(self, attempts: int) -> Table:
        rows = []
        for index, attempt in enumerate(self.seen.attempts[:attempts]):
            reply = self.call.reply(index)
            header = reply.retry_after
            if isinstance(header, int):
                header = f"a date, {seconds(abs(attempt.date_ahead))} {'ahead' if header > 0 else 'ago'}"
            rows.append(
                {
                    "attempt": str(index + 1),
                    "at": seconds(attempt.began),
                    "takes": seconds(reply.takes) if reply.takes else "",
                    "gets": name_of(reply),
                    "Retry-After": (header or "")[:24],
                    "send also": "makes a call on this Retrier" * reply.calls_again,
                    "wall clock": f"set by {reply.wall_step:+g} s" if reply.wall_step else "",
                }
            )
        budget = f", with {self.call.tokens} in the budget" if self.call.tokens < self.policy.attempts else ""
        if takes := self.call.withdrawal_takes:
            budget += f", where `try_withdraw` takes {seconds(takes)}"
        return timeline(f"{self.call.method} through {caption(self.policy)}{budget}", rows, varying=("attempt", "at"))


def caption(policy: Policy) -> str:
    return "Retrier(" + ", ".join(f"{name}={value:.10g}" for name, value in policy._asdict().items()) + ")"
