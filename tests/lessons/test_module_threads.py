"""A thread that a module starts as it is imported must be running in every part of a check."""

from tests.support import solution, told

ON_A_WORKER = """
import queue, threading
jobs = queue.Queue()
def serve():
    while True:
        work, answer = jobs.get()
        answer.put(work())
def on_worker(method):
    def call(*args):
        jobs.put((lambda: method(*args), answer := queue.Queue()))
        return answer.get()
    return call
threading.Thread(target=serve, daemon=True).start()
RateLimiter.try_acquire = on_worker(RateLimiter.try_acquire)
"""


def test_a_limiter_that_is_served_by_the_modules_thread_passes(graded):
    result = graded("thread_safe", solution("thread_safe") + ON_A_WORKER)
    assert result.passed, told(result)
