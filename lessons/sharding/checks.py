import math
import random
from collections import OrderedDict
from itertools import islice, product

import pytest

from grader.checks import Failure, History, Subject, Table, behaviour, call, deep, format_answer, main_point, output
from grader.demo import CannotRun
from lessons._shared.sizes import past_own_numbers
from lessons._shared.texts import widest
from lessons.sharding.histories import long_histories, mixed_copies
from lessons.sharding.rings import (
    KEYS,
    NODES,
    ROWS_SHOWN,
    expect_any_order,
    expect_fair_shares,
    expect_large_ring,
    expect_spread,
    forbid_moves,
    is_quick,
    nodes_that_share_a_spot,
)

# Each name starts or ends with another, so a careless name for a point belongs to two nodes.
ALIKE = ["db1", "db11", "1db1", "db"]
# Names that hold the usual separators, or that become one when they are trimmed or folded.
AWKWARD = ["db", "db#1", "db:1", "db-1", "db_1", "db/1|2.3@4 5,6", "DB", "db ", "d\u00e9", ""]
RANDOM_CHANGES = 30
YEAR = 365 * 86_400
# The calls that building one large ring may take.
STEPS_TO_BUILD = 2_000_000
# A cache whose `put` runs more lines than this is not filled to the largest capacity.
STEPS_TO_PUT = 80
# The most bytes in a value, when the source names such a size.
LARGEST_VALUE = 2**26
# Pairs of times, the older first, that blur or overflow when they are subtracted, scaled or made one type.
CLOSE_OR_FAR = [
    *((2.0**53, 2**53 + 1), (2**53 + 3, 2.0**53 + 4), (1, math.nextafter(1, 2)), (0, 5e-324), (-5e-324, 0)),
    *((1e308, 1.7e308), (1e308, 10**400), (10**400, 10**400 + 1), (-(10**401), -(10**400)), (9e10, 2 * 10**12)),
]


class Lru:
    """The reference. Its dict runs from the least recently used key to the most."""

    def __init__(self, capacity):
        self.capacity, self.items = capacity, OrderedDict()

    def notes(self, *args):
        return {"held, next to go first": " ".join(map(str, list(self.items)[:6])) + " ..." * (len(self.items) > 6)}

    def get(self, key):
        if key in self.items:
            self.put(key, self.items[key])
        return self.items.get(key)

    def put(self, key, value):
        self.items.pop(key, None)
        self.items[key] = value
        if len(self.items) > self.capacity:
            del self.items[next(iter(self.items))]


cache = Subject("LruCache", "get", Lru)


def put(key, value, on=0):
    return call(key, value, method="put", on=on)


def in_turn(*steps):
    """A second apart, so that a cache may tell the order of uses by the clock."""
    return [step._replace(at=second) for second, step in enumerate(steps)]


@pytest.fixture
def homes(driver):
    def ask(ring, nodes, keys=KEYS):
        """The node of each key, which must be among `nodes`."""
        found = dict(zip(keys, driver.homes(ring, keys), strict=True))
        for key, node in found.items():
            if not isinstance(node, str) or node not in nodes:
                said = f"node_for({key!r:.60}) returned {format_answer(node)}, but the ring's nodes are {nodes}."
                raise Failure(said, symptom=("no such node", type(node).__name__))
        return found

    return ask


def expect_newest(student, copies, right):
    given = list(copies)
    yours = student.newest(given)
    if yours != right:
        row = (f"newest({copies!s:.200})", repr(right), f"{yours!r:.60}")
        raise Failure(Table("", ("call", "expected", "yours"), (row,)), symptom=row)
    if given != copies:
        raise Failure(f"newest({copies}) left its list as {given}. Leave the list as it is.", symptom="changed")


