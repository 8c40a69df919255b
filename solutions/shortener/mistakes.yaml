caches_before_claiming:
  feedback: |
    Your server caches a url under a code before it knows that the code is its own. If the code is taken, or the write
    fails, it then serves the wrong page. Fill the cache only afterwards.
  edits: |
    = def claim(self, code: str, url: str) -> bool:
    +     self.cache.put(code, url)

catches_every_error:
  feedback: |
    Your server takes a `redis.ResponseError` for an outage, which hides a bug behind the other copy. Catch only
    `redis.ConnectionError` and `redis.TimeoutError`.
  edits: |
    - except (redis.ConnectionError, redis.TimeoutError) as error:
    + except redis.RedisError as error:

charges_each_draw:
  feedback: |
    When a code is taken, your server asks the limiter again, so the user pays for your bad luck. Ask once, before the
    loop that draws codes.
  edits: |
    = while not self.claim(code, url):
    +     if not self.limiter.try_acquire(user):
    +         return None

limits_too_late:
  feedback: |
    A refused user still makes your server send commands to a shard. Ask the limiter first, before a code is checked or
    stored.
  edits: |
    - if not self.limiter.try_acquire(user):
    -     return None

    + if not self.limiter.try_acquire(user):
    +     return None
    = row = (code, user, time.time())

look_then_write:
  feedback: |
    Your server avoids taken codes when it is alone, but another server can get in between its look and its write. A
    lock in one process cannot stop that. Do both in one step: `set(..., nx=True)`.
  edits: |
    - return bool(primary.set(f"link:{code}", link, nx=True))
    + if primary.exists(f"link:{code}"):
    +     return False
    + return bool(primary.set(f"link:{code}", link))

monotonic_stamp:
  feedback: |
    Your `updated_at` is not the time of day in seconds. Other machines compare it, and `time.monotonic()` means nothing
    to them: use `time.time()`.
  edits: |
    - link = json.dumps({"url": url, "updated_at": time.time()})
    + link = json.dumps({"url": url, "updated_at": time.monotonic()})

never_caches:
  feedback: |
    Your server goes to the shard for a link that it has just read. Try `cache.get(code)` first, and `cache.put` each
    url that you had to fetch.
  edits: |
    - self.cache.put(code, url)

never_commits:
  feedback: |
    Your row is inserted but not committed: no other server sees it, and the database stays locked for them. Put the
    `INSERT` inside `with self.db:`, or call `commit()`.
  edits: |
    - with self.db:
    -     self.db.execute("INSERT INTO links VALUES (?, ?, ?)", row)
    + self.db.execute("INSERT INTO links VALUES (?, ?, ?)", row)

no_caching_in_outage:
  feedback: |
    While one of a shard's two machines is down, your server finds a link but does not cache it. That is when the cache
    helps most: put in every url that you find.
  edits: |
    - self.cache.put(code, url)
    + if not self.degraded:
    +     self.cache.put(code, url)

    =         errors.append(error)
    + self.degraded = bool(errors)

outage_is_not_found:
  feedback: |
    With the primary and the replica both down, your server says that the link does not exist. It cannot know that. When
    neither answers, let the error through.
  edits: |
    - replies, errors = [], []
    + replies = []

    -     except (redis.ConnectionError, redis.TimeoutError) as error:
    -         errors.append(error)
    - if not replies:
    -     raise errors.pop()
    +     except (redis.ConnectionError, redis.TimeoutError):
    +         continue

overwrites:
  feedback: |
    Your server issues a code that is already taken. Write with `nx=True`, look at what `set` returns, and draw again
    until it says that the code was free.
  edits: |
    - return bool(primary.set(f"link:{code}", link, nx=True))
    + return bool(primary.set(f"link:{code}", link))

own_cache:
  feedback: |
    Your server still remembers a link that its cache has dropped, so its memory has no bound and a change never shows.
    Keep urls only in the `cache` that you are given.
  edits: |
    + def __post_init__(self) -> None:
    +     self.seen: dict[str, str] = {}
    +
    = def generate_link(self, user: str, url: str) -> str | None:

    - if (url := self.cache.get(code)) is not None:
    + if (url := self.seen.get(code)) is not None:

    - self.cache.put(code, url)
    + self.seen[code] = url

primary_always_wins:
  feedback: |
    Your server believes the primary even when the replica's copy is newer, as just after a restore from a backup. Read
    both, and compare `updated_at`.
  edits: |
    - url = max(copies, key=lambda copy: copy["updated_at"])["url"]
    + url = copies[0]["url"]

