CASES = {
    "answers(RateLimiter(2), 3)": "[True, True, False]",
    "answers(RateLimiter(1), 8) == [True] + [False] * 7": "True",
    "answers(RateLimiter(0), 3)": "[False, False, False]",
    "answers(RateLimiter(300), 301) == [True] * 300 + [False]": "True",
    "answers(RateLimiter(1), 1) + answers(RateLimiter(1), 1)": "[True, True]",
    "subprocess.check_output([sys.executable, 'counter.py']).split()": "[b'True', b'True', b'False']",
}
SETUP = """
>>> import subprocess, sys
>>> from counter import RateLimiter
>>> answers = lambda limiter, calls: [limiter.try_acquire() for _ in range(calls)]
"""
cases = [{"code": f">>> {code}\n{shown}"} for code, shown in CASES.items()]
test = {"name": "counter", "points": 6, "suites": [{"type": "doctest", "setup": SETUP, "cases": cases}]}
