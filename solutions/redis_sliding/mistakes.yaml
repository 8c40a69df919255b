bare_evalsha:
  feedback: |
    Once Redis has forgotten your script, your calls raise. Use `register_script`, which sends the text again, or catch
    `NoScriptError` and do that yourself.
  edits: |
    = ) -> None:
    +     self.client = client

    - self.admit = client.register_script(ADMIT)
    + self.sha = client.script_load(ADMIT)

    - return bool(self.admit(keys=[f"log:{user}"], args=args))
    + return bool(self.client.evalsha(self.sha, 1, f"log:{user}", *args))

closed_edge:
  feedback: |
    An entry exactly one window old still counts in your log. Prune up to and including `now - window`.
  edits: |
    - redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - window * 1000000)
    + redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - window * 1000000 - 1)

coarse_clock:
  feedback: |
    An entry can leave your log some milliseconds early, as when times are rounded. Keep all of the microseconds that
    TIME gives you.
  edits: |
    - local now = tonumber(clock[1]) * 1000000 + tonumber(clock[2])
    + local now = tonumber(clock[1]) * 100 + math.floor(clock[2] / 10000)
    =
    - redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - window * 1000000)
    + redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - window * 100)

count_then_add:
  feedback: |
    Another server can get in between your count and your entry, so both take the last place. A Python lock holds back
    only its own server. Count and record in one script, or use WATCH and retry.
  base: mistakes/adds_then_takes_back.py
  edits: |
    - pipe = self.client.pipeline()
    - pipe.zremrangebyscore(key, "-inf", now - self.window)
    - pipe.zadd(key, {member: now})
    - pipe.expire(key, self.window)
    - pipe.zcard(key)
    - if pipe.execute()[-1] > self.limit:
    -     self.client.zrem(key, member)
    + self.client.zremrangebyscore(key, "-inf", now - self.window)
    + if self.client.zcard(key) >= self.limit:
    =     return False
    + self.client.pipeline().zadd(key, {member: now}).expire(key, self.window).execute()

counter_per_server:
  feedback: |
    One server's requests count separately, but two servers at the same instant overwrite each other's entry. A counter
    in your object is not unique across servers: use `uuid.uuid4()` for each call.
  edits: |
    - import uuid
    -

    - redis.call('ZADD', KEYS[1], now, ARGV[3])
    + redis.call('ZADD', KEYS[1], now, clock[1] .. ':' .. clock[2] .. ':' .. ARGV[3])

    = self.window = window
    + self.calls = 0

    - args = [self.limit, self.window, uuid.uuid4().hex]
    + self.calls += 1
    + args = [self.limit, self.window, self.calls]

counts_then_prunes:
  feedback: |
    Your log counts entries that are already too old, and drops them only afterwards. Prune first, then count.
  edits: |
    + local count = redis.call('ZCARD', KEYS[1])
    = redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - window * 1000000)
    - if redis.call('ZCARD', KEYS[1]) >= limit then
    + if count >= limit then

expires_separately:
  feedback: |
    A server that dies after your entry is added, but before the expiry is set, leaves a key for ever. Set the expiry in
    the same script or transaction as the entry.
  edits: |
    - redis.call('EXPIRE', KEYS[1], window)

    = ) -> None:
    +     self.client = client

    - return bool(self.admit(keys=[f"log:{user}"], args=args))
    + key = f"log:{user}"
    + allowed = bool(self.admit(keys=[key], args=args))
    + self.client.expire(key, self.window)
    + return allowed

expiry_set_once:
  feedback: |
    Your whole log vanishes one window after its first entry, along with newer entries that still count. Renew the
    expiry with every entry.
  edits: |
    - redis.call('EXPIRE', KEYS[1], window)
    + redis.call('EXPIRE', KEYS[1], window, 'NX')

keeps_old_entries:
  feedback: |
    Your answers are right, but old entries pile up for a user who keeps calling within the limit, and their key never
    gets to expire. Prune with ZREMRANGEBYSCORE, on calls that pass too.
  edits: |
    - redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - window * 1000000)
    - if redis.call('ZCARD', KEYS[1]) >= limit then
    + if redis.call('ZCOUNT', KEYS[1], now - window * 1000000 + 1, '+inf') >= limit then

keys_collide:
  feedback: |
    One user's key can also be a key of a user with another name. Use one key for each user, or give each kind of key
    its own prefix and put the name last.
  base: evalsha_serial_numbers.py
  edits: |
    - arguments = 2, f"entries:{user}", f"serial:{user}", *self._settings
    + arguments = 2, f"log:{user}", f"log:{user}:serial", *self._settings

