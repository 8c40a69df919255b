"""One server lives through a seeded random mix of requests and events, judged by what each node holds."""

import itertools
import math
import random
import time
from functools import partial

from grader.checks import Failure, Table
from lessons.shortener.expect import (
    OUTAGES,
    expect_asked,
    expect_cached,
    expect_code,
    expect_error,
    expect_link,
    expect_rows,
    expect_untouched,
)
from lessons.shortener.parts import Cache

USERS = ("ada", "bob")
URLS = ("https://a.example/cats", "https://b.example/dogs", "https://c.example/owls")
STREAKS = 60
EVENTS_SHOWN = 8


class RandomHistory:
    def __init__(self, student, site, clock):
        self.site, self.clock, self.rng, self.cache = site, clock, random.Random(0), Cache(1)
        # All codes live on one shard, so that its outages touch them all.
        self.home = site.pair("code0")
        self.unused = (code for number in itertools.count() if site.pair(code := f"code{number}") is self.home)
        self.code = next(self.unused)
        # For each code, a node holds a url and its time.
        self.primary, self.replica = {}, {}
        self.draws, self.rows, self.events = [], [], []
        draws = iter(lambda: self.draws.pop(0) if self.draws else next(self.unused), None)
        self.server = site.server(student.Shortener, draws, self.cache)

    def play(self, longest_streak):
        __tracebackhide__ = True
        actions = [self.read] * 3 + [self.make, self.change, self.lose] * 2 + [self.refuse, self.outage, self.wait]
        try:
            for action in self.rng.choices(actions, k=STREAKS):
                choices = self.rng.choice(USERS), self.rng.choice(URLS)
                is_request = action in (self.read, self.make, self.refuse)
                for _ in range(self.rng.choice([1, 1, 1, 2, longest_streak]) if is_request else 1):
                    self.cache.put("another", URLS[0])
                    self.site.limiter.asked.clear()
                    self.site.cluster.take_commands()
                    action(self.code, *choices)
            expect_rows(f"The server has made {len(self.rows)} links.", self.site, self.rows)
        except Failure as failure:
            rows = tuple((event, str(len(list(run)))) for event, run in itertools.groupby(self.events))
            past = Table(f"The last of {len(self.events)} events", ("event", "times"), rows[-EVENTS_SHOWN:])
            raise Failure(past, *failure.evidence, symptom=("history", len(self.events))) from None

    def read(self, code, *_):
        self.events.append(request := f"get_link({code!r})")
        nodes = zip(self.home_nodes(), (self.primary, self.replica), strict=True)
        copies = {role: links.get(code) for (role, node), links in nodes if not node.error}
        held = (f"{role}: {copies.get(role, 'down') or 'no copy'}" for role, _ in self.home_nodes())
        situation = f"The cache does not hold the link. {'; '.join(held).replace('primary', 'Primary')}."
        if not copies:
            expect_error(situation, request, partial(self.server.get_link, code))
        elif found := list(filter(None, copies.values())):
            newest = max(found, key=lambda copy: copy[1])
            expect_cached(situation, self.site, self.server, code, newest[0])
            # Nothing forbids a read to mend the primary's copy.
            if newest != self.primary.get(code) and (link := self.site.stored(code)):
                self.primary[code] = link.get("url"), link.get("updated_at", 0)
        else:
            expect_link(situation, self.server, code, None)
        expect_asked("Somebody followed a link.", self.site, [])

    def make(self, code, user, url):
        self.site.limiter.limit = math.inf
        # The task does not say what becomes of a free code that still has a row.
        if code not in self.primary and any(code == row[0] for row in self.rows):
            code = self.code = next(self.unused)
            self.change(code, user, url)
        self.events.append(f"generate_link({user!r}, {url!r})")
        self.draws = [code, next(self.unused)]
        free = next(it for it in self.draws if it not in self.primary)
        if self.home.primary.error:
            expect_error("The primary is down.", self.events[-1], partial(self.server.generate_link, user, url))
        else:
            expect_code(f"new_code() gives {self.draws}. The first free one is {free!r}.", self.server, user, url, free)
            self.rows.append((free, user))
            self.primary[free] = url, time.time()
            # A time that is written may be a second off, so no other may be close to it.
            self.clock.advance(3)
        expect_asked(f"{user} asked for one link.", self.site, [user])

    def refuse(self, _, user, url):
        self.events.append(f"the limiter refuses {user}")
        self.site.limiter.limit = 0
        expect_code("The limiter refuses.", self.server, user, url, None)
        expect_asked(f"{user} asked for one link.", self.site, [user])
        expect_untouched("The limiter refuses.", self.site, "A refusal touches no shard.")

    def change(self, code, _, url):
        self.primary[code] = url, self.rng.randrange(3)
        self.site.write(code, *self.primary[code])
        self.events.append(f"the primary's {code!r} becomes {self.primary[code]}")
        if self.rng.random() < 0.5 and not self.home.primary.error:
            self.site.cluster.catch_up(self.home)
            self.replica = dict(self.primary)
            self.events.append("the replica catches up")

    def lose(self, code, *_):
        self.events.append(f"the primary loses {code!r}")
        self.primary.pop(code, None)
        self.home.primary.admin("DEL", f"link:{code}")

    def outage(self, *_):
        for _, node in self.home_nodes():
            node.error = self.rng.choice([None, None, None, *OUTAGES])
        self.events.append(", ".join(f"the {role} is {'down' if it.error else 'up'}" for role, it in self.home_nodes()))

    def wait(self, *_):
        self.events.append("a day passes")
        self.clock.advance(86_400)

    def home_nodes(self):
        return ("primary", self.home.primary), ("replica", self.home.replica)
