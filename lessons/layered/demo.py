"""A small social site meets three kinds of flood, and a different layer stops each."""

import time

from layered import LayeredLimiter

limiter = LayeredLimiter({"post": (2, 1 / 8), "like": (5, 1)}, (10, 2), (100, 10_000))


def passed(requests: list[tuple[str, str, str]]) -> int:
    return sum(bool(limiter.try_acquire(*request)) for request in requests)


def report(story: str, requests: list[tuple[str, str, str]]) -> None:
    print(f"{story:50}{passed(requests):9} pass")


print("Each user:    2 posts at once, then 1 in 8 s; 5 likes, then 1 a second")
print("Each address: 10 requests at once, then 2 a second")
print("The site:     100 requests at once, then 10,000 a second\n")

report("Ann sends 20 posts from home", [("ann", "home", "post")] * 20)
report("She tries 20 more from a cafe", [("ann", "cafe", "post")] * 20)
report("She sends 20 likes from home", [("ann", "home", "like")] * 20)
report("Bob, also at home, reads 20 pages", [("bob", "home", "read")] * 20)
report("A spammer posts from 30 accounts at one address", [(f"fake {n}", "den", "post") for n in range(30)])

time.sleep(20)
# Floats cannot hold 1/10,000 s, so the last token of this burst may fall either way.
bots = passed([(f"bot {n}", f"ip {n % 30}", "read") for n in range(150)])
print(f"{'Later, 150 bots read at once from 30 addresses':50}about {round(bots, -1)} pass")
time.sleep(0.125)
report("A moment after the flood, Ann sends 20 posts", [("ann", "home", "post")] * 20)