logs_denials:
  feedback: |
    Your log counts denied requests too, so a user who keeps trying stays locked out. Add an entry only when the request
    passes.
  edits: |
    - if redis.call('ZCARD', KEYS[1]) >= limit then
    -   return 0
    - end

    - return 1
    + return redis.call('ZCARD', KEYS[1]) <= limit and 1 or 0

member_drops_digits:
  feedback: |
    Two requests some microseconds apart can leave only one entry. A member made from a rounded time and the log's size
    can repeat, and Lua's `..` rounds to 14 digits. Use a random id for each call.
  edits: |
    - import uuid
    -

    - redis.call('ZADD', KEYS[1], now, ARGV[3])
    + redis.call('ZADD', KEYS[1], now, now .. ':' .. redis.call('ZCARD', KEYS[1]))

    - args = [self.limit, self.window, uuid.uuid4().hex]
    + args = [self.limit, self.window]

no_expiry:
  feedback: |
    Your keys never expire. Pruning runs only when a user calls, so the last entries of one who leaves stay for ever.
    Set an expiry with each entry.
  edits: |
    - redis.call('EXPIRE', KEYS[1], window)

own_clock:
  feedback: |
    Your servers disagree about the time, so one prunes entries that still count. Use the clock that they share: call
    TIME in the script.
  edits: |
    + import time
    = import uuid

    - local clock = redis.call('TIME')
    - local now = tonumber(clock[1]) * 1000000 + tonumber(clock[2])
    + local now = tonumber(ARGV[4])

    - args = [self.limit, self.window, uuid.uuid4().hex]
    + args = [self.limit, self.window, uuid.uuid4().hex, time.time_ns() // 1000]

one_id_for_each_server:
  feedback: |
    One server never reaches your limit, as when all its requests share one id and each overwrites the last. A sorted
    set holds each member once: make a new id in every call, and not in `__init__`.
  edits: |
    = self.window = window
    + self.id = uuid.uuid4().hex

    - args = [self.limit, self.window, uuid.uuid4().hex]
    + args = [self.limit, self.window, self.id]

time_as_member:
  feedback: |
    Requests at the same instant leave only one entry, so a burst gets past your limit. A sorted set holds each member
    once: give every request an id of its own.
  edits: |
    - import uuid
    -

    - redis.call('ZADD', KEYS[1], now, ARGV[3])
    + redis.call('ZADD', KEYS[1], now, now)

    - args = [self.limit, self.window, uuid.uuid4().hex]
    + args = [self.limit, self.window]

whole_seconds:
  feedback: |
    Your log sees only whole seconds, so an entry can leave almost a second early. Add the microseconds, which are the
    second item of TIME.
  edits: |
    - local now = tonumber(clock[1]) * 1000000 + tonumber(clock[2])
    + local now = tonumber(clock[1]) * 1000000

window_in_seconds:
  feedback: |
    Your log forgets an entry almost at once, as when a window in seconds is subtracted from a time in microseconds or
    milliseconds. Keep both in one unit: with microseconds, prune up to `now - window * 1000000`.
  edits: |
    - redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - window * 1000000)
    + redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - window)

closed_edge--variant:
  # Counts from the edge itself, and keeps what lies on it.
  edits: |
    - redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - window * 1000000)
    - if redis.call('ZCARD', KEYS[1]) >= limit then
    -   return 0
    - end
    + local edge = string.format('%.0f', now - window * 1e6)
    + if redis.call('ZCOUNT', KEYS[1], edge, '+inf') >= limit then return false end
    + redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, '(' .. edge)

logs_denials--variant:
  # One transaction, which records before it knows the answer.
  base: mistakes/adds_then_takes_back.py
  edits: |
    - self.client.zrem(key, member)

no_expiry--capped_list:
  # A capped list with no expiry.
  base: capped_list.py
  edits: |
    - redis.call('PEXPIRE', KEYS[1], ARGV[2] * 1000)

own_clock--watch_and_retry:
  # WATCH, with the server's own wall clock.
  base: watch_and_retry.py
  edits: |
    = import secrets
    + import time

    - seconds, micros = pipe.time()
    - now = seconds + micros / 1e6
    + now = time.time()

    - pipe.expire(key, self.window + 1)
    + pipe.expire(key, self.window)

time_as_member--watch_and_retry:
  # WATCH, with the time as the member.
  base: watch_and_retry.py
  edits: |
    - import secrets

    - pipe.zadd(key, {secrets.token_hex(12): now})
    + pipe.zadd(key, {repr(now): now})

window_in_seconds--milliseconds:
  # The time is in milliseconds.
  edits: |
    - local now = tonumber(clock[1]) * 1000000 + tonumber(clock[2])
    + local now = tonumber(clock[1]) * 1000 + math.floor(clock[2] / 1000)
    =
    - redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - window * 1000000)
    + redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - window)

