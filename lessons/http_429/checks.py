import random
import re
import string
from http import HTTPStatus
from ipaddress import ip_address
from itertools import product
from urllib.parse import quote
from wsgiref.util import is_hop_by_hop

import pytest

from grader.checks import Failure, Subject, behaviour, call, kind, main_point, output, timing
from lessons._shared import models
from lessons._shared.errors import BUILT_IN_ERRORS, TEXT_ERRORS
from lessons._shared.sizes import past_own_numbers
from lessons._shared.texts import widest
from lessons._shared.traffic import moments, per_second
from lessons.http_429 import driver as apps
from lessons.http_429.site import OK, Settings, Site, short
from lessons.http_429.wsgi import SERVER_VARIABLES, Request, call_directly

ANN, BOB, EVE = "192.0.2.1", "192.0.2.2", "192.0.2.99"
PROXY, EDGE, OUTER = "10.0.0.1", "10.0.0.2", "10.0.0.3"
# Two IPv6 clients, in /64s that are next to each other.
FAY, GUS = "2001:db8:0:6::1", "2001:db8:0:7::1"
LOOPBACK = "127.0.0.1"
# What other software takes for the client, or lets through.
OTHER_HEADERS = """
    X-Real-IP Forwarded User-Agent CF-Connecting-IP True-Client-IP X-Client-IP Client-IP Fastly-Client-IP Remote-Addr
    X-Cluster-Client-IP X-Forwarded X-Original-Forwarded-For Via Host Authorization X-API-Key Cookie
""".split()
METHODS = "POST PUT PATCH DELETE HEAD OPTIONS TRACE".split()
PATHS = "/health /healthz /metrics /ping /status /favicon.ico /robots.txt /static/a.css /admin /api/v1 /?page=2".split()
INSIDERS = [LOOPBACK, "::1", PROXY, "172.16.0.1", "192.168.1.1", "169.254.0.1", "100.64.0.1", "fd00::1", "fe80::1"]
# IPv6 addresses that hold the 32 bits of ANN, each in a /64 of its own: 6to4, NAT64, Teredo, ISATAP and others.
HOLDING_ANN = """
    2002:c000:201::1 64:ff9b::c000:201 2001:0:c000:201::3fff:fdfe 2001:0:c000:202::3fff:fdfe fe80::5efe:c000:201
    ::c000:201 0:0:c000:201::1 c000:201::1 0:ffff:c000:201::1 2001:db8::ffff:c000:201 2002:c000:201:1::1
""".split()


@pytest.fixture
def site(restart_student, driver):
    return Site(restart_student, driver)


def ann_at(*times):
    return [Request(at, ANN) for at in times]


def via(peer, *headers):
    return [Request(0, peer, header) for header in headers]


def one_bit_away(address, bits):
    return [str(ip_address(int(ip_address(address)) ^ 1 << bit)) for bit in bits]


def neighbours(words):
    """Ways to pair each word with another. In the source, a header's value stands near its name."""
    return [[(word, words[(at + shift) % len(words)]) for at, word in enumerate(words)] for shift in (1, -1, 2)]


def made_of(words):
    """Request lines and headers from the student's own strings: each alone, and then many at once."""
    names = {word: word.upper().removeprefix("HTTP_").replace("_", "-") for word in words}
    names = {word: name for word, name in names.items() if name != "X-FORWARDED-FOR"}
    methods = dict.fromkeys(
        ["GET", *(word.upper() for word in words if word.upper() in METHODS or re.fullmatch("[A-Z]+", word))]
    )
    paths = [f"/{quote(word.lstrip('/'), safe='/?=')}" for word in words] + [
        f"/?{quote(word, safe='=')}" for word in words
    ]
    near = [tuple((names[word], value) for word, value in pairs if word in names) for pairs in neighbours(words)]
    alike = [tuple((name, value) for name in names.values()) for value in (BOB, "1", *words)]
    yield from (("GET /", ((name, BOB),)) for name in names.values())
    yield from (("GET /", (("User-Agent", word), ("Authorization", word))) for word in words)
    for method in methods:
        yield from ((f"{method} {path}", ()) for path in ("*", *paths))
        yield from ((f"{method} /", headers) for headers in near + alike)
        yield from ((f"{method} {path}", near[0]) for path in paths if path in words)


