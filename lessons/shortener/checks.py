"""The checks of a stage need only that stage and those before it."""

import json
import math
import sqlite3
import time
from contextlib import suppress
from functools import partial
from itertools import product, repeat, zip_longest

import redis

from grader.checks import Failure, Subject, Table, behaviour, call, concurrency, deep, kind, main_point, output
from lessons._shared.redis_errors import ALL_OUTAGES, FALSE_OUTAGES, PYTHON_ERRORS
from lessons._shared.texts import widest
from lessons.shortener.driver import WRITE_ERRORS
from lessons.shortener.expect import (
    OUTAGES,
    expect_asked,
    expect_cached,
    expect_code,
    expect_error,
    expect_link,
    expect_now,
    expect_rows,
    expect_stored,
    expect_untouched,
    what_it_does,
)
from lessons.shortener.history import RandomHistory
from lessons.shortener.parts import Balancer, Cache, Site, link_in

replication = kind("replication")

URL, OTHER = "https://a.example/cats", "https://b.example/dogs"
OLD, NEW = "https://z.example/old", "https://c.example/new"
ODD_URL = 'https://a.example/Caf\u00e9/?q="a b"&r=it\'s|100%\\#top/'
# Each shard gets some of these, and two differ only in case.
CODES = ["Ab3xK9q", "ab3xk9q", "7fQw2Lm", "Zr81TtY", "0042517", "pN5uV6c"]
CODE = CODES[0]
# Texts that change when they are parsed, tidied or unescaped, and a code that looks like a key.
UNTIDY = ["null", '{"url": "x"}', "\\u0041\u2028", "http://[", "javascript:go()", "link:ann"]
UNTIDY += [" HTTP://u:p@A.Example:80/a/../%7e//?utm_source=x&b=&a=1# "]
# What other programs may add to a link. None of it says where the link leads, or how new it is.
EXTRAS = {
    "by": {"name": "Zo\u00eb", "teams": [{"id": 2**70}, {}, None]},
    "previous": {"url": OTHER, "updated_at": 10**12},
    "URL": OTHER,
    "note": '"url": "x", "updated_at": 0',
    "deleted": True,
    "expires_at": 1,
}
# The most requests that reach Redis, reads from the cache and bytes in a link, when the source names such a number.
# They are small enough for right code to finish in one run's time.
MOST_REQUESTS, MOST_HITS, MOST_BYTES = 256, 1024, 2**21
# The same for inserts that fail in a row.
MOST_TRIES = 10
# And for each of the many streaks in a random history.
LONGEST_STREAK = 64
DAY = 86_400


@behaviour
def test_stores(student, driver, clock):
    """Stage 1: a link is stored on the primary that the ring picks."""
    site = Site(driver)
    server = site.server(student.Shortener, CODES)
    for code, url in zip(CODES, [URL, OTHER, ODD_URL, URL, OLD, NEW], strict=True):
        clock.advance(100)
        expect_code(f"new_code() gives {code!r}, which is free.", server, "ada", url, code)
        expect_stored(site, code, url)
        expect_now("The link's updated_at", site.stored(code).get("updated_at"))
    for name, key in site.contents():
        code = key.name.decode(errors="replace").removeprefix("link:")
        if code in CODES and name != site.ring.node_for(code):
            raise Failure(f"link:{code} is on {name} too. It belongs on one shard only.", symptom="copied")
        if code in CODES and key.expires_in is not None:
            raise Failure(f"link:{code} expires in {key.expires_in:g} s. A link never expires.", symptom="expires")


@behaviour
@main_point
def test_resolves(student, driver):
    """Stage 1: a link made on one server resolves on all, at once."""
    site = Site(driver)
    front = Balancer({name: site.server(student.Shortener) for name in "ABC"})
    links = {front.generate_link("ada", url): url for url in (URL, OTHER, ODD_URL, NEW)}
    for code, url in links.items():
        for _ in "ABC":
            expect_link(
                "The link was just made, and is not on its replica yet. Each server is asked.", front, code, url
            )
    expect_link("Nobody has made this link.", front, "missing", None)
    for code, url in zip(CODES, [URL, OTHER, ODD_URL] * 2, strict=True):
        site.write(code, url)
        site.cluster.catch_up()
        expect_link("The link was stored by somebody else, in the format of the task.", front, code, url)


