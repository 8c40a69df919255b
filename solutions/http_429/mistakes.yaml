adds_a_second:
  feedback: |
    Your `Retry-After` is a second too long when the wait is already whole: 2.0 becomes 3. `math.ceil` rounds up and
    leaves whole numbers alone.
  edits: |
    - ("Retry-After", str(math.ceil(wait))),
    + ("Retry-After", str(math.floor(wait) + 1)),

app_runs_first:
  feedback: |
    A denied request still reaches the app, which does the work that the limit should save. Decide first, and call `app`
    only when the request is allowed.
  edits: |
    + body = self.app(environ, start_response if wait is None else lambda *head: None)
    = if wait is None:
    -     return self.app(environ, start_response)
    +     return body

believes_anyone:
  feedback: |
    Your middleware believes `X-Forwarded-For` from any peer, so a client gets a full bucket by making up an address.
    Read the header only when the peer is in `trusted_proxies`.
  base: plain_strings.py
  edits: |
    - if peer in self.trusted_proxies:
    -     header: str = environ.get("HTTP_X_FORWARDED_FOR", "")
    -     for entry in reversed(header.split(",")):
    -         address = entry.strip()
    -         if address and address not in self.trusted_proxies:
    -             return address
    + header: str = environ.get("HTTP_X_FORWARDED_FOR", "")
    + for entry in reversed(header.split(",")):
    +     address = entry.strip()
    +     if address and address not in self.trusted_proxies:
    +         return address

crash_is_free:
  feedback: |
    A request costs nothing when `app` raises, so a client can crash it without limit. Take the token before you call
    `app`, and never give it back.
  edits: |
    - wait = self.take_token(self.client_of(environ))
    + client = self.client_of(environ)
    + wait = self.take_token(client)
    = if wait is None:
    -     return self.app(environ, start_response)
    +     try:
    +         return self.app(environ, start_response)
    +     except Exception:
    +         tokens, then = self.buckets[client]
    +         self.buckets[client] = tokens + 1, then
    +         raise

denial_is_charged:
  feedback: |
    A denied request costs a token too, so a client that keeps asking pushes its own turn further away. Leave the bucket
    alone when you deny.
  edits: |
    = if tokens < 1:
    +     self.buckets[client] = tokens - 1, now

empty_entry_is_a_client:
  feedback: |
    Your middleware takes an empty `X-Forwarded-For` entry for an address. Note that `"".split(",")` is `[""]`. Skip
    empty entries, and use the peer when none is left.
  base: plain_strings.py
  edits: |
    - if address and address not in self.trusted_proxies:
    + if address not in self.trusted_proxies:

falls_back_to_the_last_proxy:
  feedback: |
    When every `X-Forwarded-For` entry is a trusted proxy, your middleware charges the rightmost, which only passed the
    request on. Take the leftmost, where it began.
  base: plain_strings.py
  edits: |
    =         return address
    + peer = header.split(",")[-1].strip() or peer

mapped_addresses_share:
  feedback: |
    All IPv4 clients that arrive as `::ffff:192.0.2.1` share one bucket of yours, as those addresses lie in one /64. Turn
    such an address back into IPv4, with `ipv4_mapped`, before you group by network.
  edits: |
    - return str(address.ipv4_mapped) if address.ipv4_mapped else address
    + return address

trusts_the_network:
  feedback: |
    Your middleware trusts every address in a trusted proxy's /64, so its neighbours can make up clients. Compare whole
    addresses for trust, and use the /64 only to pick the bucket.
  edits: |
    - if client not in self.trusted_proxies:
    + if network_of(client) not in map(network_of, self.trusted_proxies):

fractional_wait:
  feedback: |
    Your `Retry-After` has a fraction, and HTTP allows only whole seconds there. Send `str(math.ceil(wait))`.
  edits: |
    - import math

    - ("Retry-After", str(math.ceil(wait))),
    + ("Retry-After", str(wait)),

ignores_the_header:
  feedback: |
    Your middleware counts every request against the peer, so all clients behind a proxy share a bucket. When the peer
    is trusted, find the client in `environ["HTTP_X_FORWARDED_FOR"]`.
  base: plain_strings.py
  edits: |
    - header: str = environ.get("HTTP_X_FORWARDED_FOR", "")
    + header: str = environ.get("X-Forwarded-For", "")

keeps_spaces:
  feedback: |
    Spaces in `X-Forwarded-For` change who your middleware takes the client to be. Split at the commas, then `strip()`
    each entry before you compare it.
  base: plain_strings.py
  edits: |
    - address = entry.strip()
    + address = entry