def expect_one_client(site, lines_and_headers, peers=()):
    """Whatever else a request holds, it finds the bucket that the first one emptied."""
    for plain in *(Request(0, peer) for peer in (*peers, ANN, PROXY)), Request(0, PROXY, ANN):
        others = [plain._replace(line=line, headers=headers) for line, headers in lines_and_headers]
        site.example(Settings(1, 1, (PROXY,)), [plain, *others], [OK] + [1] * len(others))
    # And each of them costs one token.
    site.example(Settings(len(others) + 1, 1, (PROXY,)), [*others, plain, plain], [OK] * (len(others) + 1) + [1])


def expect_charged(restart_student, driver, status, error, capacity=1):
    reached = driver.times_reached(restart_student().RateLimitMiddleware, Request(0, ANN), status, error, capacity)
    if reached != capacity:
        story = (
            f"raises {error.__name__}{' in the middle of its body' * bool(status)}" if error else f"answers {status}"
        )
        raise Failure(
            f"With a capacity of {capacity:,}, a client sends {capacity + 1:,} requests at once to an app that "
            f"{story}. Exactly {capacity:,} must reach the app. With yours, {reached:,} did.",
            symptom=(story, reached),
        )


def is_free_header(name):
    return re.fullmatch(r"[A-Za-z][\w-]*", name) and not is_hop_by_hop(name) and name.lower() != "content-length"


def expect_headers_kept(restart_student, driver, headers):
    yours, second = driver.two_responses_with(restart_student().RateLimitMiddleware, headers, Request(0, ANN))
    for name, value in headers:
        if value.strip() not in yours.values(name):
            raise Failure(f"The app sends the header `{name}: {value}`, and yours does not.", symptom="header lost")
    if second.code != 429:
        raise Failure(
            f"The app answers with the headers {', '.join(f'`{name}: {value}`' for name, value in headers)}.",
            f"With a capacity of 1, the next request must get 429. Yours gets {second.code}.",
            symptom="refund for a header",
        )


class Reference(models.PerUser):
    """What `driver.NamedClients` should answer."""

    def __init__(self, app, capacity, rate):
        super().__init__(models.TokenBucket, capacity, rate)

    lets_in = models.PerUser.try_acquire


@kind("http")
@main_point
def test_denies(site):
    """Past the burst, 429 with Retry-After, and app is not called."""
    site.example(Settings(2, 1), ann_at(0, 0, 0.25, 0.25), [OK, OK, 1, 1])


@behaviour
def test_separate(site):
    """Two middlewares share nothing."""
    requests = [Request(0, ANN), Request(0, ANN, on=1)]
    site.example([Settings(1, 1), Settings(1, 1)], requests, [OK, OK])
    requests = [Request(at, ANN, on=on) for at, on in [(0, 0), (0, 1), (0, 1), (0.5, 0), (0.5, 1)]]
    site.example([Settings(1, 0.25), Settings(2, 1)], requests, [OK, OK, OK, 4, 1])
    requests = [*via(PROXY, ANN, BOB), Request(0, PROXY, ANN, on=1), Request(0, PROXY, BOB, on=1)]
    site.example([Settings(1, 1, (PROXY,)), Settings(1, 1)], requests, [OK, OK, OK, 1])


