"""A client uploads photos, one token each, and is told when to retry."""

import time

from gcra import Gcra

from grader.demo import now, step_wall_clock

limiter = Gcra(4, 0.5)


def upload(photos: int) -> None:
    decision = limiter.check(photos)
    verdict = "allowed" if decision.allowed else "denied"
    line = f"{now():5.2f} s  upload {photos}: {verdict:7}"
    line += f"  {float(decision.remaining):g} left"
    if not decision.allowed:
        line += f"  retry after {float(decision.retry_after):.2f} s"
    print(line)


print("Room for 4 photos, and one more every 2 s.")
upload(3)
time.sleep(0.5)
upload(3)
print("The denial cost nothing, so a smaller upload still fits.")
upload(1)
print("Someone sets the wall clock forward an hour: no free tokens.")
step_wall_clock(3600)
upload(3)
print("They set it back a day: no lockout. The client waits, and gets in.")
step_wall_clock(-86400)
time.sleep(5.75)
upload(3)
print("A minute later the bucket is full, but 5 will never fit.")
time.sleep(60)
upload(5)
