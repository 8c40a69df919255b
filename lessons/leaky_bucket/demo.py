"""A shop sends bursts of messages to a gateway that takes two a second."""

import time

from leaky_bucket import LeakyBucket

ARRIVALS = [(0, "ABCDE"), (0.75, "FG"), (2.25, "H"), (60, "IJ")]

print("The gateway takes 2 messages a second, and 3 may wait.\n")
print("message   arrives     waits    leaves")
bucket = LeakyBucket(3, 2)
before = 0.0
for at, messages in ARRIVALS:
    time.sleep(at - before)
    before = at
    for message in messages:
        wait = bucket.reserve()
        if wait is None:
            outcome = "   refused: the queue is full"
        else:
            # Adding 0.0 turns a rounded -0.0 into 0.0.
            wait = round(float(wait), 2) + 0.0
            outcome = f"{wait:8.2f} s{at + wait:8.2f} s"
        print(f"{message:7}{at:8.2f} s{outcome}")
