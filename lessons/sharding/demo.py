"""A ring grows and shrinks, a cache saves trips, and replicas disagree."""

import time
from collections import Counter

from sharding import HashRing, LruCache, newest

KEYS = [f"link:{number}" for number in range(2000)]


def homes(ring: HashRing) -> list[str]:
    return [ring.node_for(key) for key in KEYS]


def show_ring() -> None:
    # Exact counts depend on the hash, so print what every sound ring shares.
    ring = HashRing(["A", "B", "C", "D"])
    four = homes(ring)
    fair = [node for node, count in Counter(four).items() if 250 <= count <= 750]
    print("2,000 links on the nodes A, B, C and D")
    print("  Nodes with a fair share:", *sorted(fair))
    ring.add("E")
    five = homes(ring)
    print("  Add E. Links move to:", *sorted({new for old, new in zip(four, five, strict=True) if old != new}))
    ring.remove("B")
    moves = zip(five, homes(ring), strict=True)
    print("  Remove B. Links move from:", *sorted({old for old, new in moves if old != new}))


def show_cache() -> None:
    cache, reads, answers = LruCache(2), "hot a hot b hot a".split(), []
    for key in reads:
        time.sleep(1)
        answers.append("miss" if cache.get(key) is None else "hit")
        if answers[-1] == "miss":
            cache.put(key, f"the page of {key}")
    print("\nA cache of 2")
    for row in (reads, answers):
        print(" ", "".join(f"{word:<6}" for word in row).rstrip())


def show_replicas() -> None:
    copies = [("/old", 3.0), None, ("/new", 10.0)]
    print(f"\nThree replicas hold {copies}")
    print(f"  The newest is {newest(copies)}")


show_ring()
show_cache()
show_replicas()