@kind("http")
def test_passes_through(restart_student, driver):
    """An allowed request and its response go through unchanged."""
    request = Request(0, ANN, line="POST /links?page=2", headers=(("Accept", "*/*"),), body=b"data")
    for app in (
        apps.echoes_the_request,
        apps.is_a_generator,
        apps.reports_an_error_with_exc_info,
        apps.uses_the_result_of_start_response,
        apps.has_a_limit_of_its_own,
        apps.has_no_headers_and_no_body,
        apps.sends_a_large_response,
    ):
        yours, second = driver.two_responses(restart_student().RateLimitMiddleware, app, request)
        right, story = call_directly(app, request), f"For an app that {app.__name__.replace('_', ' ')}"
        story = story.replace("exc info", "`exc_info`").replace("start response", "`start_response`")
        for part, got, sent in [
            ("status", yours.status, right.status),
            ("body", yours.body, right.body),
            *((name, yours.values(name), right.values(name)) for name in dict(right.headers)),
        ]:
            if got != sent:
                told = f"{story}, the {part} must stay `{short(str(sent))}`. Yours is `{short(str(got))}`."
                raise Failure(told, symptom=(story, part))
        if second.code != 429:
            raise Failure(
                f"A request that app answers with {right.code} costs a token too. With a capacity of 1, the next "
                f"`{request.line}` must get 429. Yours gets {second.code}.",
                symptom=(story, second.code),
            )
    exchanges = [("GET /", "200 OK"), ("HEAD /", "200 OK"), ("POST /", "500 Internal Server Error")]
    for body, (line, status) in product(apps.BODIES, exchanges):
        request = Request(0, ANN, line=line)
        made, closed = driver.body_left_early(restart_student().RateLimitMiddleware, request, body, status)
        story = (
            f"An app answers `{line}` with {status}. Its body is {body}, and has a `close()`. "
            "The server reads one piece at most, and then closes what you returned."
        )
        if made >= apps.ENDLESS:
            raise Failure(story, f"Yours read {made:,} pieces before it passed on any.", symptom="buffers")
        if not closed:
            raise Failure(story, "With yours, the `close()` of the app's body was never called.", symptom="not closed")


@behaviour
def test_always_charged(restart_student, driver):
    """A request costs a token, whatever app answers or raises."""
    statuses = [f"{status.value} {status.phrase}" for status in HTTPStatus if status >= 200]
    for status, error in [*((status, None) for status in statuses), (None, apps.AppError), ("200 OK", apps.AppError)]:
        expect_charged(restart_student, driver, status, error)


@behaviour
def test_clients(site):
    """Each client has one bucket, whatever it asks for."""
    one = Settings(1, 1)
    site.example(one, [Request(0, peer) for peer in (ANN, BOB, ANN, BOB)], [OK, OK, 1, 1])
    site.example(one, [Request(0, peer) for peer in (FAY, GUS, FAY)], [OK, OK, 1])
    site.example(one, [Request(0, ANN, port=port) for port in (50_001, 50_002)], [OK, 1])
    lines = [*(f"{method} /" for method in METHODS), *(f"GET {path}" for path in PATHS)]
    expect_one_client(site, [(line, ()) for line in lines])
    headers = [(name, f"for={BOB}" if name == "Forwarded" else BOB) for name in OTHER_HEADERS]
    expect_one_client(site, [("GET /", (header,)) for header in (*headers, *SERVER_VARIABLES.items())])
    crowd = [Request(0, f"2001:db8:0:{n:x}::1") for n in range(1, 301)]
    site.example(one, [*crowd, crowd[0]], [OK] * 300 + [1])


@behaviour
def test_exact_addresses(site):
    """Similar addresses share neither a bucket nor a proxy's trust."""
    for one, other in [
        (FAY, GUS),
        ("2001:db8::1", "2001:db8:1::1"),
        ("2001:db8::7:0:0:0:1", "2001:db8::8:0:0:0:1"),
        (f"::ffff:{ANN}", f"::ffff:{BOB}"),
        (ANN, "192.0.2.10"),
        ("198.151.100.200", "198.151.100.201"),
        ("192.0.21.1", "192.0.2.11"),
    ]:
        site.example(Settings(1, 1), [Request(0, peer) for peer in (one, other, one)], [OK, OK, 1])
        site.example(Settings(1, 1, (PROXY,)), via(PROXY, one, other, one), [OK, OK, 1])
    site.example(Settings(1, 1, (PROXY,)), via(PROXY, "unknown", f"{ANN}, unknown", "_hidden", None), [OK, 1, OK, OK])
    proxy, neighbour = "2001:db8::1", "2001:db8::2"
    site.example(Settings(1, 1, (proxy,)), via(neighbour, BOB, EVE), [OK, 1])
    site.example(Settings(1, 1, (proxy,)), via(proxy, BOB, f"{BOB}, {neighbour}"), [OK, OK])


