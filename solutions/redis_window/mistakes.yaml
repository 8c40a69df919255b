compares_the_pipeline:
  feedback: |
    You compare the pipeline itself with a number. `pipe.incr(...)` only queues a command, and returns no count. Take
    the count out of the list that `pipe.execute()` returns.
  edits: |
    - pipe.incr(key)
    + count = pipe.incr(key)
    = pipe.expire(key, self.window, nx=True)
    - count, _ = pipe.execute()
    + pipe.execute()

every_call_renews:
  feedback: |
    Every call, even a denied one, starts the window's countdown again, so a user who keeps trying never gets a new
    window. Set the expiry only on a key that has none: `nx=True`.
  edits: |
    - def __init__(
    -     self,
    -     client: redis.Redis,
    -     limit: int,
    -     window: int,
    - ) -> None:
    + def __init__(self, client: redis.Redis, limit: int, window: int) -> None:

    - pipe.expire(key, self.window, nx=True)
    + pipe.expire(key, self.window)

expire_comes_first:
  feedback: |
    The request that opens a window leaves the key with no expiry, and the countdown starts only at the second. `EXPIRE`
    does nothing to a missing key, so send it after the `INCR`.
  base: set_nx_in_transaction.py
  edits: |
    - with self.client.pipeline() as pipe:
    -     replies = pipe.set(f"{user}/hits", 0, ex=self.window, nx=True).incr(f"{user}/hits").execute()
    - return not replies[-1] > self.limit
    + key = f"window:{user}"
    + pipe = self.client.pipeline()
    + pipe.expire(key, self.window, nx=True)
    + pipe.incr(key)
    + _, count = pipe.execute()
    + return count <= self.limit

expires_before_incr:
  feedback: |
    If the window ends between two of your commands, the later one makes a new key that has no expiry. Count the request
    and set the expiry in one transaction.
  base: set_nx_in_transaction.py
  edits: |
    - with self.client.pipeline() as pipe:
    -     replies = pipe.set(f"{user}/hits", 0, ex=self.window, nx=True).incr(f"{user}/hits").execute()
    - return not replies[-1] > self.limit
    + key = f"window:{user}"
    + self.client.set(key, 0, ex=self.window, nx=True)
    + return self.client.incr(key) <= self.limit

expiry_in_a_second_step:
  feedback: |
    Your key is made in one step and gets its expiry in another. A server that dies in between leaves it there for ever.
    Send both commands in one transaction, between `MULTI` and `EXEC`.
  base: set_nx_in_transaction.py
  edits: |
    - with self.client.pipeline() as pipe:
    -     replies = pipe.set(f"{user}/hits", 0, ex=self.window, nx=True).incr(f"{user}/hits").execute()
    - return not replies[-1] > self.limit
    + key = f"window:{user}"
    + count = self.client.incr(key)
    + if count == 1:
    +     self.client.expire(key, self.window)
    + return count <= self.limit

names_collide:
  feedback: |
    Users whose names differ only in capital letters share a count. Put the name in the key just as it is given.
  edits: |
    - def __init__(
    -     self,
    -     client: redis.Redis,
    -     limit: int,
    -     window: int,
    - ) -> None:
    + def __init__(self, client: redis.Redis, limit: int, window: int) -> None:

    - key = f"window:{user}"
    + key = f"window:{user.lower()}"

never_expires:
  feedback: |
    Your count never gets an expiry, so a window never ends. Send `EXPIRE` after the `INCR`, in the same transaction: on
    a key that is not there yet, it does nothing.
  base: set_nx_in_transaction.py
  edits: |
    - with self.client.pipeline() as pipe:
    -     replies = pipe.set(f"{user}/hits", 0, ex=self.window, nx=True).incr(f"{user}/hits").execute()
    - return not replies[-1] > self.limit
    + key = f"window:{user}"
    + return self.client.incr(key) <= self.limit

one_key_for_all:
  feedback: |
    All users draw on one count. Put the user's name in the key, and check that an f-string has its `f`.
  base: mistakes/names_collide.py
  edits: |
    - key = f"window:{user.lower()}"
    + key = "window:{user}"

one_too_few:
  feedback: |
    Your limiter allows one call fewer than `limit`. The number that `INCR` returns already includes this call, so a
    count equal to `limit` still passes.
  edits: |
    - def __init__(
    -     self,
    -     client: redis.Redis,
    -     limit: int,
    -     window: int,
    - ) -> None:
    + def __init__(self, client: redis.Redis, limit: int, window: int) -> None:

    - return count <= self.limit
    + return count < self.limit