@behaviour
def test_limits(student, driver):
    """Stage 2: a limited user is refused before anything is written."""
    site = Site(driver, limit=2)
    front = Balancer({name: site.server(student.Shortener) for name in "AB"})
    for url, code in [(URL, "newA1"), (OTHER, "newB1")]:
        expect_code("The limiter allows each user two links.", front, "ada", url, code)
    before = site.contents(), site.database.rows()
    site.cluster.take_commands()
    expect_code("The limiter allows two links, and this is ada's third.", front, "ada", NEW, None)
    if (sent := site.cluster.take_commands()) or (site.contents(), site.database.rows()) != before:
        done = Table("Sent", ("to", "command"), tuple(sent[:4])) if sent else "A row was added to the database."
        raise Failure("ada was refused, but not before the work had begun.", done, symptom="too late")
    expect_link("ada was refused, so this code was never issued.", site.server(student.Shortener), "newA2", None)
    expect_code("ada is at her limit, but bob is not.", front, "bob", NEW, "newB2")
    expect_link("ada is at her limit, but following a link is free.", front, "newA1", URL)
    if site.limiter.asked != ["ada", "ada", "ada", "bob"]:
        said = f"After three requests for links by ada and one by bob, the limiter was asked for {site.limiter.asked}."
        raise Failure(said, "Ask once in each generate_link, and never in get_link.", symptom="asked")


@behaviour
def test_taken_codes(student, driver):
    """Stage 3: a code that is taken is never issued again."""
    site = Site(driver)
    for code in CODES[:3]:
        site.write(code, OLD)
    server = site.server(student.Shortener, [CODES[0], CODES[3], *CODES[:4] * 6, CODES[4], CODES[3], CODES[5]])
    expect_code(f"new_code() gives {CODE!r}, which is taken, and then a free code.", server, "ada", URL, CODES[3])
    expect_code("new_code() gives 24 taken codes, and then a free one.", server, "bob", OTHER, CODES[4])
    expect_code("new_code() gives a code that is taken by the same url.", server, "eve", URL, CODES[5])
    for code, url in zip(CODES, [OLD, OLD, OLD, URL, OTHER, URL], strict=True):
        expect_stored(site, code, url)
        expect_link("This server drew the code again, and must have left its link alone.", server, code, url)
    expect_asked("Three users made a link each. A second draw is free.", site, ["ada", "bob", "eve"])


def race_for_codes(servers, driver, taken):
    """Servers A and B draw the same codes, of which the `taken` ones lead to OLD."""
    site, apps = None, []

    def app_server(shortener, _client, name):
        """Made from this lesson's parts, in place of the one client that `servers` hands out."""
        nonlocal site
        # Every schedule begins by making server A.
        if name == "A":
            site, apps[:] = Site(driver), []
            for code in taken:
                site.write(code, OLD)
        apps.append(site.server(shortener, CODES))
        return apps[-1]

    def each_has_its_own(_, answers):
        """Both servers drew the same codes. Each must return a different one, which leads to its own user's url,
        and a link that was there before must be as it was."""
        (first,), (second,) = answers
        links = [(first, URL), (second, OTHER), *((code, OLD) for code in taken)]
        stored = all(site.stored(code).get("url") == url for code, url in links)
        return stored and all(app.get_link(code) == url for app in apps for code, url in links)

    setups = [Subject("Shortener", "generate_link")(name).made_by(app_server, "Shortener") for name in "AB"]
    servers.race(setups, [call("ada", URL), call("bob", OTHER, on=1)], holds=each_has_its_own)


@concurrency(points=2)
@main_point
def test_race(servers, driver):
    """Stage 3: two servers that draw one code never both issue it."""
    race_for_codes(servers, driver, taken=[])
    race_for_codes(servers, driver, taken=[CODE])


@behaviour
def test_metadata(student, driver, clock):
    """Stage 4: each link that is issued has one committed row."""
    site = Site(driver, limit=1)
    site.write("taken", OLD)
    first, second = site.server(student.Shortener, CODES), site.server(student.Shortener, ["taken", CODE, CODES[2]])
    clock.advance(100)
    first.generate_link("ada", URL)
    expect_rows("ada made a link.", site, [(CODE, "ada")])
    expect_now("The row's created_at", site.database.rows()[0][2])
    second.generate_link("o'neil", OTHER)
    first.generate_link("ada", NEW)
    situation = "ada made a link, o'neil made one at the third draw, and then ada was refused."
    expect_rows(situation, site, [(CODE, "ada"), (CODES[2], "o'neil")])


