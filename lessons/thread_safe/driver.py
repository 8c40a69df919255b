"""Runs beside the student's code."""

import threading
from contextlib import suppress

from grader.demo import clock
from lessons._shared.paths import lines_counted, sizes_worth_racing


def limits_worth_racing(kind, least, most):
    return sizes_worth_racing(lambda size: kind(size).try_acquire(), least, most)


def large_limits_that_differ(kind, least, most):
    """Those above `least` from which a thread's first two calls take another path."""

    def exercise(size):
        limiter = kind(size)
        for _ in range(2):
            limiter.try_acquire()

    is_quick_to_make = lines_counted(kind, 2) >= lines_counted(kind, least)
    return sizes_worth_racing(exercise, least, most)[1:] if is_quick_to_make else []


def after_threads(count, kind, *args):
    """A limiter that has had one call from each of `count` threads, one after another."""
    limiter = kind(*args)
    for _ in range(count):
        thread = threading.Thread(target=limiter.try_acquire)
        thread.start()
        thread.join()
    return limiter


def numbers_in(limiter):
    return {name: it for name, it in getattr(limiter, "__dict__", {}).items() if type(it) in (int, float)}


def count_after_one_call(kind, most):
    """The numbers in a limiter that is too large to use up. None unless they are sure to say how much is left."""
    with suppress(Exception):
        small, large = kind(2), kind(10_000)
        is_plain = all(
            type(it) in (int, float) or type(it).__name__.lower() in ("lock", "rlock") for it in vars(large).values()
        )
        if not is_plain or max(map(abs, numbers_in(large).values())) > 2**64:
            return None
        if lines_counted(kind, 2) != lines_counted(kind, 10_000):
            return None
        # If the numbers are all that it knows, putting them back undoes its calls.
        new = numbers_in(small)
        for _ in range(2):
            if [small.try_acquire() for _ in range(3)] != [True, True, False]:
                return None
            vars(small).update(new)
        limiter = kind(most)
        states = [numbers_in(limiter), *(limiter.try_acquire() and numbers_in(limiter) for _ in range(2))]
        if states[0] != states[1] != states[2]:
            return states[1]
    return None


def answers_behind_a_stall(kind, args, crowd, seconds, turns):
    """Stalls each thread of a crowd when it first stores an attribute, and returns the answers.

    The clock's one jump in a race outlasts one timeout. This also outlasts code that tries again, as each
    waiting thread gets a turn whenever the clock moves.
    """
    if not isinstance(kind, type):
        return []
    resume, answers = threading.Event(), []

    store = kind.__setattr__

    def stall_then_store(self, name, value):
        if threading.current_thread() in threads:
            resume.wait()
        store(self, name, value)

    def request():
        # As in a race, a call that raises after so long a wait has hit its own safety net.
        with suppress(Exception):
            answers.append(shared.try_acquire())

    threads = [threading.Thread(target=request) for _ in range(crowd)]
    kind.__setattr__ = stall_then_store
    shared = kind(*args)
    for thread in threads:
        thread.start()
    for _ in range(turns):
        clock.advance(seconds / turns)
    resume.set()
    clock.advance(1)
    return answers