primary_only:
  feedback: |
    Your server goes by the primary alone, so a link is lost with it even though the replica has a copy. Read both, each
    in a `try` of its own.
  edits: |
    - for client in (shard.primary, shard.replica):
    + for client in (shard.primary,):

remembers_a_miss:
  feedback: |
    Once your server has found no link for a code, it keeps saying so after the link is made. Cache only the urls that
    you find.
  edits: |
    -     return url
    +     return url or None
    = if not (copies := self.copies(code)):
    +     self.cache.put(code, "")

replica_always_wins:
  feedback: |
    Your server returns the replica's old url when the primary has a newer one. Read both copies, and compare their
    `updated_at`, fractions included.
  edits: |
    - url = max(copies, key=lambda copy: copy["updated_at"])["url"]
    + url = copies[-1]["url"]

timeout_not_caught:
  feedback: |
    Your server survives a `redis.ConnectionError` but not a `redis.TimeoutError`. Neither is a kind of the other, so
    catch both.
  edits: |
    - except (redis.ConnectionError, redis.TimeoutError) as error:
    + except redis.ConnectionError as error:

wrong_shard:
  feedback: |
    Your links are not on the shard that the ring picks for their code, so other programs cannot find them. Call
    `ring.node_for` with the bare code, without `link:`, and use that shard.
  edits: |
    - primary = self.shards[self.ring.node_for(code)].primary
    + primary = self.shards[self.ring.node_for(f"link:{code}")].primary

    - shard = self.shards[self.ring.node_for(code)]
    + shard = self.shards[self.ring.node_for(f"link:{code}")]

stops_drawing:
  feedback: |
    After a run of taken codes, your server gives up and returns `None`, which tells the user that they are limited.
    Draw until you get a free code.
  edits: |
    - while not self.claim(code, url):
    -     code = self.new_code()
    + for _ in range(100):
    +     if self.claim(code, url):
    +         break
    +     code = self.new_code()
    + else:
    +     return None

retries_the_write:
  feedback: |
    When the primary raises in `generate_link`, your server tries again. The first write may have got through, and would
    then be a link that nobody owns. Let the error through.
  edits: |
    - return bool(primary.set(f"link:{code}", link, nx=True))
    + try:
    +     return bool(primary.set(f"link:{code}", link, nx=True))
    + except redis.TimeoutError:
    +     return bool(primary.set(f"link:{code}", link, nx=True))

charges_each_draw--row_first:
  # The retry starts from the top.
  base: row_first.py
  edits: |
    - return self.issue(user, url)
    + return self.generate_link(user, url)

look_then_write--own_lock:
  # A lock that only this process sees.
  edits: |
    = import sqlite3
    + import threading

    = import redis
    +
    + LOCK = threading.Lock()

    - return bool(primary.set(f"link:{code}", link, nx=True))
    + with LOCK:
    +     if primary.exists(f"link:{code}"):
    +         return False
    +     return bool(primary.set(f"link:{code}", link))

look_then_write--watch_and_retry:
  # A transaction that watches another key.
  base: watch_and_retry.py
  edits: |
    - pipe.watch(key)
    + pipe.watch("links")

never_caches--lua_scripts:
  # The cache is filled, but never read.
  base: lua_scripts.py
  edits: |
    - link = self.cache.get(code) or self.fetch(code)
    + link = self.fetch(code)

never_commits--watch_and_retry:
  # The commit is missing.
  base: watch_and_retry.py
  edits: |
    - self.db.commit()

overwrites--lua_scripts:
  # The script never looks.
  base: lua_scripts.py
  edits: |
    - if redis.call('EXISTS', KEYS[1]) == 1 then return false end

caps_the_times:
  feedback: |
    You cap or rescale a time that looks too far ahead, so two such copies tie or change places. Your own clock has no
    say in which copy is newer. Compare the two times as they are.
  edits: |
    - url = max(copies, key=lambda copy: copy["updated_at"])["url"]
    + url = max(copies, key=lambda copy: min(copy["updated_at"], 2**32))["url"]

trusts_a_fresh_copy:
  feedback: |
    You stop at a copy that was written a moment ago. The other one may be newer still, however fresh the first looks.
    Read both, and compare their times with each other and not with your clock.
  edits: |
    = replies.append(client.get(f"link:{code}"))
    + if replies[-1] and 0 < time.time() - json.loads(replies[-1])["updated_at"] < 0.5:
    +     break