@behaviour
def test_cache(student, driver):
    """Stage 5: a cached read touches no shard."""
    site = Site(driver)
    links = dict(zip(CODES, [URL, OTHER, OLD], strict=False))
    for code, url in links.items():
        site.write(code, url)
    site.cluster.catch_up()
    server = site.server(student.Shortener, cache=Cache(2))
    for code, url in links.items():
        expect_cached("The link is on its primary and its replica.", site, server, code, url)
    site.write(CODE, NEW, updated_at=2000)
    site.cluster.catch_up()
    expect_link("The cache of 2 has dropped this link, which has been changed since.", server, CODE, NEW)
    expect_link("Nobody has made this link yet.", server, "later", None)
    site.write("later", URL)
    expect_link("The link did not exist at the first read, but has been made since.", server, "later", URL)
    expect_cached("The link has not reached its replica yet.", site, server, "later", URL)


@replication
def test_newer_copy(student, driver):
    """Stage 6: a stale copy loses to the newer one."""
    site = Site(driver)
    lagging, restored, emptied, tied = CODES[:4]
    for code, url, updated_at in [(lagging, OLD, 999.25), (restored, NEW, 1000), (emptied, URL, 5), (tied, OLD, 7)]:
        site.write(code, url, updated_at)
    site.cluster.catch_up()
    site.write(lagging, NEW, 999.75)
    site.write(restored, OLD, 999)
    site.pair(emptied).primary.admin("DEL", f"link:{emptied}")
    site.write(tied, NEW, 7)
    server = site.server(student.Shortener)
    for situation, code, url in [
        ("The link was changed on the primary. The replica still has the old url.", lagging, NEW),
        ("The primary is back from an old backup. The replica, still cut off, has the newer url.", restored, NEW),
        ("The primary restarted empty. The replica, still cut off, has the link.", emptied, URL),
        ("The copies differ, but have the same updated_at. The primary's wins.", tied, NEW),
    ]:
        expect_cached(situation, site, server, code, url)


@replication(points=2)
def test_outages(student, driver, clock):
    """Stage 6: a replicated link survives the loss of its primary."""
    for error in OUTAGES:
        site = Site(driver)
        maker = site.server(student.Shortener, CODES)
        for url in (URL, OTHER, OLD, NEW):
            maker.generate_link("ada", url)
        site.cluster.catch_up()
        maker.generate_link("ada", ODD_URL)
        for pair in site.cluster.pairs.values():
            pair.primary.lose(error)
        server, lost = site.server(student.Shortener), f"The primary raises {error.__name__}."
        for code, url in zip(CODES, (URL, OTHER, OLD, NEW), strict=False):
            expect_cached(f"{lost} The link had reached the replica.", site, server, code, url)
        expect_link(f"{lost} The link had not reached the replica.", server, CODES[4], None)
        for pair in site.cluster.pairs.values():
            pair.primary.error = None
            pair.replica.lose(error)
        clock.advance(3600)
        back = f"The primary is back, and now the replica raises {error.__name__}."
        expect_cached(back, site, server, CODES[4], ODD_URL)
        expect_link("The replica is down, and the primary has no such link.", server, "missing", None)
        expect_code("The replica is down, which a write does not need.", maker, "bob", URL, CODES[5])


@replication
def test_honest_errors(student, driver, clock):
    """Stage 6: what a lost shard cannot do is an error, not a lie."""
    site = Site(driver)
    site.write(CODE, URL)
    site.cluster.catch_up()
    server, home = site.server(student.Shortener, [CODES[1]]), site.pair(CODE)
    home.primary.lose()
    home.replica.lose()
    situation = "The link exists, but its primary and its replica are both down."
    expect_error(situation, f"get_link({CODE!r})", lambda: server.get_link(CODE))
    home.primary.error = home.replica.error = None
    clock.advance(3600)
    site.pair(CODES[1]).primary.lose()
    situation = "The primary for the new code is down."
    expect_error(situation, "generate_link('ada', ...)", lambda: server.generate_link("ada", OTHER))
    expect_link("This code could not be stored, so it was never issued.", server, CODES[1], None)
    site.pair(CODES[1]).primary.error = None
    clock.advance(3600)
    expect_code("The primary is back.", server, "bob", NEW, "newA1")
    expect_rows("ada's link could not be stored, and then bob made one.", site, [("newA1", "bob")])


