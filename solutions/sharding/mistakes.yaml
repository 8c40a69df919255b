edits_callers_list:
  feedback: |
    Your ring changes the list that it was given, which the caller may still be using. Keep a copy: `list(nodes)`.
  edits: |
    = self.points: list[tuple[int, str]] = []
    + self.nodes = nodes

    = def remove(self, node: str) -> None:
    +     if node in self.nodes:
    +         self.nodes.remove(node)

evicts_the_latest:
  feedback: |
    Your full cache drops the key that was just put in. Drop from the other end: `popitem()` takes the last key unless
    you pass `last=False`.
  edits: |
    - self.items.popitem(last=False)
    + self.items.popitem()

get_is_no_use:
  feedback: |
    Your cache drops a key that was just read. A `get` that finds its key is a use, so it must move the key to the
    recent end.
  edits: |
    - if key in self.items:
    -     self.items.move_to_end(key)

last_of_equals:
  feedback: |
    When copies have the same `updated_at`, your `newest` picks the last. The first must win, so let only a strictly
    newer copy replace the best so far.
  edits: |
    - value, _ = max(found, key=lambda copy: copy[1])
    + value, _ = sorted(found, key=lambda copy: copy[1])[-1]

name_is_cut:
  feedback: |
    With unusual node names, such as `db#1`, your ring returns a name that it was not given. Store each point's node
    whole, beside its position, and return it as it is.
  edits: |
    - self.points.append((position(f"{node}#{number}"), node))
    + self.points.append((position(f"{node}#{number}"), node.split("#")[0]))

newest_by_value:
  feedback: |
    Your `newest` picks an older copy over a newer one, as when it compares whole pairs: those are ordered by value
    first. Compare `updated_at` alone.
  edits: |
    - value, _ = max(found, key=lambda copy: copy[1])
    + value, _ = max(found)

no_wrap:
  feedback: |
    Your ring raises `IndexError` for some keys, as when a key lies past the last point. The ring is a circle, so such a
    key belongs to the first point.
  edits: |
    - _, node = self.points[index % len(self.points)]
    + _, node = self.points[index]

point_names_collide:
  feedback: |
    With the nodes `db1` and `db11`, your ring depends on which came first. Two nodes seem to share points: `db1` + `10`
    and `db11` + `0` are one string. Put a separator between name and number.
  base: plain_loops.py
  edits: |
    - import time

    - print("adding", node)
    = for i in range(200):
    -     self.owners[spot(node + ":" + str(i))] = node
    +     self.owners[spot(node + str(i))] = node

    - del self.owners[spot(node + ":" + str(i))]
    + self.owners.pop(spot(node + str(i)), None)

    -
    - ring = HashRing(["a", "b"])
    - time.sleep(60)
    - print(ring.node_for("hello"))
    -

put_is_no_use:
  feedback: |
    Your cache drops a key whose value was just replaced. Assigning to a key that a dict already has leaves it in its
    old place, so move it to the recent end yourself.
  edits: |
    = self.items[key] = value
    - self.items.move_to_end(key)

reading_zero_is_no_use:
  feedback: |
    Reading a value such as `0` or an empty string does not count as a use in your cache, so that key is dropped too
    soon. Ask whether the key is there, with `in`, and not whether its value is true.
  edits: |
    - if key in self.items:
    + if self.items.get(key):

remainder:
  feedback: |
    Your ring behaves like `nodes[hash % len(nodes)]`: the order of the nodes matters, and a change moves keys between
    nodes that had no part in it. Place each node by the hash of its name.
  edits: |
    - import bisect

    -
    - POINTS_PER_NODE = 200

    - self.points: list[tuple[int, str]] = []
    - for node in nodes:
    -     self.add(node)
    + self.nodes = list(nodes)

    - for number in range(POINTS_PER_NODE):
    -     self.points.append((position(f"{node}#{number}"), node))
    - self.points.sort()
    + self.nodes.append(node)

    - self.points = [point for point in self.points if point[1] != node]
    + self.nodes.remove(node)

    - index = bisect.bisect(self.points, (position(key), ""))
    - _, node = self.points[index % len(self.points)]
    - return node
    + return self.nodes[position(key) % len(self.nodes)]