window_in_seconds--watch_and_retry:
  # No Lua, and a time in microseconds.
  base: watch_and_retry.py
  edits: |
    - now = seconds + micros / 1e6
    + now = seconds * 10**6 + micros

ids_come_round:
  feedback: |
    Your ids repeat, because they are short or come from a counter that wraps. ZADD with a member that is already there
    only moves it, so two requests count as one. Use an id that never comes again, such as a whole `uuid.uuid4().hex`.
  edits: |
    = self.window = window
    + self.name, self.calls = uuid.uuid4().hex, 0

    - args = [self.limit, self.window, uuid.uuid4().hex]
    + self.calls += 1
    + args = [self.limit, self.window, f"{self.name}-{self.calls % 2048}"]

skips_a_renewal:
  feedback: |
    You leave the expiry alone while it still looks fresh. The key then goes a little before its newest entry has
    stopped counting. Renew it for every request that you admit.
  edits: |
    - redis.call('EXPIRE', KEYS[1], window)
    + if redis.call('PTTL', KEYS[1]) < window * 1000 - 50 then redis.call('EXPIRE', KEYS[1], window) end

one_tally_for_everyone:
  feedback: |
    You keep something about every user in one shared key. Its expiry is renewed by anyone, so on a busy service it
    never goes, and it grows with each new name. Give each user keys of their own, which expire when that user is idle.
  edits: |
    = if redis.call('ZCARD', KEYS[1]) >= limit then
    +   redis.call('SADD', KEYS[2], KEYS[1])
    +   redis.call('EXPIRE', KEYS[2], window * 3)

    - return bool(self.admit(keys=[f"log:{user}"], args=args))
    + return bool(self.admit(keys=[f"log:{user}", "refused"], args=args))

keeps_offenders:
  feedback: |
    A user who is denied many times leaves a key with no expiry. Every key needs one, on the rare paths too.
  edits: |
    = if redis.call('ZCARD', KEYS[1]) >= limit then
    +   local tally = 'denials:' .. KEYS[1]
    +   if redis.call('INCR', tally) < 25 then redis.call('EXPIRE', tally, window) else redis.call('PERSIST', tally) end

ids_from_own_clock:
  feedback: |
    Your members are made from the server's clock and a count. Two servers can have the same of both, and then one
    entry overwrites the other. Use a random id.
  edits: |
    - import uuid
    + import itertools
    + import time

    = self.window = window
    + self.ids = itertools.count(int(time.time()) << 32)

    - args = [self.limit, self.window, uuid.uuid4().hex]
    + args = [self.limit, self.window, next(self.ids)]

works_out_redis_time:
  feedback: |
    You ask Redis the time, and go on from there by your own clock. The reply took a while to arrive, so every later
    time is off by that much. Read `TIME` for each request.
  edits: |
    = import uuid
    + import time

    - local now = tonumber(clock[1]) * 1000000 + tonumber(clock[2])
    + local now = tonumber(ARGV[4])

    = self.window = window
    + seconds, micros = client.time()
    + self.ahead = seconds * 10**6 + micros - time.monotonic_ns() // 1000

    = args = [self.limit, self.window, uuid.uuid4().hex]
    + args.append(time.monotonic_ns() // 1000 + self.ahead)

logs_close_requests_as_one:
  feedback: |
    A request that comes soon after another is logged with the earlier time, so it leaves the window too soon. Give each
    entry the time of its own request.
  edits: |
    - redis.call('ZADD', KEYS[1], now, ARGV[3])
    + local last = tonumber(redis.call('ZRANGE', KEYS[1], -1, -1, 'WITHSCORES')[2])
    + redis.call('ZADD', KEYS[1], last and now - last < 4000 and last or now, ARGV[3])

loads_before_each_call:
  feedback: |
    You load the script and then run it, but Redis may forget it between those two commands. Load it again when
    `NoScriptError` tells you to, as `register_script` does.
  edits: |
    - self.admit = client.register_script(ADMIT)
    + self.client = client

    - return bool(self.admit(keys=[f"log:{user}"], args=args))
    + sha = self.client.script_load(ADMIT)
    + return bool(self.client.evalsha(sha, 1, f"log:{user}", *args))

stale_time:
  feedback: |
    You fetch the time in one command and use it in the next. If the server stalls in between, its request is logged
    too early, and leaves the window too soon. Read `TIME` inside the script.
  edits: |
    - local clock = redis.call('TIME')
    + local clock = {ARGV[4], ARGV[5]}

    = self.window = window
    + self.client = client

    = args = [self.limit, self.window, uuid.uuid4().hex]
    + args += self.client.time()

names_the_nameless:
  feedback: |
    You give the empty name a stand-in, which may be another user's name. Put each name in the key as it is.
  edits: |
    = args = [self.limit, self.window, uuid.uuid4().hex]
    + user = user or "guest"