@replication
def test_other_errors(student, driver):
    """Stage 6: an error that is no outage reaches the caller."""
    site, bug = Site(driver), redis.ResponseError
    site.write(CODE, URL)
    site.cluster.catch_up()
    for role in ("primary", "replica"):
        node, server = getattr(site.pair(CODE), role), site.server(student.Shortener)
        node.lose(bug)
        situation = f"The {role} raises ResponseError, which means a bad command and not an outage."
        expect_error(situation, f"get_link({CODE!r})", partial(server.get_link, CODE), bug)
        node.error = None
    server = site.server(student.Shortener, [CODES[1]])
    site.pair(CODES[1]).primary.lose(bug)
    situation = "The primary for the new code raises ResponseError."
    expect_error(situation, "generate_link('ada', ...)", partial(server.generate_link, "ada", OTHER), bug)
    expect_rows(situation, site, [])


def past_numbers_up_to(search, most):
    return max([2, *(int(number) for number in search.numbers() if number <= most)]) + 2


def live_long(student, driver, clock, search):
    """One server sees each thing happen more often than the counts in its source."""
    __tracebackhide__ = True
    many, hits = past_numbers_up_to(search, MOST_REQUESTS), past_numbers_up_to(search, MOST_HITS)
    site, codes = Site(driver, limit=0), [f"code{number}" for number in range(many)]
    site.write(CODE, OLD)
    server = site.server(student.Shortener, [draw for code in codes for draw in (CODE, code)])
    for number in range(many):
        expect_code(f"The limiter refuses ada, as it has {number} times before.", server, "ada", URL, None)
        expect_link(f"Nobody has made this link, which has been read {number} times.", server, codes[0], None)
    site.limiter.limit = 2 * many
    for number, code in enumerate(codes):
        situation = f"This server has made {number} links, each at the second draw. The limiter allows one more."
        expect_code(situation, server, "ada", f"{URL}/{code}", code)
        expect_cached(situation, site, server, code, f"{URL}/{code}")
    expect_rows(f"One server has made {many} links.", site, [(code, "ada") for code in codes])
    expect_asked(f"ada was refused {many} times, and then made {many} links.", site, ["ada"] * 2 * many)
    site.pair(CODE).primary.lose()
    for _ in range(many):
        expect_link("The primary is down, and the link has not reached the replica.", server, CODE, None)
    site.pair(CODE).primary.error = None
    expect_cached(f"The primary has failed {many} reads, and is back. Only it has the link.", site, server, CODE, OLD)
    for number in range(hits):
        expect_link(f"The cache holds the link, which has been read {number} times.", server, CODE, OLD)
    clock.advance(3650 * DAY)
    expect_link("The cache has held the link for ten years.", server, CODE, OLD)
    expect_untouched(f"The cache holds a link, which is read {hits} times, and again after ten years.", site)


def never_give_up_on_a_node(student, driver, clock, search):
    """Whatever a shard has done time after time, both of its nodes count in the next request."""
    __tracebackhide__ = True
    many, site = past_numbers_up_to(search, MOST_REQUESTS), Site(driver, limit=3 * MOST_REQUESTS)
    home, cache = site.pair(CODE), Cache(1)

    def expect_winner(past, role):
        on_replica, on_primary = ((NEW, 2), (OLD, 1)) if role == "replica" else ((OLD, 1), (NEW, 2))
        site.write(CODE, *on_replica)
        site.cluster.catch_up(home)
        site.write(CODE, *on_primary)
        cache.put("another", OTHER)
        expect_link(f"{past} Now both nodes are up, and the {role} has the newer copy.", server, CODE, NEW)

    for url, (lost, winner) in product((None, URL), [("replica",) * 2, ("primary",) * 2, (None, "replica")]):
        server = site.server(student.Shortener, cache=cache)
        site.write(CODE, url) if url else home.primary.admin("DEL", f"link:{CODE}")
        site.cluster.catch_up(home)
        state = f"The {lost} is down" if lost else "Both nodes are up"
        past = f"{state} for {many} reads of a link that {'is on both, and in no cache' if url else 'nobody has made'}."
        if lost:
            getattr(home, lost).lose()
        for _ in range(many):
            cache.put("another", OTHER)
            expect_link(past, server, CODE, url)
        home.primary.error = home.replica.error = None
        expect_winner(past, winner)

    for then_reads in True, False:
        server = site.server(student.Shortener, [CODE] * (many + 1), cache)
        home.primary.admin("DEL", f"link:{CODE}")
        cache.put("another", OTHER)
        home.primary.lose()
        for _ in range(many):
            expect_error("The primary is down.", "generate_link('ada', ...)", partial(server.generate_link, "ada", URL))
        home.primary.error = None
        if then_reads:
            expect_winner(f"The primary has failed {many} writes.", "primary")
        else:
            expect_code(f"The primary has failed {many} writes, and is back.", server, "ada", URL, CODE)

    home.primary.delay = home.replica.delay = partial(clock.advance, 60)
    for role in "replica", "primary":
        expect_winner("Each node takes a minute over a command.", role)