caches_only_small_urls:
  feedback: |
    You leave a url out of the cache when it takes many bytes, so every read of it goes to Redis. Cache each url that you
    find. The cache itself decides what to drop.
  edits: |
    - self.cache.put(code, url)
    + if len(url.encode()) <= 32768:
    +     self.cache.put(code, url)

reads_nested_fields:
  feedback: |
    When a link's JSON holds another object, you take that for a link too. Other programs may add any fields. Parse the
    whole value, and look only at the two that stand at its top.
  edits: |
    - return [json.loads(reply) for reply in replies if reply]
    + found = []
    + for reply in filter(None, replies):
    +     json.loads(reply, object_hook=found.append)
    + return [copy for copy in found if "url" in copy]

rereads_a_popular_link:
  feedback: |
    Now and then you go back to Redis for a link that the cache holds. A read that the cache can answer touches no shard,
    however many came before it.
  edits: |
    - if (url := self.cache.get(code)) is not None:
    + self.reads = getattr(self, "reads", 0) + 1
    + if (url := self.cache.get(code)) is not None and self.reads % 1000:

ignores_a_failed_insert:
  feedback: |
    When the database cannot take the row, you issue the code all the same. Every code that you issue needs its row, so
    let the error through.
  edits: |
    - with self.db:
    -     self.db.execute("INSERT INTO links VALUES (?, ?, ?)", row)
    + try:
    +     with self.db:
    +         self.db.execute("INSERT INTO links VALUES (?, ?, ?)", row)
    + except sqlite3.OperationalError as error:
    +     if "locked" not in str(error):
    +         raise

rests_a_failing_node:
  feedback: |
    After many outages in a row you stop asking a node for a while, so you miss its copy when it is back. That may be
    the newer one. Ask both nodes on every read that the cache cannot answer.
  edits: |
    = new_code: Callable[[], str]
    + strikes: int = 0
    + rest_until: float = 0

    = for client in (shard.primary, shard.replica):
    +     if client is shard.replica and time.monotonic() < self.rest_until:
    +         continue

    = errors.append(error)
    + self.strikes += client is shard.replica
    + if self.strikes == 25:
    +     self.rest_until = time.monotonic() + 30

trusts_the_replica_after_an_outage:
  feedback: |
    After a few failed reads you stop asking the primary when the replica has a copy. The primary may be back with a
    newer one. Ask both nodes on every read that the cache cannot answer.
  edits: |
    = new_code: Callable[[], str]
    + rescues: int = 0

    = replies, errors = [], []
    + if self.rescues >= 3 and (reply := shard.replica.get(f"link:{code}")):
    +     return [json.loads(reply)]

    - if not replies:
    + rescued = bool(errors) and any(replies)
    + self.rescues = self.rescues + 1 if rescued else 0
    + if not replies:

time_from_before_the_limiter:
  feedback: |
    You read the clock before you ask the limiter, which may be slow, so the time that you write is old. Read
    `time.time()` when you write it.
  edits: |
    - if not self.limiter.try_acquire(user):
    + now = time.time()
    + if not self.limiter.try_acquire(user):

    - row = (code, user, time.time())
    + row = (code, user, now)

hurries_after_a_slow_primary:
  feedback: |
    When the primary is slow, you return its copy without asking the replica, which may have a newer one. Only an outage
    excuses a node.
  edits: |
    - replies.append(client.get(f"link:{code}"))
    + began = time.monotonic()
    + replies.append(client.get(f"link:{code}"))
    + if time.monotonic() - began > 1:
    +     break

charges_for_many_draws:
  feedback: |
    After many taken codes you ask the limiter again. Ask it once, however many draws a link takes.
  edits: |
    - while not self.claim(code, url):
    + draws = 0
    + while not self.claim(code, url):
    +     draws += 1
    +     if draws == 100 and not self.limiter.try_acquire(user):
    +         return None

catches_decoding_errors:
  feedback: |
    You take one of Python's own errors for an outage. Only `redis.ConnectionError` and `redis.TimeoutError` are.
  edits: |
    - except (redis.ConnectionError, redis.TimeoutError) as error:
    + except (redis.ConnectionError, redis.TimeoutError, UnicodeDecodeError) as error:

remembers_taken_codes:
  feedback: |
    You remember which codes were taken, and that is another cache. Only the primary knows whether a code is taken now.
  edits: |
    - return bool(primary.set(f"link:{code}", link, nx=True))
    + taken = vars(self).setdefault("taken", set())
    + if code not in taken and not primary.set(f"link:{code}", link, nx=True):
    +     taken.add(code)
    + return code not in taken
