import pytest

from tests.support import told

CHECKS = "def test_go(student): student.go()"
HEAD = "import threading, time\nlock, items = threading.Lock(), list(range(5000))\ndef go():\n"
ENDLESS = {
    "yields": "    while items: time.sleep(0)",
    "awaits the clock": "    end = time.time() + 1\n    while time.time() < end: time.sleep(0)",
    "tries a lock": "    lock.acquire()\n    while not lock.acquire(False): pass",
    "in two threads": "    threads = [threading.Thread(target=spin) for _ in range(2)]\n"
    "    [it.start() for it in threads]; threads[0].join()\ndef spin():\n    while items: time.sleep(0)",
}
ENDING = {
    "makes progress": "    while items: items.pop(); time.sleep(0)",
    "counts": "    for _ in range(5000): time.sleep(0)",
    "yields once in each call": "    for _ in items: (lambda: time.sleep(0))()",
    "awaits another thread": "    def work():\n        while not lock.acquire(False): pass\n"
    "    lock.acquire(); (thread := threading.Thread(target=work)).start()\n"
    "    time.sleep(1); lock.release(); thread.join()",
    "tries until a deadline": "    lock.acquire(); end = time.time() + 5\n"
    "    while time.time() < end: lock.acquire(timeout=0.001)",
}


@pytest.mark.parametrize("body", ENDLESS.values(), ids=ENDLESS)
def test_spinning_alone_fails_before_the_cpu_limit(checked, body):
    result = checked(CHECKS, HEAD + body)
    assert "a loop that never ends here" in told(result)
    assert body.splitlines()[-1].strip() in told(result)
    assert not result.hit_a_limit


@pytest.mark.parametrize("body", ENDING.values(), ids=ENDING)
def test_a_loop_that_gets_somewhere_is_left_alone(checked, body):
    assert checked(CHECKS, HEAD + body).passed


def test_the_top_level_may_await_the_clock(checked):
    assert checked(CHECKS, HEAD + "    pass\nend = time.time() + 1\nwhile time.time() < end: time.sleep(0)").passed