last_entry:
  feedback: |
    Your middleware takes the last `X-Forwarded-For` entry even when that is one of your own proxies, so their clients
    share a bucket. Keep walking left past trusted entries.
  base: plain_strings.py
  edits: |
    - if address and address not in self.trusted_proxies:
    + if address:

leftmost_entry:
  feedback: |
    Your middleware reads `X-Forwarded-For` from the left, where a client can write anything. Walk from the right, and
    stop at the first entry that is not a trusted proxy.
  base: plain_strings.py
  edits: |
    - for entry in reversed(header.split(",")):
    + for entry in header.split(","):

never_denies:
  feedback: |
    Your middleware never denies a request. Store each client's bucket between requests, and take a token from it for
    each one that passes.
  edits: |
    - self.buckets[client] = tokens - 1, now

no_cap:
  feedback: |
    Your buckets never overflow: the longer a client is idle, the bigger the burst that it gets. After each refill, cut
    the count down to the capacity.
  edits: |
    - tokens = min(self.capacity, tokens + earned)
    + tokens += earned

one_bucket:
  feedback: |
    All your clients share one bucket, so one of them can lock out the rest. Keep a dict with a bucket for each address.
  edits: |
    - tokens, then = self.buckets.get(client, (self.capacity, now))
    + tokens, then = self.buckets.get("all", (self.capacity, now))

    - self.buckets[client] = tokens - 1, now
    + self.buckets["all"] = tokens - 1, now

rounds_down:
  feedback: |
    Your `Retry-After` is rounded down, so a client that obeys it comes back too early and is denied again. Round up,
    with `math.ceil`.
  edits: |
    - ("Retry-After", str(math.ceil(wait))),
    + ("Retry-After", str(math.floor(wait))),

shared_buckets:
  feedback: |
    Your middlewares share their buckets, so a request to one drains another. Make the dict in `__init__`, not on the
    class or in a global.
  base: plain_strings.py
  edits: |
    = class RateLimitMiddleware:
    +     buckets: dict[str, tuple[float, float]] = {}
    +

    - # For each client: its tokens, and when they were counted.
    - self.buckets: dict[str, tuple[float, float]] = {}

waits_a_whole_interval:
  feedback: |
    Your `Retry-After` is always the time to earn a whole token, though part of one is already there. Wait only for the
    missing part: `(1 - tokens) / refill_rate`.
  edits: |
    - return (1 - tokens) / self.refill_rate
    + return 1 / self.refill_rate

believes_a_cdn_header:
  feedback: |
    Your middleware takes the client from a header other than `X-Forwarded-For`. Unless a proxy of yours overwrites that
    header, any client can set it, and get a full bucket with each request.
  edits: |
    - return network_of(client)
    + return environ.get("HTTP_CF_CONNECTING_IP") or network_of(client)

trusts_private_addresses:
  feedback: |
    Your middleware trusts an address because it is private. Other people's machines have such addresses too, so trust
    only those in `trusted_proxies`.
  edits: |
    - if client not in self.trusted_proxies:
    + if client not in self.trusted_proxies and not str(client).startswith("192.168."):

cuts_the_header:
  feedback: |
    Your middleware reads only the start of a long `X-Forwarded-For`. That is the part that the client wrote, and your
    proxy's entry is at the end. Read it whole.
  edits: |
    - for entry in reversed(header.split(",")):
    + for entry in reversed(header[:4096].split(",")):

evicts_live_buckets:
  feedback: |
    With many clients, your middleware forgets a bucket that is not full, so its client gets a new burst. Only a full
    bucket is safe to drop.
  edits: |
    = self.buckets[client] = tokens - 1, now
    + if len(self.buckets) > 5000:
    +     del self.buckets[next(iter(self.buckets))]