@timing
def test_refills(site):
    """Buckets refill up to capacity, and a denial costs nothing."""
    site.example(Settings(1, 1), ann_at(0, 1, 2), [OK, OK, OK])
    site.example(Settings(1, 1), ann_at(0, 0.25, 0.5, 0.75, 1.25), [OK, 1, 1, 1, OK])
    site.example(Settings(2, 1), ann_at(0, 0, 1.5, 2.25), [OK] * 4)
    site.example(Settings(2, 1), ann_at(5, 60, 60, 60.25), [OK, OK, OK, 1])
    site.example(Settings(1, 1), ann_at(0, 1.75, 2.25), [OK, OK, 1])
    site.example(Settings(1, 1), ann_at(0, 0.98, 1.03), [OK, 1, OK])
    site.example(Settings(1, 32), ann_at(0, 0.02, 0.04), [OK, 1, OK])
    site.example(Settings(1, 1), [Request(0, ANN, app_takes=0.75), *ann_at(0.875, 1.125)], [OK, 1, OK])
    site.example(Settings(150, 1), ann_at(*[0] * 150, 0.25), [OK] * 150 + [1])


@timing
def test_retry_after(site):
    """Retry-After is the wait for one token, rounded up."""
    site.example(Settings(1, 0.25), ann_at(0, 0.25, 1.5, 2.75, 3.75, 4.25), [OK, 4, 3, 2, 1, OK])
    site.example(Settings(1, 0.5), ann_at(0, 0), [OK, 2])
    site.example(Settings(3, 0.5), ann_at(0, 0, 0, 0.75, 0.98), [OK, OK, OK, 2, 2])
    site.example(Settings(1, 4), ann_at(0, 0.125), [OK, 1])
    site.example(Settings(1, 1 / 8192), ann_at(0, 0.5, 4000.5, 8191.5, 8192.5), [OK, 8192, 4192, 1, OK])
    site.example(Settings(1, 0.25), ann_at(0, 1.9955), [OK, 3])
    for seconds in (2**17, 2**21):  # a day and a half, and 24 days
        site.example(Settings(1, 1 / seconds), ann_at(0, 0.5), [OK, seconds])


@kind("http")
@main_point
def test_untrusted(site):
    """X-Forwarded-For is ignored unless the peer is trusted."""
    site.example(Settings(1, 1), via(ANN, BOB, EVE), [OK, 1])
    behind = Settings(1, 1, (PROXY,))
    site.example(behind, [*via(ANN, BOB, EVE, f"{EVE}, {PROXY}"), Request(0, BOB)], [OK, 1, 1, OK])
    for peer in INSIDERS:
        site.example(Settings(1, 1), via(peer, ANN, BOB), [OK, 1])
    for peer, proxy in [("10.0.0.12", PROXY), (PROXY, "10.0.0.12")]:
        site.example(Settings(1, 1, (proxy,)), via(peer, ANN, BOB), [OK, 1])


@kind("http")
@main_point
def test_trusted(site):
    """Behind proxies, the client is the rightmost untrusted entry."""
    one, two = Settings(1, 1, (PROXY,)), Settings(1, 1, [PROXY, EDGE])
    site.example(one, [*via(PROXY, ANN, BOB, ANN), Request(0, BOB), Request(0, PROXY)], [OK, OK, 1, 1, OK])
    site.example(one, via(PROXY, ANN, f"{EVE}, {ANN}", f"{ANN}, {BOB}", f"made-up, {ANN}", EVE), [OK, 1, OK, 1, OK])
    site.example(two, [*via(PROXY, f"{ANN}, {EDGE}", f"{BOB}, {EDGE}", ANN), *via(EDGE, BOB)], [OK, OK, 1, 1])
    site.example(two, via(PROXY, ANN, f"{EVE}, {EDGE}, {ANN}", f"{ANN}, {PROXY}, {EDGE}, {EDGE}"), [OK, 1, 1])
    site.example(one, via(PROXY, ANN, f"{ANN}, 10.0.0.12"), [OK, OK])
    site.example(Settings(1, 1, ("10.0.0.12",)), via("10.0.0.12", ANN, f"{ANN}, {PROXY}"), [OK, OK])
    site.example(Settings(1, 1, (EDGE,)), via(EDGE, *(f"{ANN}, {it}" for it in INSIDERS), ANN), [OK] * 10)
    site.example(Settings(1, 1, ("::1",)), via("::1", FAY, GUS, FAY), [OK, OK, 1])