@behaviour
def test_ranges(student, restart_student, driver, clock, search, ranges):
    """Any name, url and code will do, and any number of requests."""
    whole = [*UNTIDY, *widest(ranges.url.most)[:2]]
    texts = list(dict.fromkeys(text for text in [*ranges.user.edges, *whole, *search.words()] if text))
    site, users = Site(driver), ["", *texts[1:]]
    maker, reader = site.server(student.Shortener, texts), site.server(student.Shortener)
    urls = [
        text if number % 2 or text in whole else f"https://a.example/{text}"[-ranges.url.most :]
        for number, text in enumerate(texts)
    ]
    for user, url, code in zip(users, urls, texts, strict=True):
        situation = f"The url is {url!r:.40} ({len(url):,} characters), and the code {code!r:.40} is free."
        expect_code(situation, maker, user, url, code)
        expect_cached(situation, site, reader, code, url)
    keys = {key.name: key for _, key in site.contents()}
    for url, code in zip(urls, texts, strict=True):
        key = keys.get(f"link:{code}".encode())
        if not key or key.expires_in is not None or link_in(key.value).get("url") != url:
            said = f"The link from {code!r:.40} to {url!r:.40} ({len(url):,} characters) is not stored as stage 1 says."
            raise Failure(said, "It lives for ever under `link:<code>`, as JSON with the whole url.", symptom="stored")
    rows = site.database.rows()
    if odd := [user for user, asked in zip_longest(users, site.limiter.asked) if user != asked]:
        raise Failure(f"The limiter was not asked about {odd[0]!r:.40} as it is, once.", symptom="asked")
    if odd := [row for row, found in zip_longest(zip(texts, users, strict=True), rows) if row != (found or ())[:2]]:
        raise Failure(f"No row has exactly the code and the user {odd[0]!r:.80}.", symptom="row")

    site = Site(driver)
    site.write(CODE, OLD)
    site.pair("blank").primary.admin("SET", "link:blank", "")
    server = site.server(student.Shortener, ["blank", *[CODE] * (ranges.draws.most - 1), CODES[1]])
    situation = f"new_code() gives {ranges.draws.most} taken codes, and then a free one."
    expect_code(situation, server, "ada", URL, CODES[1])
    expect_asked(situation, site, ["ada"])
    expect_rows(situation, site, [(CODES[1], "ada")])
    site.limiter.takes = 5
    expect_code("The limiter takes 5 s to answer.", server, "ada", URL, "newA1")
    expect_now("The limiter took 5 s. The link's updated_at", site.stored("newA1").get("updated_at"))
    expect_now("The limiter took 5 s. The row's created_at", site.database.rows()[-1][2])
    live_long(restart_student(), driver, clock, search)
    never_give_up_on_a_node(restart_student(), driver, clock, search)


def never_issue_without_a_row(student, site, tries):
    """Code that tries again until the row is in passes too."""
    __tracebackhide__ = True
    for name, (error, message) in WRITE_ERRORS.items():
        server = site.server(student.Shortener)
        site.database.fail_inserts([name] * tries)
        with suppress(sqlite3.Error):
            code = server.generate_link("ada", URL)
            site.database.fail_inserts([])
            if code not in (row[0] for row in site.database.rows()):
                raise Failure(
                    f"The INSERT raises sqlite3.{error.__name__}: {message}.",
                    f"generate_link('ada', ...) returned {code!r:.40}, and the link has no row. Let the error through.",
                    symptom="no row",
                )
    site.database.fail_inserts([])