@behaviour
def test_every_key_has_a_node(student, homes):
    """Every key has a node, and the same one each time."""
    keys = [*KEYS[:100], "", "caf\u00e9", "\u94fe\u63a5", "x" * 300]
    ring = student.HashRing(list(NODES))
    first, second = homes(ring, NODES, keys), homes(ring, NODES, keys[::-1])
    forbid_moves(f"HashRing({NODES})", ("asked once", "asked again"), first, second, "Asking must change nothing.")
    # A ring of one node has the fewest points, so it is where keys most often lie past the last.
    for node in [f"redis-{number}" for number in range(12)]:
        homes(student.HashRing([node]), [node])


@behaviour
def test_processes_agree(student, driver, homes):
    """Every process sends a key to the same node."""
    keys = [*KEYS[:100], *(f"{start}{number}" for start in ("", "\u00e9 ", "x" * 5000) for number in range(5))]
    homes(student.HashRing(list(NODES)), NODES, keys)
    reports = driver.reports_from_elsewhere(student, NODES, keys)
    for report in reports:
        if "homes" not in report and not report["imported"]:
            raise CannotRun("process")
        if "homes" not in report:
            raise Failure(f"In a new Python process, your ring raised {report['error']}", symptom="error")
    answers = zip(keys, *(report["homes"] for report in reports), strict=True)
    if rows := [row for row in answers if len(set(row[1:])) > 1]:
        shown = tuple((f"{key:.40}", *found) for key, *found in rows[:ROWS_SHOWN])
        table = Table(f"HashRing({NODES})", ("key", "process 1", "process 2", "process 3"), shown)
        raise Failure(table, "One server would store these keys where another never looks.", symptom="disagree")


@behaviour
def test_load(student, homes):
    """Each node gets 0.5 to 1.5 times an equal share of the keys."""
    expect_fair_shares(homes, f"HashRing({NODES})", student.HashRing(list(NODES)), NODES, "link:{}")
    hosts = [f"10.0.0.{number}:6379" for number in range(1, 6)]
    ring = student.HashRing(hosts[:3])
    for host in hosts[3:]:
        ring.add(host)
    expect_fair_shares(
        homes, "A ring of three nodes, after adding two", ring, hosts, "a-long-shared-prefix/{:06}/clicks"
    )


@behaviour
@main_point
def test_add(student, homes):
    """Adding a node moves keys to that node, and nowhere else."""
    ring, nodes = student.HashRing(NODES[1:]), NODES[1:]
    after = homes(ring, nodes)
    for node in ("redis-e", "redis-a"):
        caption, before, nodes = f"A ring of {nodes}, then add({node!r})", after, [*nodes, node]
        ring.add(node)
        after = homes(ring, nodes)
        rule = "A key may move only to the new node."
        forbid_moves(caption, ("before", "after"), before, after, rule, unless=lambda old, new, node=node: new == node)
        if node not in after.values():
            raise Failure(f"{caption}: the new node gets none of {len(KEYS)} keys.", symptom="gets none")


@behaviour
@main_point
def test_remove(student, homes):
    """Removing a node moves that node's keys, and no others."""
    ring, nodes = student.HashRing(list(NODES)), NODES
    after = homes(ring, nodes)
    for node in ("redis-b", "redis-d", "redis-a"):
        caption, before = f"A ring of {nodes}, then remove({node!r})", after
        nodes = [other for other in nodes if other != node]
        ring.remove(node)
        after = homes(ring, nodes)
        rule = "Only the removed node's keys may move."
        forbid_moves(caption, ("before", "after"), before, after, rule, unless=lambda old, new, node=node: old == node)