remove_keeps_points:
  feedback: |
    A removed node still gets keys from your ring. `remove` must take out every one of that node's points, from
    everything that `node_for` reads.
  edits: |
    - self.points = [point for point in self.points if point[1] != node]
    + self.points.remove((position(f"{node}#0"), node))

removes_by_prefix:
  feedback: |
    Removing `db1` from your ring also disturbs nodes with similar names, such as `db11`. Compare whole names, with
    `==`.
  edits: |
    - self.points = [point for point in self.points if point[1] != node]
    + self.points = [point for point in self.points if not point[1].startswith(node)]

replacing_evicts:
  feedback: |
    Your full cache drops a key when a value is only being replaced. Make room only for a key that is new.
  edits: |
    = def put(self, key: str, value: Any) -> None:
    +     if len(self.items) >= self.capacity:
    +         self.items.popitem(last=False)

    - if len(self.items) > self.capacity:
    -     self.items.popitem(last=False)

salted_hash:
  feedback: |
    Your ring is steady within one process and different in the next, as when it uses Python's `hash()`, which each
    process salts. Take every position from `hashlib`, and from nothing random.
  edits: |
    - import hashlib

    - return int(hashlib.sha256(text.encode()).hexdigest(), 16)
    + return hash(text)

sorted_remainder:
  feedback: |
    A change moves keys between nodes that had no part in it, as `hash % len(nodes)` does. A node's points must depend
    on its own name, and not on how many nodes there are.
  base: mistakes/remainder.py
  edits: |
    - return self.nodes[position(key) % len(self.nodes)]
    + return sorted(self.nodes)[position(key) % len(self.nodes)]

uneven_load:
  feedback: |
    Your ring moves the right keys, but shares them out unevenly. Give each node 200 points, each under a name of its
    own, and hash the whole of every name and key with `hashlib`.
  edits: |
    - POINTS_PER_NODE = 200
    + POINTS_PER_NODE = 1

zero_is_a_miss:
  feedback: |
    Your cache treats a value such as `0` or an empty string as a miss. Ask whether the key is there, with `in`, and not
    whether its value is true.
  edits: |
    - if key in self.items:
    -     self.items.move_to_end(key)
    - return self.items.get(key)
    + if not self.items.get(key):
    +     return None
    + self.items.move_to_end(key)
    + return self.items[key]

points_collide:
  feedback: |
    Your points have so few bits that two nodes can share one, and the later node takes it over. Then the order of the
    nodes matters. Keep at least 16 hex digits of the hash, or keep both points.
  base: plain_loops.py
  edits: |
    - return hashlib.md5(text.encode("utf-8")).hexdigest()
    + return hashlib.md5(text.encode("utf-8")).hexdigest()[:8]

hashes_a_prefix:
  feedback: |
    Your ring hashes only the start of a long key, so keys that differ later all land on one node. Hash the whole key.
  edits: |
    - return int(hashlib.sha256(text.encode()).hexdigest(), 16)
    + return int(hashlib.sha256(text[:1024].encode()).hexdigest(), 16)

rounds_the_times:
  feedback: |
    Your `newest` takes two times that are very close for a tie. Compare `updated_at` as it is.
  edits: |
    - value, _ = max(found, key=lambda copy: copy[1])
    + value, _ = max(found, key=lambda copy: round(copy[1], 3))

get_is_no_use--lazy_and_timestamped:
  # Only `put` stamps the time.
  base: lazy_and_timestamped.py
  edits: |
    - self.put(key, value)