@kind("http")
def test_all_trusted(site):
    """When every entry is trusted, the client is the leftmost or the peer."""
    by_peer = Settings(1, 1, (PROXY, EDGE, OUTER))
    requests = [*via(PROXY, f"{OUTER}, {EDGE}", EDGE, f", {OUTER}", None), *via(EDGE, None, f"{PROXY}, {OUTER}")]
    if site.first_wrong([by_peer], requests):
        try:
            site.example(by_peer._replace(leftmost=True), requests, [OK, OK, 1, OK, 1, 1])
        except Failure as failure:
            raise Failure(*failure.evidence, symptom="neither") from None


@kind("http")
def test_odd_headers(site):
    """Spaces and blanks are skipped. With no entry, use the peer."""
    two = Settings(1, 1, (PROXY, EDGE))
    site.example(two, [*via(PROXY, None, "", PROXY), Request(0, EDGE)], [OK, 1, 1, OK])
    site.example(two, via(PROXY, ANN, f"{EVE},{ANN}", f"{ANN},{EDGE}", f"{EVE},  {ANN} , {EDGE}"), [OK, 1, 1, 1])
    site.example(two, via(PROXY, ANN, f"{ANN},", f"{ANN}, ,{EDGE}", None, ", ,"), [OK, 1, 1, OK, 1])


@timing
def test_traffic(site):
    """The rules hold for mixed clients, proxies and pauses."""
    routes = [(ANN, None), (BOB, None), (ANN, BOB), (PROXY, ANN), (EDGE, f"{ANN},{BOB}"), (PROXY, f"{ANN}, {EDGE}")]
    for seed, (capacity, rate) in enumerate([(1, 1), (2, 0.25), (3, 2), (2, 1 / 16), (4, 0.3), (3, 100 / 60)]):
        rng = random.Random(seed)
        times = moments(rng, 0, 2 * capacity, capacity / rate)
        requests = [Request(next(times), *rng.choice(routes)) for _ in range(45)]
        site.traffic(Settings(capacity, rate, (PROXY, EDGE)), requests)


@kind("http")
def test_real_server(restart_student, driver):
    """It works between a real server and a real HTTP client."""
    requests = [Request(at, LOOPBACK, header) for at, header in [(0, None), (0.75, None), (1, ANN), (2.25, None)]]
    site = Site(restart_student, driver, over_loopback=True)
    site.example(Settings(1, 0.5, (LOOPBACK,)), requests, [OK, 2, OK, OK])