@behaviour
def test_only_nodes_matter(student, homes):
    """Rings with the same nodes agree, however they got them."""
    rule = "Both rings have the same nodes now, so they must agree."
    for nodes in (NODES, ALIKE):
        made = homes(student.HashRing(list(nodes)), nodes)
        backwards = homes(student.HashRing(nodes[::-1]), nodes)
        forbid_moves(f"HashRing({nodes})", ("in this order", "reversed"), made, backwards, "Order must not matter.")
        ring = student.HashRing([])
        for node in nodes:
            ring.add(node)
        ring.remove(nodes[0])
        rest = homes(student.HashRing(nodes[1:]), nodes[1:])
        columns = ("never had it", "had it removed")
        forbid_moves(f"{nodes}, without {nodes[0]!r}", columns, rest, homes(ring, nodes[1:]), rule)
        ring.add(nodes[0])
        columns = ("always had it", "got it back")
        forbid_moves(f"{nodes}, where {nodes[0]!r} left and came back", columns, made, homes(ring, nodes), rule)
        ring.remove(nodes[1])
        ring.add("spare")
        swapped = [nodes[0], "spare", *nodes[2:]]
        anew = homes(student.HashRing(list(swapped)), swapped)
        forbid_moves(f"{swapped}", ("always had them", "swapped one in"), anew, homes(ring, swapped), rule)


@behaviour
def test_any_name(student, homes):
    """Any string can be the name of a node."""
    ring, nodes = student.HashRing(list(AWKWARD)), AWKWARD
    after = homes(ring, nodes)
    for node in nodes:
        if node not in after.values():
            raise Failure(f"HashRing({nodes}): {node!r} gets none of {len(KEYS)} keys.", symptom="gets none")
    for node in ("db", "db#1", ""):
        caption, before = f"A ring of {nodes}, then remove({node!r})", after
        nodes = [other for other in nodes if other != node]
        ring.remove(node)
        after = homes(ring, nodes)
        rule = "Only the removed node's keys may move."
        forbid_moves(caption, ("before", "after"), before, after, rule, unless=lambda old, new, node=node: old == node)


@behaviour
def test_rings_are_separate(student, driver, homes):
    """A ring changes neither another ring nor the caller's list."""
    for nodes, change, node in [(NODES[::-1], "add", "redis-e"), (NODES[::-1], "remove", "redis-a"), ([], "add", "a")]:
        given = driver.list_after(student.HashRing, nodes, change, node)
        if given != nodes:
            said = f"After HashRing({nodes}) and {change}({node!r}), the list that was given is {given}. Copy it."
            raise Failure(said, symptom="list")
    ring, other = driver.two_rings(student.HashRing, NODES)
    before = homes(ring, NODES)
    other.add("redis-e")
    other.remove("redis-a")
    caption = "One ring, while another gains 'redis-e' and loses 'redis-a'"
    after = homes(ring, [*NODES, "redis-e"])
    forbid_moves(caption, ("before", "after"), before, after, "Two rings must share nothing.")


@behaviour
def test_cache_remembers(replay):
    """A cache returns what was put in it, and None for a miss."""
    replay.example(cache(2), in_turn(call("a"), put("a", 1), call("a"), call("a")), [None, None, 1, 1])
    replay.example(cache(2), in_turn(put("a", 1), put("a", 2), call("a")), [None, None, 2])
    replay.example(cache(2), in_turn(put("a", 0), put("b", ""), call("a"), call("b")), [None, None, 0, ""])
    steps = in_turn(put("a", 1), call("a", on=1), put("b", 2, on=1), call("a"))
    replay.example([cache(1), cache(1)], steps, [None, None, None, 1])
    replay.example(cache(2), in_turn(put("a", 1), put("a", True), call("a")), [None, None, True])


@behaviour(points=2)
@main_point
def test_cache_evicts(replay):
    """A full cache drops the key that was used least recently."""

    def traffic(capacity):
        rng, keys = random.Random(capacity), "abcdefg"[: capacity + 2]
        steps = [rng.choice([call(key), put(key, rng.randrange(4))]) for key in rng.choices(keys, k=90)]
        return History(cache(capacity), in_turn(*steps))

    ending = [put("c", 3), call("a"), call("b"), call("c")]
    fillings = [[put("a", value), put("b", 2)] for value in (5, 0, "")]
    uses = [[], [call("a")], [put("a", 1)], [put("b", 1)], [call("x")]]
    replay.traffic(History(cache(2), in_turn(*full, *use, *ending)) for full in fillings for use in uses)
    replay.traffic(traffic(capacity) for capacity in (1, 2, 3, 5))
    replay.traffic([History(cache(150), in_turn(*(put(key, key) for key in range(151)), call(0), call(1), call(150)))])


