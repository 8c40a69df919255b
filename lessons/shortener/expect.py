"""What the checks expect of an app server. A `situation` tells the student what led up to the call."""

import time

import redis

from grader.checks import Failure, Table

OUTAGES = (redis.ConnectionError, redis.TimeoutError)


def expect(situation, request, yours, right):
    if yours != right:
        table = Table("", ("call", "expected", "yours"), ((request, f"{right!r:.80}", f"{yours!r:.80}"),))
        raise Failure(situation, table, symptom=(situation, f"{yours!r:.80}"))


def expect_link(situation, server, code, right):
    expect(situation, f"get_link({code!r:.40})", server.get_link(code), right)


def expect_code(situation, server, user, url, right):
    expect(situation, f"generate_link({user!r:.40}, ...)", server.generate_link(user, url), right)


def expect_cached(situation, site, server, code, url):
    expect_link(situation, server, code, url)
    site.cluster.take_commands()
    expect_link(f"{situation} It is read a second time.", server, code, url)
    if sent := site.cluster.take_commands():
        table = Table(f"The second get_link({code!r:.40}) sent", ("to", "command"), tuple(sent[:4]))
        raise Failure(situation, table, "The first read should have left the url in the cache.", symptom="not cached")


def expect_untouched(situation, site, rule="A read that the cache can answer touches no shard."):
    if sent := site.cluster.take_commands():
        table = Table("Sent", ("to", "command"), tuple(sent[:4]))
        raise Failure(situation, table, rule, symptom="reads again")


def expect_asked(situation, site, users):
    if (asked := site.limiter.asked) != users:
        said = f"The limiter was asked {len(asked)} times, about {asked!r:.60}."
        raise Failure(situation, said, "Ask once in each generate_link, and never in get_link.", symptom="asked")


def expect_error(situation, request, action, errors=OUTAGES):
    try:
        yours = action()
    except errors:
        return
    raise Failure(situation, f"{request} returned {yours!r:.80}. Let the error through.", symptom=situation)


def what_it_does(error):
    return f"raises {'redis.' * error.__module__.startswith('redis')}{error.__name__}" if error else "answers"


def expect_stored(site, code, url):
    if site.stored(code).get("url") == url:
        return
    shard = site.ring.node_for(code)
    wanted = f"ring.node_for({code!r}) is {shard!r}. Its primary must hold link:{code}, as JSON with the url {url!r}."
    rows = tuple((name, key.name.decode(errors="replace"), repr(key.value)) for name, key in site.contents())
    found = Table("The primaries hold", ("shard", "key", "value"), rows[:6]) if rows else "The primaries are empty."
    homes = [name for name, key, _ in rows if key == f"link:{code}"]
    raise Failure(wanted, found, symptom=("not stored", bool(homes), shard in homes))


def expect_now(what, yours):
    if not isinstance(yours, (int, float)) or abs(yours - time.time()) > 1:
        raise Failure(f"{what} is {yours!r:.40}, but time.time() was {time.time()!r}.", symptom="time")


def expect_rows(situation, site, right):
    yours = [row[:2] for row in site.database.rows()]
    if yours != right:
        table = Table(
            "(code, user), as another connection sees it",
            ("expected", "yours"),
            ((f"{right!r:.200}", f"{yours!r:.200}"),),
        )
        raise Failure(situation, table, symptom=(situation, len(yours)))