one_too_many:
  feedback: |
    Your limiter allows one call more than `limit` in every window. Make sure that the first call is counted, and deny
    any call that takes the count above `limit`.
  base: mistakes/one_too_few.py
  edits: |
    - return count < self.limit
    + return count - 1 <= self.limit

reads_then_counts:
  feedback: |
    You read the count in one step and raise it in another, so two servers can both take the last permit. A Python lock
    cannot stop another server. Decide from the number that `INCR` returns.
  base: set_nx_in_transaction.py
  edits: |
    - with self.client.pipeline() as pipe:
    -     replies = pipe.set(f"{user}/hits", 0, ex=self.window, nx=True).incr(f"{user}/hits").execute()
    - return not replies[-1] > self.limit
    + key = f"window:{user}"
    + if int(self.client.get(key) or 0) >= self.limit:
    +     return False
    + self.client.pipeline().incr(key).expire(key, self.window, nx=True).execute()
    + return True

remembers_users:
  feedback: |
    Your answers are right, but something about users who have left is kept for ever. Keep nothing for each user in your
    object, not even for those you deny. A key that expires is all that a user needs.
  edits: |
    = self.window = window
    + self.denied: set[str] = set()

    = count, _ = pipe.execute()
    + if count > self.limit:
    +     self.denied.add(user)

script_is_forgotten:
  feedback: |
    Your limiter fails once Redis has forgotten its scripts, as it does at every restart. Use `client.register_script`,
    which loads the script again when it has to.
  base: lua_registered.py
  edits: |
    - self.count = client.register_script(SCRIPT)
    + self.sha = client.script_load(SCRIPT)

    - return self.count(keys=[f"rl:{user}"], args=[self.window]) <= self.limit
    + return self.client.evalsha(self.sha, 1, f"window:{user}", self.window) <= self.limit

start_wipes_counts:
  feedback: |
    A server that starts up wipes the counts that the others have made. Leave Redis as it is in `__init__`.
  edits: |
    - def __init__(
    -     self,
    -     client: redis.Redis,
    -     limit: int,
    -     window: int,
    - ) -> None:
    + def __init__(self, client: redis.Redis, limit: int, window: int) -> None:

    = self.window = window
    + client.flushdb()

window_from_own_clock:
  feedback: |
    Your windows follow each server's own clock, and those clocks disagree. Leave the time out of the key: a window
    opens at the user's first request, and ends when Redis expires the key.
  base: mistakes/counts_on_the_server.py
  edits: |
    - import os
    + import time

    - key = f"window:{os.getpid()}:{user}"
    + key = f"window:{user}:{int(time.time() // self.window)}"

compares_the_pipeline--variant:
  # Decides before the transaction has been sent.
  edits: |
    - pipe.incr(key)
    + if pipe.incr(key) > self.limit:
    +     return False
    = pipe.expire(key, self.window, nx=True)
    - count, _ = pipe.execute()
    - return count <= self.limit
    + pipe.execute()
    + return True

every_call_renews--variant:
  # The same in Lua.
  base: mistakes/allowed_calls_renew.py
  edits: |
    - local used = tonumber(redis.call('GET', KEYS[1]) or 0)
    - if used >= tonumber(ARGV[2]) then return 0 end
    - redis.call('SET', KEYS[1], used + 1, 'EX', ARGV[1])
    - return 1
    + local n = redis.call('INCR', KEYS[1])
    + redis.call('PEXPIRE', KEYS[1], ARGV[1] * 1000)
    + return n <= tonumber(ARGV[2])

expires_before_incr--set_nx_in_transaction:
  # Counts down from the limit.
  base: set_nx_in_transaction.py
  edits: |
    - with self.client.pipeline() as pipe:
    -     replies = pipe.set(f"{user}/hits", 0, ex=self.window, nx=True).incr(f"{user}/hits").execute()
    - return not replies[-1] > self.limit
    + self.client.set("left:" + user, self.limit, px=self.window * 1000, nx=True)
    + left = self.client.decr("left:" + user)
    + return left >= 0