@behaviour(points=2)
def test_newest(student):
    """newest picks the value that was written last."""
    expect_newest(student, [("only", 5)], "only")
    expect_newest(student, [("old", 3), ("new", 10)], "new")
    expect_newest(student, [("new", 10), ("old", 3)], "new")
    expect_newest(student, [("b", 1.25), ("a", 1.75), ("c", 1.5)], "a")
    expect_newest(student, [("old", 1), ("old", 1), ("new", 2)], "new")
    expect_newest(student, [None, ("old", 1), None, ("new", 2), None], "new")
    expect_newest(student, [None, None], None)
    expect_newest(student, [], None)
    expect_newest(student, [("b", 7), ("a", 7), ("c", 7)], "b")
    expect_newest(student, [("old", 1), ({"x": 1}, 7), ({"x": 2}, 7)], {"x": 1})
    expect_newest(student, [None, ("first", 0)], "first")
    expect_newest(student, [(5, 1), (0, 3), (4, 2)], 0)
    expect_newest(student, [("a", 1), (None, 3), ("b", 2)], None)
    for older, newer in [(-5, -3), (1.7e9, 1.7e9 + 1e-6), (2**60, 2**60 + 1), (1, 1e18), (1e-9, 2e-9)]:
        expect_newest(student, [("old", older), ("new", newer)], "new")