@kind("http")
def test_any_request(site, restart_student, driver, search, ranges):
    """Long headers, long routes and odd requests change nothing."""
    for error in BUILT_IN_ERRORS + TEXT_ERRORS:
        expect_charged(restart_student, driver, None, error)
    for status, error in (None, apps.AppError), ("500 Internal Server Error", None), ("404 Not Found", None):
        expect_charged(restart_student, driver, status, error, past_own_numbers(search, ranges.users, 20))

    words = [word for word in search.words() if word.isascii() and word.isprintable() and word.strip()]
    peers = [peer for peer in INSIDERS if any(len(word) > 2 and peer.startswith(word) for word in words)]
    expect_one_client(site, list(made_of(words)), peers[:2])
    for pairs in neighbours(words):
        expect_headers_kept(restart_student, driver, [pair for pair in pairs if is_free_header(pair[0])])

    behind, longest = Settings(1, 1, (PROXY,)), ranges.headers.most
    large = Request(0, ANN, line=f"POST /{'x' * longest}", headers=(("Cookie", "x" * longest),), body=bytes(2**20 + 1))
    site.example(Settings(2, 1), [large] * 3, [OK, OK, 1])
    near_ann, near_fay = one_bit_away(ANN, range(32)), one_bit_away(FAY, range(64, 128))
    strangers = [ANN, *HOLDING_ANN, *near_ann, FAY, *near_fay, "::ffff:198.51.100.7", "0.0.0.0"]
    site.example(Settings(1, 1), [Request(0, peer) for peer in strangers], [OK] * len(strangers))
    strangers += ["unknown", "Unknown", "_hidden", "_hidden2"]
    site.example(behind, via(PROXY, *strangers), [OK] * len(strangers))
    for proxy, peers in (ANN, HOLDING_ANN + near_ann), (FAY, near_fay):
        requests = [request for peer in peers for request in via(peer, "198.51.100.7", "198.51.100.8")]
        site.example(Settings(1, 1, (proxy,)), requests, [OK, 1] * len(peers))

    lies = [(lie * longest)[: longest - 20] for lie in (f"{EVE}, ", "x", ",", " ", '"\xff;=%[]: ')]
    site.example(behind, via(PROXY, ANN, *(f"{lie}, {ANN}" for lie in lies)), [OK] + [1] * len(lies))
    site.example(behind, via(PROXY, ANN, ANN + ", " * (longest // 3)), [OK, 1])
    marked = [it for mark in string.punctuation + " \t" for it in (f"bo{mark}", f"{mark}bo", f"bo{mark}bo")]
    edges = dict.fromkeys([*ranges.headers.edges, *widest(longest, "\xff"), *marked, f"not {ANN}", f"not {PROXY}", ANN])
    edges |= dict.fromkeys(it for it in search.names(ranges.headers) if len(it) < 100)
    # WSGI gives headers as Latin-1. A name that starts with a digit or holds `::` might be read as an address.
    entries = [it for it in edges if it == ANN or not re.search(r"^$|^\s|\s$|,|::|^[-+\d]|[^\0-\xff]", it)]
    site.example(behind, via(PROXY, None, *entries * 2), [OK] * (len(entries) + 1) + [1] * len(entries))
    proxies = [f"10.1.0.{number}" for number in range(ranges.proxies.most)]
    route = ", ".join(proxies)
    site.example(Settings(1, 1, proxies), via(proxies[-1], ANN, f"{ANN}, {route}", f"{BOB}, {route}"), [OK, 1, OK])


@timing
def test_ranges(site, search, ranges):
    """The rules hold over the whole of the fine print's ranges."""
    for rate in ranges.refill_rate.edges:
        due = 1 / rate
        site.traffic(Settings(1, rate), ann_at(*sorted([0, 0, due / 3, due * 0.9, max(due - 0.01, 0), due + 0.01])))
    # A rate with many digits, just before and after the wait passes a whole second.
    due = 45e6 / 47
    site.traffic(Settings(1, 1 / due), ann_at(0, due % 1 - 0.005, due % 1 + 0.005, due - 0.005, due + 0.005))
    site.traffic(Settings(1, 1 / due), [Request(0, ANN, app_takes=86_400), *ann_at(86_400, due + 0.005)])
    site.traffic(Settings(100, 1 / due), ann_at(*[0] * 100, *[99 * due - 0.005] * 99, 99 * due + 0.005))
    # Each request earns 0.0000000444... tokens, so a count that is rounded is short every time.
    month = 1 / ranges.refill_rate.least
    site.traffic(Settings(80, 1 / month), ann_at(*(n * 0.1152 for n in range(80)), month - 0.005, month + 0.005))
    site.traffic(Settings(400, ranges.refill_rate.most), ann_at(*[0] * 450, *[0.005] * 450))
    # A bucket that drops what one millisecond earns shows it in Retry-After.
    polls = past_own_numbers(search, ranges.users, 1500) + 10
    site.traffic(Settings(1, ranges.refill_rate.least), ann_at(*(ms / 1000 for ms in range(polls))))
    # A crowd sets off any tidying up while a client is years gone, but has not yet earned everything back.
    back, size = 39.5 * month, past_own_numbers(search, ranges.users, 20)
    crowd = [Request(back + 3600 * (n == size), str(ip_address("198.18.0.0") + n)) for n in range(size + 1)]
    site.traffic(Settings(40, 1 / month), [*ann_at(*[0] * 40), *crowd, *ann_at(*[back + 3600] * 40)])
    middleware = Subject("RateLimitMiddleware", "lets_in", Reference)
    setup = middleware(ranges.capacity, ranges.refill_rate).made_by(apps.with_named_clients)
    try:
        search(setup, call(ranges.headers), pace=per_second, calls=12_000)
    except Failure as failure:
        key = "Each `lets_in` is a request from that client's own address. True means 200, and False 429."
        raise Failure(*failure.evidence, key, symptom=failure.symptom) from None


@output
def test_demo(terminal):
    """The demo prints the expected output."""
    terminal.expect_output()