expiry_in_a_second_step--asks_ttl:
  # Mends a missing expiry, but only if the user comes back.
  base: set_nx_in_transaction.py
  edits: |
    - with self.client.pipeline() as pipe:
    -     replies = pipe.set(f"{user}/hits", 0, ex=self.window, nx=True).incr(f"{user}/hits").execute()
    - return not replies[-1] > self.limit
    + hits = self.client.incr(user)
    + if self.client.ttl(user) < 0:
    +     self.client.pexpire(user, self.window * 1000)
    + return hits <= self.limit

expiry_in_a_second_step--variant:
  # A pipeline that is no transaction.
  edits: |
    - def __init__(
    -     self,
    -     client: redis.Redis,
    -     limit: int,
    -     window: int,
    - ) -> None:
    + def __init__(self, client: redis.Redis, limit: int, window: int) -> None:

    - pipe = self.client.pipeline()
    + pipe = self.client.pipeline(transaction=False)

never_expires--variant:
  # XX sets an expiry only on a key that already has one.
  base: mistakes/every_call_renews.py
  edits: |
    - pipe.expire(key, self.window)
    + pipe.expire(key, self.window, xx=True)

renews_at_zero:
  feedback: |
    A user who calls in the last millisecond of their window gets a new countdown, but keeps their old count. A key
    lives through the millisecond in which its `PTTL` is 0, so set the expiry only when the key has none, as `NX` does.
  base: lua_registered.py
  edits: |
    - if count == 1 then redis.call('EXPIRE', KEYS[1], ARGV[1]) end
    + if redis.call('PTTL', KEYS[1]) <= 0 then redis.call('EXPIRE', KEYS[1], ARGV[1]) end

gives_up_in_the_end:
  feedback: |
    After losing a number of races in a row, you deny a request that has room. A lost race means only that another
    server got ahead, so try again until EXEC succeeds.
  base: watch_and_retry.py
  edits: |
    - while True:
    + for _ in range(100):

    =         except redis.WatchError:
    =             continue
    + return False

count_wraps:
  feedback: |
    After many calls in one window, your answers change: the count wraps round, or the countdown starts again. A user
    may be denied any number of times, and the window still ends `window` seconds after its first request.
  edits: |
    - pipe.incr(key)
    + pipe.execute_command("BITFIELD", key, "INCRBY", "u11", 0, 1)
    = pipe.expire(key, self.window, nx=True)
    - count, _ = pipe.execute()
    + (count,), _ = pipe.execute()

remembers_a_pest:
  feedback: |
    After many denials you stop asking Redis until the key's time is up, counting from when the reply arrived. A slow
    reply makes that too late, and you deny a user whose window has ended. Count from before you sent the command.
  edits: |
    - import redis
    + import time
    + import redis

    = self.window = window
    + self.pest, self.until = None, 0.0

    = key = f"window:{user}"
    + if user == self.pest and time.monotonic() < self.until:
    +     return False

    = count, _ = pipe.execute()
    + if count > self.limit + 30:
    +     left = self.client.pttl(key) / 1000
    +     self.pest, self.until = user, time.monotonic() + left - 0.001

cuts_names_by_bytes:
  feedback: |
    You cut a key at a number of bytes. A letter can take four, so two long names that differ only late share a count.
    Use the whole name.
  edits: |
    - key = f"window:{user}"
    + key = f"window:{user}".encode()[:32768]

lists_offenders:
  feedback: |
    You note some users, such as those who are denied or have long names, in your object or in a key that they all
    renew. That grows as they come and go. Keep what you know about a user in Redis, in their own key, which expires.
  edits: |
    = self.window = window
    + self.offenders = set()

    = count, _ = pipe.execute()
    + if count > self.limit + 8:
    +     self.offenders.add(user)

count_wraps--flood_restarts_the_window:
  edits: |
    = count, _ = pipe.execute()
    + if count == self.limit + 600:
    +     self.client.expire(key, self.window)

lists_offenders--remembers_long_names:
  edits: |
    = self.window = window
    + self.keys = {}

    = key = f"window:{user}"
    + if len(user) > 1000:
    +     key = self.keys.setdefault(user, key)

takes_back_in_a_flood:
  feedback: |
    You lower a high count in a command of its own. If the window ends just before it, that command makes a new key
    with no expiry. Leave the count alone: it goes with its key.
  edits: |
    = count, _ = pipe.execute()
    + if count > self.limit + 40:
    +     self.client.decr(key)

lists_offenders--shared_table:
  # One key for all users, whose expiry each of them renews.
  edits: |
    = count, _ = pipe.execute()
    + if count > self.limit:
    +     pipe.sadd("denied", user).expire("denied", 20).execute()