@behaviour
def test_ring_ranges(restart_student, driver, homes, search, ranges):
    """The ring's rules hold for any keys and names, and many nodes."""
    ring, half = restart_student().HashRing(list(NODES)), widest(ranges.key.most // 2 - 1)[0]
    for first, second in [(f"{half}{half}", ""), ("", f"{half}{half}"), (half, half), ("{user}:", ""), ("/a?", "")]:
        expect_spread(homes, ring, [f"{first}{number}{second}" for number in range(16)])
    for letters in "aA", "\u00e9\u00e8", "\u674e\u738b", " \t", ":/":
        expect_spread(homes, ring, ["".join(key) for key in product(letters, repeat=6)])
    for mark in dict.fromkeys([*" ./#0", *filter(None, search.words())]):
        for pattern in "bo{many}", "{many}bo", "bo{mark}{number}", "{number}{mark}bo":
            expect_spread(homes, ring, [pattern.format(many=mark * n, mark=mark, number=n) for n in range(16)])

    names = ranges.node.edges
    plain, *others = (name for name in names if len(name) == ranges.node.most)
    long = [[plain, other] for other in others]
    if quick := is_quick(driver, ring, [half[:200]]):
        long.append(widest(ranges.node.most)[:2])
    short = [name for name in search.names(ranges.node) if len(name) < 100]
    for nodes in [*driver.names_taken_for_one(restart_student().HashRing, short, KEYS[:24]), *long]:
        keys = KEYS[: 25 * len(nodes)]
        used = set(homes(restart_student().HashRing(list(nodes)), nodes, keys).values())
        if idle := [node for node in nodes if node not in used]:
            ring_of = ", ".join(map(format_answer, nodes))
            said = f"In a ring of {ring_of}, {format_answer(idle[0])} gets none of {len(keys)} keys."
            raise Failure(said, symptom="idle")

    nodes = [f"node{number}" for number in range(ranges.nodes.most)]
    steps = driver.steps_to_build(restart_student().HashRing, nodes[:8])
    # At worst, the work grows with the square of the number of nodes.
    affordable = int(8 * math.sqrt(STEPS_TO_BUILD / steps))
    expect_large_ring(restart_student, driver, homes, nodes[: max(affordable, 8)])

    # A ring may start to remember answers after many lookups, of one key or of many.
    lookups = past_own_numbers(search, ranges.capacity, 20) if quick else 20
    keys = [f"link:{number}" for number in range(lookups)]
    anew = homes(restart_student().HashRing(NODES[:3]), NODES[:3], keys)
    mover = max(keys, key=lambda key: anew[key] == NODES[2])
    ring, streak = restart_student().HashRing(NODES[:2]), [mover] * lookups
    homes(ring, NODES[:2], hot := [*keys, *[mover, "another key"] * min(lookups, 2050), *streak])
    ring.add(NODES[2])
    changed = homes(ring, NODES[:3], list(dict.fromkeys([mover, *keys])))
    caption = f"A ring of {NODES[:2]} is asked {len(hot):,} times, mostly for {mover!r}, and then gains {NODES[2]!r}"
    forbid_moves(caption, ("a new ring", "this ring"), anew, changed, "Earlier lookups must not matter.")
    homes(ring, NODES[:3], streak)
    ring.remove(NODES[2])
    homes(ring, NODES[:2], [mover])

    ring = restart_student().HashRing(NODES[:2])
    before = homes(ring, NODES[:2])
    driver.come_and_go(ring, "visitor", ranges.changes.most // 2)
    caption = f"A ring of {NODES[:2]}, where a third node came and went {ranges.changes.most // 2} times"
    forbid_moves(caption, ("before", "after"), before, homes(ring, NODES[:2]), "It has the same nodes as before.")

    rng, kind = random.Random(0), restart_student().HashRing
    ring, nodes, past, fresh = kind(NODES[:1]), {NODES[0]}, [], {}
    while len(past) < RANDOM_CHANGES:
        if nodes != {node := rng.choice(NODES[:3])}:
            change = "remove" if node in nodes else "add"
            getattr(ring, change)(node)
            nodes ^= {node}
            past.append(f"{change}({node!r})")
        if rng.random() < 0.5:
            if (now := tuple(sorted(nodes))) not in fresh:
                fresh[now] = homes(kind(list(now)), now, KEYS[:30])
            caption = f"After {len(past)} changes that end with {', '.join(past[-3:])}, a ring has {list(now)}"
            changed = homes(ring, now, KEYS[:30])
            forbid_moves(caption, ("a new ring", "this ring"), fresh[now], changed, "Earlier changes must not matter.")

    # A ring that knows its nodes by their joined names takes one node for two. Any text in the source may join them.
    for mark in dict.fromkeys(["", *(word for word in search.words() if not word.isalnum())]):
        ring, joined = restart_student().HashRing(["a", "b"]), f"a{mark}b"
        homes(ring, ["a", "b"], KEYS[:1])
        ring.add(joined)
        ring.remove("a")
        ring.remove("b")
        if (node := ring.node_for(KEYS[0])) != joined:
            said = f"A ring of ['a', 'b'] is asked once. Then it gains {joined!r}, and loses 'a' and 'b'."
            raise Failure(said, f"node_for({KEYS[0]!r}) still returns {format_answer(node)}.", symptom="joined names")

    # A ring that counts its changes, to know when to rebuild, sees none if the count has come full circle.
    own = (int(number) + more for number in search.numbers() for more in (0, 1))
    for changes in sorted(it for it in {*own, *(2**bits for bits in range(8))} if 0 < it <= ranges.changes.most):
        ring, nodes = restart_student().HashRing(NODES[:2]), NODES[changes % 2 == 0 : 3]
        homes(ring, NODES[:2], KEYS[:1])
        driver.come_and_go(ring, "visitor", (changes - 1) // 2)
        ring.add(NODES[2])
        if NODES[0] not in nodes:
            ring.remove(NODES[0])
        changed = homes(ring, NODES[:3], KEYS[:50])
        anew = homes(restart_student().HashRing(list(nodes)), nodes, KEYS[:50])
        caption = f"A ring of {NODES[:2]} is asked once. Then {changes} changes in a row leave it with {nodes}"
        forbid_moves(caption, ("a new ring", "this ring"), anew, changed, "Rings with the same nodes must agree.")


@deep
@behaviour
def test_shared_spots(restart_student, driver, homes):
    """Two nodes whose points fall on one spot do no harm."""
    for nodes in islice(nodes_that_share_a_spot(restart_student, driver), 4):
        try:
            expect_any_order(restart_student, homes, nodes, [f"link:{number}" for number in range(4000)])
        except Failure as failure:
            why = "These two nodes each have a point on the same spot, and neither may take it for itself."
            raise Failure(*failure.evidence, why, symptom="shared spot") from None


@behaviour
def test_cache_ranges(student, restart_student, driver, replay, search, ranges):
    """The cache and newest hold over the fine print's ranges."""
    copies = [(f"copy {number}", number % 999) for number in range(ranges.copies.most)]
    expect_newest(student, copies, "copy 998")
    expect_newest(student, [*[None] * (len(copies) - 2), ("old", 1), ("last", 2)], "last")
    expect_newest(student, [(value, 7) for value, _ in copies], "copy 0")
    for copies in mixed_copies(search.numbers(), ranges.copies.most):
        expect_newest(student, copies, max(filter(None, copies), key=lambda copy: copy[1], default=[None])[0])
    for older, newer in CLOSE_OR_FAR:
        expect_newest(student, [("old", older), ("new", newer)], "new")
        expect_newest(student, [None, ("new", newer), ("old", older)], "new")
    for one, other in (7, 7.0), (7.0, 7), (-0.0, 0.0), (2**60, 2.0**60):
        expect_newest(student, [("first", one), ("second", other)], "first")
    largest = max([2**20, *(int(number) for number in search.numbers() if number <= LARGEST_VALUE)]) + 1
    for value, *are_kept in driver.values_given_back(student.LruCache, student.newest, search.words(), largest):
        for function, is_kept in zip(("get", "newest"), are_kept, strict=True):
            if not is_kept:
                said = f"When the value is {value}, `{function}` returns something else. Any value comes back as it is."
                raise Failure(said, symptom=(function, "changes a value"))
    for old, new, yours in driver.equal_values_replaced(student.LruCache):
        if yours != new:
            said = f"After put('a', {old}) and put('a', {new}), get('a') returns {yours:.60}."
            raise Failure(said, "A `put` replaces the value, even with one that is equal to it.", symptom="keeps equal")
    keys = list(dict.fromkeys([*search.names(ranges.key), *widest(ranges.key.most)]))
    values = [False, 0.0, [], (), {"url": "/a"}, b"", "x" * 100_000]
    histories = [
        (len(keys), [*(put(key, number) for number, key in enumerate(keys)), *map(call, keys)]),
        (2, [step for value in values for step in (put("a", value), call("a"))]),
    ]
    replay.traffic(History(cache(capacity), in_turn(*steps)) for capacity, steps in histories)
    size = past_own_numbers(search, ranges.capacity, 1100)
    quick = driver.steps_to_fill(student.LruCache(size), KEYS[:200]) < STEPS_TO_PUT
    for capacity, steps in long_histories(search.numbers(), size, ranges.capacity.most if quick else size):
        # Thousands of calls are quicker through the driver. `replay` then shows what went wrong.
        model = Lru(capacity)
        right = [model.put(*step) if len(step) == 2 else model.get(*step) for step in steps]
        if driver.cache_answers(restart_student().LruCache(capacity), steps) != right:
            calls = (put(*step) if len(step) == 2 else call(*step) for step in steps)
            replay.traffic([History(cache(capacity), in_turn(*calls))])
    replay.example(cache(2), [put("a", 1), call("a", at=30 * YEAR)], [None, 1])


@output
def test_demo(terminal):
    """The demo prints the expected output."""
    terminal.expect_output()