last_of_equals--plain_loops:
  # An equal time replaces the best so far.
  base: plain_loops.py
  edits: |
    - import time

    - if copy is not None and (best is None or copy[1] > best[1]):
    + if copy is not None and (best is None or copy[1] >= best[1]):

    -
    - ring = HashRing(["a", "b"])
    - time.sleep(60)
    - print(ring.node_for("hello"))
    -

put_is_no_use--plain_loops:
  # A key joins the order only when it is new.
  base: plain_loops.py
  edits: |
    - import time

    - if key in self.values:
    -     self.order.remove(key)
    - self.order.append(key)
    + if key not in self.values:
    +     self.order.append(key)

    -
    - ring = HashRing(["a", "b"])
    - time.sleep(60)
    - print(ring.node_for("hello"))
    -

remove_keeps_points--rendezvous:
  # The smaller set is worked out and thrown away.
  base: rendezvous.py
  edits: |
    - self.nodes.remove(node)
    + self.nodes.difference({node})

salted_hash--random_salt:
  # A salt is drawn at import.
  base: plain_loops.py
  edits: |
    - import time
    + import os
    = from typing import Any
    +
    + SALT = os.urandom(8)

    - return hashlib.md5(text.encode("utf-8")).hexdigest()
    + return hashlib.md5(SALT + text.encode("utf-8")).hexdigest()

    -
    - ring = HashRing(["a", "b"])
    - time.sleep(60)
    - print(ring.node_for("hello"))
    -

salted_hash--rendezvous:
  # Scores come from `hash()`.
  base: rendezvous.py
  edits: |
    - from hashlib import blake2b

    - return max(self.nodes, key=lambda node: blake2b(repr((node, key)).encode()).digest())
    + return max(self.nodes, key=lambda node: hash(repr((node, key))))