def bear_any_errors(student, driver, search):
    __tracebackhide__ = True
    site, (down, silent) = Site(driver), OUTAGES
    site.write(CODE, URL)
    site.cluster.catch_up()
    home, outages, cache = site.pair(CODE), ALL_OUTAGES, Cache(1)
    # Scripts and transactions rightly answer these two by trying again.
    lookalikes = [error for error in FALSE_OUTAGES if error not in (redis.exceptions.NoScriptError, redis.WatchError)]
    bugs = list(dict.fromkeys([*lookalikes, *PYTHON_ERRORS]))
    server = site.server(student.Shortener, cache=cache)
    pairs = [
        *product(outages, [None]),
        *product(lookalikes, [None]),
        *product([redis.DataError, redis.RedisError, ConnectionError], [down]),
        (down, silent),
        *zip(outages, outages, strict=True),
    ]
    for errors in dict.fromkeys([*pairs, *(pair[::-1] for pair in pairs), *product(bugs, [None])]):
        home.primary.error, home.replica.error = errors
        cache.put("another", OTHER)
        situation = "The primary {}, and the replica {}.".format(*map(what_it_does, errors))
        raised = tuple(error for error in errors if error in bugs)
        if None in errors and not raised:
            expect_link(situation, server, CODE, URL)
        else:
            expect_error(situation, f"get_link({CODE!r})", partial(server.get_link, CODE), raised or OUTAGES)

    site = Site(driver)
    server = site.server(student.Shortener, repeat(CODE))
    for error in *outages, *bugs:
        site.pair(CODE).primary.lose(error, once=True)
        situation = f"The primary {what_it_does(error)}, just once."
        expect_error(situation, "generate_link('ada', ...)", partial(server.generate_link, "ada", URL), error)
    expect_rows("No link could be stored.", site, [])
    never_issue_without_a_row(student, site, past_numbers_up_to(search, MOST_TRIES))


@deep
@replication
def test_any_copies(student, driver, search):
    """The rules of stage 6 hold for any times and any errors."""
    now = time.time()
    future = now + 10**8
    # A copy that was written a moment ago may still be the older one.
    fresh = [(now - 0.002, now - 0.001), (now, now + 0.001)]
    close = [(0, 1), (1.7e9, math.nextafter(1.7e9, math.inf)), (999, 1000.5)]
    # Both ahead of the clock, where a cap makes them tie, or where one looks like milliseconds.
    ahead = [(future, future + 0.001), (9e9, 2e11), (2e11, 2e11 + 1), (9e10, 10**13)]
    # These blur when they are subtracted or made one type, or lose to a missing copy that counts as 0.
    exact = [(2.0**53, 2**53 + 1), (2**53 + 3, 2.0**53 + 4), (2**60, 2**60 + 1), (-1, 0), (-2.5, -2), (0, 1e-9)]
    # Each case has the primary's copy, the replica's, and the url that wins.
    cases = [((NEW, 7), (OLD, 7.0), NEW), ((OLD, 7.0), (NEW, 7), OLD)]
    for older, newer in [*close, (5, future), *ahead, *fresh, *exact]:
        cases += [((NEW, newer), (OLD, older), NEW), ((OLD, older), (NEW, newer), NEW)]
    site = Site(driver)
    for number, (_, replica, _) in enumerate(cases):
        site.write(f"code{number}", *replica)
    site.cluster.catch_up()
    server = site.server(student.Shortener)
    for number, (primary, replica, url) in enumerate(cases):
        site.write(f"code{number}", *primary)
        situation = f"The primary's copy is from {primary[1]!r}, and the replica's from {replica[1]!r}."
        expect_link(situation, server, f"code{number}", url)

    extras = {word: OTHER for word in search.words() if word not in ("url", "updated_at")} | EXTRAS
    extras["history"] = "x" * past_numbers_up_to(search, MOST_BYTES)
    link = {"updated_at": 7, "url": ODD_URL}
    for code, fields, layout in [
        (CODES[1], extras | link, {"indent": 1, "ensure_ascii": False}),
        (CODES[2], link | extras, {"separators": (",", ":")}),
    ]:
        site.write(code, OLD, 6)
        site.write(f"{code}+", OLD, 8)
        for name in code, f"{code}+":
            site.cluster.catch_up(site.pair(name))
            site.pair(name).primary.admin("SET", f"link:{name}", f" {json.dumps(fields, **layout)}\n".encode())
            situation = "Another program wrote the primary's copy, with more fields, some of them nested."
            expect_cached(situation, site, server, name, ODD_URL if name == code else OLD)
    bear_any_errors(student, driver, search)


@deep
@replication(points=0)
def test_any_history(student, driver, clock, search):
    """Every answer is right, whatever came before it."""
    RandomHistory(student, Site(driver, limit=0), clock).play(past_numbers_up_to(search, LONGEST_STREAK))


@output
def test_demo(terminal):
    """The demo prints the expected output."""
    terminal.expect_output()