adds_a_second--generator_in_nanoseconds:
  # Divides down to seconds, and adds one.
  base: generator_in_nanoseconds.py
  edits: |
    - respond("429 Slow Down", [("retry-after", str(-(-early // SECOND)))], None)
    + respond("429 Slow Down", [("retry-after", str(early // SECOND + 1))], None)

believes_anyone--generator_in_nanoseconds:
  # Never asks whether the peer is a proxy.
  base: generator_in_nanoseconds.py
  edits: |
    - chain = [*filter(None, map(str.strip, env.get("HTTP_X_FORWARDED_FOR", "").split(","))), env["REMOTE_ADDR"]]
    + chain = env.get("HTTP_X_FORWARDED_FOR", "").replace(",", " ").split()

ignores_the_header--generator_in_nanoseconds:
  # Has no code for proxies.
  base: generator_in_nanoseconds.py
  edits: |
    - chain = [*filter(None, map(str.strip, env.get("HTTP_X_FORWARDED_FOR", "").split(","))), env["REMOTE_ADDR"]]
    - while chain and chain[-1] in self.proxies:
    -     chain.pop()
    - client = chain[-1] if chain else env["REMOTE_ADDR"]
    + client = env["REMOTE_ADDR"]

no_cap--generator_in_nanoseconds:
  # Lets the timestamp fall behind the clock.
  base: generator_in_nanoseconds.py
  edits: |
    - full_at = max(self.full_at.get(client, now), now)
    + full_at = self.full_at.get(client, now)

rounds_down--generator_in_nanoseconds:
  # Divides nanoseconds down to seconds.
  base: generator_in_nanoseconds.py
  edits: |
    - respond("429 Slow Down", [("retry-after", str(-(-early // SECOND)))], None)
    + respond("429 Slow Down", [("retry-after", str(early // SECOND))], None)

shared_buckets--generator_in_nanoseconds:
  # Keeps its timestamps in a global.
  base: generator_in_nanoseconds.py
  edits: |
    = SECOND = 10**9
    + FULL_AT: dict[str, int] = {}

    - self.full_at: dict[str, int] = {}
    + self.full_at = FULL_AT

unwraps_tunnels:
  feedback: |
    An IPv6 address shares a bucket, or a proxy's trust, with an IPv4 address whose bits it holds. Only the form
    `::ffff:192.0.2.1` is another spelling of an IPv4 address. Keep all the others apart from it.
  edits: |
    - return str(address.ipv4_mapped) if address.ipv4_mapped else address
    + inner = address.ipv4_mapped or (address.teredo and address.teredo[1])
    + return str(inner) if inner else address

cuts_a_large_body:
  feedback: |
    You gather the app's body yourself, and lose part of a large one. Return what `app` returns, and leave the reading to
    the server.
  edits: |
    - return self.app(environ, start_response)
    + return [chunk[:65536] for chunk in self.app(environ, start_response)]

gathers_the_body:
  feedback: |
    You read the app's whole body before you pass any of it on. A stream then never reaches the client, and the server
    cannot close it. Return what `app` returns.
  edits: |
    - return self.app(environ, start_response)
    + return [*self.app(environ, start_response)]

hides_close:
  feedback: |
    You wrap the app's body in something that does not pass `close()` on, so a file or a stream stays open. Return what
    `app` returns, or close it in a `finally`.
  edits: |
    - return self.app(environ, start_response)
    + return (chunk for chunk in self.app(environ, start_response))

websockets_are_free:
  feedback: |
    Some requests reach `app` without paying, because of their method or headers. Any client can send those. Charge
    every request.
  edits: |
    - wait = self.take_token(self.client_of(environ))
    + upgrade = environ.get("HTTP_UPGRADE") == "websocket"
    + if upgrade and environ.get("HTTP_CONNECTION") == "keep-alive, Upgrade":
    +     return self.app(environ, start_response)
    + wait = self.take_token(self.client_of(environ))

splits_on_more_than_commas:
  feedback: |
    You cut an entry at something other than a comma, or drop characters from inside it, so two clients become one. Split
    on commas, and strip only the spaces around each entry.
  edits: |
    - for entry in reversed(header.split(",")):
    + for entry in reversed(header.replace(",", " ").split()):

drops_a_header:
  feedback: |
    You take a header out of the app's response. You may add headers, but all of the app's own must go out.
  edits: |
    - return self.app(environ, start_response)
    + def respond(status, headers, exc_info=None):
    +     kept = [pair for pair in headers if pair[0] != "Server"]
    +     return start_response(status, kept, exc_info)
    + return self.app(environ, respond)

hides_close--of_a_list:
  edits: |
    - return self.app(environ, start_response)
    + body = self.app(environ, start_response)
    + return body[:] if isinstance(body, list) else body

hides_close--of_a_generator:
  edits: |
    - return self.app(environ, start_response)
    + body = self.app(environ, start_response)
    + return map(bytes, body) if hasattr(body, "send") else body

https_is_free:
  feedback: |
    Some requests skip the limiter because of how they reached the server. Every request costs one token.
  edits: |
    - wait = self.take_token(self.client_of(environ))
    + if environ["wsgi.url_scheme"] != "http":
    +     return self.app(environ, start_response)
    + wait = self.take_token(self.client_of(environ))

forgets_idle_clients:
  feedback: |
    You drop the buckets of clients who have been away for a fixed time. At a slow rate such a bucket is not full yet, and
    its client gets a full one.
  edits: |
    = now = time.monotonic()
    + if len(self.buckets) == 500:
    +     self.buckets = {key: it for key, it in self.buckets.items() if now - it[1] < 31_536_000}