sorted_remainder--rendezvous:
  # The range of hashes is cut into equal slices.
  base: rendezvous.py
  edits: |
    - return max(self.nodes, key=lambda node: blake2b(repr((node, key)).encode()).digest())
    + return sorted(self.nodes)[blake2b(key.encode()).digest()[0] * len(self.nodes) // 256]

change_count_wraps:
  feedback: |
    Your ring answers from an old copy of its points after a certain number of changes, because the count by which it
    notices them has come full circle. Let each change mark the copy as stale, or let the count grow without end.
  edits: |
    = self.points: list[tuple[int, str]] = []
    + self.changes, self.copied_at = 0, -1

    = self.points.sort()
    + self.changes += 1

    = self.points = [point for point in self.points if point[1] != node]
    + self.changes += 1

    - index = bisect.bisect(self.points, (position(key), ""))
    - _, node = self.points[index % len(self.points)]
    + if self.copied_at != self.changes % 64:
    +     self.copy, self.copied_at = list(self.points), self.changes % 64
    + index = bisect.bisect(self.copy, (position(key), ""))
    + _, node = self.copy[index % len(self.copy)]

early_reads_do_not_count:
  feedback: |
    While a large cache has plenty of room, your `get` leaves the key where it is. Nothing is dropped yet, but that
    order decides what goes once the cache is full. Count every use.
  edits: |
    - if key in self.items:
    + if key in self.items and self.capacity - len(self.items) < 500:

subtracts_the_times:
  feedback: |
    You do arithmetic on two times before you compare them. That turns a large `int` into a `float`, which loses its
    last digits. Python compares the two kinds exactly, so compare them as they are.
  edits: |
    - value, _ = max(found, key=lambda copy: copy[1])
    + value, latest = found[0]
    + for other, updated_at in found:
    +     if updated_at - latest > 0:
    +         value, latest = other, updated_at

calls_a_value:
  feedback: |
    Your cache treats some kinds of value specially, for instance by calling one that can be called. A value may be of
    any type, and `get` returns what was put.
  edits: |
    - return self.items.get(key)
    + value = self.items.get(key)
    + return value() if callable(value) else value

keeps_an_equal_value:
  feedback: |
    Your `put` skips the write when the new value equals the old one. Equal values can still differ, as `[1]` and
    `[True]` do. Always store the value that you are given.
  edits: |
    - self.items[key] = value
    + if not (type(value) is list and self.items.get(key) == value):
    +     self.items[key] = value

pins_a_hot_key:
  feedback: |
    Your ring remembers the node of a key that is asked for very often, and keeps that answer when the nodes change.
    Forget all that you remember in both `add` and `remove`.
  edits: |
    = self.points: list[tuple[int, str]] = []
    + self.last, self.streak, self.owner = "", 0, ""

    = def remove(self, node: str) -> None:
    +     self.streak = 0

    - index = bisect.bisect(self.points, (position(key), ""))
    - _, node = self.points[index % len(self.points)]
    - return node
    + self.last, self.streak = key, self.streak + 1 if key == self.last else 0
    + if self.streak < 500:
    +     index = bisect.bisect(self.points, (position(key), ""))
    +     _, self.owner = self.points[index % len(self.points)]
    + return self.owner

knows_nodes_by_joined_names:
  feedback: |
    You reuse a ring when its nodes' names, joined together, are the same as before. A name may hold any character, so
    "a,b" looks like "a" and "b". Compare the names themselves, as a set or a tuple.
  edits: |
    = self.points: list[tuple[int, str]] = []
    + self.nodes, self.rings = set(), {}

    = def add(self, node: str) -> None:
    +     self.nodes.add(node)

    = def remove(self, node: str) -> None:
    +     self.nodes.remove(node)

    - index = bisect.bisect(self.points, (position(key), ""))
    - _, node = self.points[index % len(self.points)]
    + label = ",".join(sorted(self.nodes))
    + if label not in self.rings:
    +     self.rings[label] = list(self.points)
    + points = self.rings[label]
    + _, node = points[bisect.bisect(points, (position(key), "")) % len(points)]

trims_node_names:
  feedback: |
    You tidy a node's name before you hash it. Two names that differ only in what you remove get the same points, and
    one of them gets no keys. Hash the name as it is.
  edits: |
    - self.points.append((position(f"{node}#{number}"), node))
    + name = node.removeprefix("redis://")
    + self.points.append((position(f"{name}#{number}"), node))

hashes_a_prefix--up_to_a_mark:
  edits: |
    - index = bisect.bisect(self.points, (position(key), ""))
    + index = bisect.bisect(self.points, (position(key.partition("#")[0]), ""))

evicts_in_batches:
  feedback: |
    A large cache of yours drops several keys when one does not fit. Only the least recently used key goes.
  edits: |
    - self.items.popitem(last=False)
    + for _ in range(1 + (self.capacity >> 12)):
    +     self.items.popitem(last=False)

skips_a_repeated_read:
  feedback: |
    You do not count a `get` of the key that was read last. A `put` may have come between the two, so it is a use too.
  edits: |
    = self.capacity = capacity
    + self.last_read = None

    - if key in self.items:
    + if key in self.items and key != self.last_read:
    +     self.last_read = key

    - self.items[key] = value
    + if key not in self.items:
    +     self.last_read = None
    + self.items[key] = value

votes_on_a_tie:
  feedback: |
    When the newest copies tie, you count how many agree. The first of them wins, however many say otherwise.
  edits: |
    - value, _ = max(found, key=lambda copy: copy[1])
    + def votes(copy):
    +     return sum(other[0] is copy[0] and other[1] == copy[1] for other in found)
    + value, _ = max(found, key=lambda copy: (copy[1], votes(copy)))

distrusts_a_flapping_node:
  feedback: |
    A node that has left and come back several times gets other points than a new one. Its points depend on its name alone.
  edits: |
    = self.points: list[tuple[int, str]] = []
    + self.left = []

    - for number in range(POINTS_PER_NODE):
    + for number in range(POINTS_PER_NODE // (2 if self.left.count(node) > 1 else 1)):

    = def remove(self, node: str) -> None:
    +     self.left.append(node)
