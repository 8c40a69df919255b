asks_every_time:
  feedback: |
    Your server goes to Redis for nearly every call that it allows. Ask for `batch` tokens, keep those that this call
    does not need, and spend them first.
  edits: |
    - self.settings = [limit, window, batch]
    + self.settings = [limit, window, 1]

forgets_the_refusal:
  feedback: |
    Once the limit is used up, each denied call of yours goes to Redis. Remember that Redis granted nothing, and deny
    from memory until the window ends.
  edits: |
    - if not (is_live and (lease.tokens or lease.refused)):
    + if not (is_live and lease.tokens):

forgets_the_refusal--no_lua:
  base: no_lua.py
  edits: |
    - if time.monotonic() >= ends or not (tokens or is_last):
    + if time.monotonic() >= ends or not tokens:

first_call_is_free:
  feedback: |
    The call that fetches a lease passes without spending a token, so each lease is good for one call too many.
  edits: |
    = lease = self.leases[user] = self.fetch(user, now)
    + return not lease.refused

whole_batch_or_more:
  feedback: |
    While any of the limit is left, you grant a whole batch, so the last lease goes over. Grant the smaller of the batch
    and what is left.
  edits: |
    - local granted = math.max(0, math.min(batch, limit - leased))
    + local granted = leased < limit and batch or 0

whole_batch_or_nothing:
  feedback: |
    When less than a batch is left, you grant nothing, and those tokens are never used. Grant what is left.
  edits: |
    - local granted = math.max(0, math.min(batch, limit - leased))
    + local granted = leased + batch <= limit and batch or 0

negative_grant:
  feedback: |
    When a limit is lowered below what has been leased, your grant is a negative number. Never grant less than 0.
  edits: |
    - local granted = math.max(0, math.min(batch, limit - leased))
    + local granted = math.min(batch, limit - leased)

lasts_a_whole_window:
  feedback: |
    Your lease lasts for `window` seconds from when you got it, and so runs on into the next window. Have the script
    return how long this window has left.
  edits: |
    - return Lease(granted, now + micros / 1e6, granted == 0)
    + return Lease(granted, now + self.window, granted == 0)

lasts_whole_seconds:
  feedback: |
    Your lease can outlast its window by up to a second. Take the microseconds of `TIME` off the time that is left, and
    return it in a small unit, since a script's reply loses its fraction.
  edits: |
    - return {granted, (ends - seconds) * 1000000 - micros}
    + return {granted, (ends - seconds) * 1000000}

timed_from_the_reply:
  feedback: |
    You count a lease's time from when the reply arrives, so a late reply makes it outlive its window. Read your clock
    before you send.
  edits: |
    - return Lease(granted, now + micros / 1e6, granted == 0)
    + return Lease(granted, time.monotonic() + micros / 1e6, granted == 0)

wall_clock:
  feedback: |
    Setting the wall clock changes when your leases end. Time them with `time.monotonic()`.
  edits: |
    - self.next_sweep = time.monotonic()
    + self.next_sweep = time.time()

    - now = time.monotonic()
    + now = time.time()

window_from_first_call:
  feedback: |
    Your window opens at a user's first call. Here windows follow Redis's clock: one starts whenever the seconds of `TIME`
    are a multiple of `window`.
  edits: |
    - local ends = seconds - seconds % window + window
    + local ends = tonumber(redis.call('HGET', KEYS[1], 'ends')) or 0
    + if ends <= seconds then ends = seconds + window end

trusts_the_expiry:
  feedback: |
    A call in the first millisecond of a window finds the last window's count, and carries it over: a key lives through
    the millisecond in which it expires. Save the window's end with the count, and compare it.
  edits: |
    - if tonumber(saved[1]) == ends then
    + if saved[2] then

key_made_in_the_script:
  feedback: |
    Your script makes up the name of a key. A cluster needs every key in `KEYS`, so keep one key for all of a user's
    windows, and save in it which window the count is for.
  edits: |
    - local saved = redis.call('HMGET', KEYS[1], 'ends', 'leased')
    + local key = KEYS[1] .. ':' .. ends
    + local saved = redis.call('HMGET', key, 'ends', 'leased')

    - redis.call('HSET', KEYS[1], 'ends', ends, 'leased', leased + granted)
    - redis.call('EXPIREAT', KEYS[1], ends)
    + redis.call('HSET', key, 'ends', ends, 'leased', leased + granted)
    + redis.call('EXPIREAT', key, ends)

no_tag:
  feedback: |
    A user's keys fall in different slots. Give them the same hash tag, by putting the user's name in `{}` in both.
  edits: |
    - return "{user:" + user + "}:" + kind
    + return kind + ":" + user

tag_may_be_empty:
  feedback: |
    For a name that is empty, or starts with `}`, your tag is `{}`, which does not count. Put some fixed text inside the
    braces, before the name.
  edits: |
    - return "{user:" + user + "}:" + kind
    + return "{" + user + "}:" + kind

one_tag_for_all:
  feedback: |
    All your keys have the same tag, so a cluster would keep them on one machine. Put the user's name inside the braces.
  edits: |
    - return "{user:" + user + "}:" + kind
    + return "{leases}:" + kind + ":" + user

own_limit_expires:
  feedback: |
    A user's own limit is lost after a while. It is a setting, not a count, so its key must have no expiry.
  edits: |
    - self.client.set(key(user, "limit"), limit)
    + self.client.set(key(user, "limit"), limit, ex=10 * self.window)

own_limit_stays_local:
  feedback: |
    Only the server that was told knows a user's own limit. Keep it in Redis, and have the script read it for each lease.
  edits: |
    = self.leases: dict[str, Lease] = {}
    + self.own: dict[str, int] = {}

    - self.client.set(key(user, "limit"), limit)
    + self.own[user] = limit

    - granted, micros = self.script(keys=keys, args=self.settings)
    + limit = self.own.get(user, self.settings[0])
    + granted, micros = self.script(keys=keys, args=[limit, *self.settings[1:]])

no_expiry:
  feedback: |
    A user's count stays in Redis for ever. Give its key an expiry, in the script that writes it.
  edits: |
    - redis.call('EXPIREAT', KEYS[1], ends)

keeps_every_lease:
  feedback: |
    Your server keeps a record for every user that it has ever seen. Now and then, drop the leases that have ended.
  edits: |
    - self.sweep(now)

drops_live_leases:
  feedback: |
    When many users call, your server drops leases that still hold tokens, and those are lost. Drop only leases that
    have ended.
  edits: |
    = self.sweep(now)
    + if len(self.leases) > 128:
    +     self.leases.clear()

reads_then_writes:
  feedback: |
    You read the count in one step and write it in another, so two servers can lease the same tokens. Do both in one script.
  edits: |
    - redis.call('HSET', KEYS[1], 'ends', ends, 'leased', leased + granted)
    - redis.call('EXPIREAT', KEYS[1], ends)
    - return {granted, (ends - seconds) * 1000000 - micros}
    + return {granted, (ends - seconds) * 1000000 - micros, ends, leased}

    - granted, micros = self.script(keys=keys, args=self.settings)
    + granted, micros, ends, leased = self.script(keys=keys, args=self.settings)
    + pipe = self.client.pipeline().hset(keys[0], mapping={"ends": ends, "leased": leased + granted})
    + pipe.expireat(keys[0], ends).execute()

stale_window:
  feedback: |
    You ask Redis for the time in one step and lease in another. If the window ends in between, you lease from one that
    is over. Read `TIME` in the same script.
  edits: |
    - local clock = redis.call('TIME')
    + local clock = {ARGV[4], ARGV[5]}

    - granted, micros = self.script(keys=keys, args=self.settings)
    + granted, micros = self.script(keys=keys, args=[*self.settings, *self.client.time()])

count_for_each_server:
  feedback: |
    Each of your servers has a count of its own, so together they allow several times the limit. They must all lease from
    one count in Redis, under a key that depends only on the user.
  edits: |
    - keys = [key(user, "leased"), key(user, "limit")]
    + keys = [key(user, self.name), key(user, "limit")]

    = self.window = window
    + self.name = uuid.uuid4().hex

    = import time
    + import uuid

refusal_wears_off:
  feedback: |
    You remember a refusal only for a while, so in a long window denied calls keep going to Redis. It holds until the
    window ends.
  edits: |
    = granted, micros = self.script(keys=keys, args=self.settings)
    + micros = micros if granted else min(micros, 600e6)

set_limit_drops_the_lease:
  feedback: |
    `set_limit` throws away the tokens that this server has in hand. Redis has already counted them, so nobody can use
    them. Keep the lease: the new limit need not hold until the next window.
  edits: |
    = self.client.set(key(user, "limit"), limit)
    + self.leases.pop(user, None)

set_limit_skipped:
  feedback: |
    You skip a `set_limit` that repeats this server's last one, but another server may have changed the limit since.
    Always write it.
  edits: |
    = self.leases: dict[str, Lease] = {}
    + self.last_set = None

    - self.client.set(key(user, "limit"), limit)
    + if self.last_set != (user, limit):
    +     self.client.set(key(user, "limit"), limit)
    + self.last_set = user, limit

denies_after_late_replies:
  feedback: |
    When a lease has ended by the time its reply arrives, you try again, and in the end deny a call that had room. The
    call that fetched a lease may spend one token of it, however late the reply.
  edits: |
    = lease = self.leases[user] = self.fetch(user, now)
    + for _ in range(2):
    +     if time.monotonic() >= lease.ends:
    +         lease = self.leases[user] = self.fetch(user, time.monotonic())
    + if time.monotonic() >= lease.ends:
    +     return False

count_stays_with_the_limit:
  feedback: |
    For a user with a limit of their own, the count stays in Redis for ever too. Keep the two in separate keys, and let
    the count expire.
  edits: |
    = redis.call('EXPIREAT', KEYS[1], ends)
    + if redis.call('EXISTS', KEYS[2]) == 1 then redis.call('PERSIST', KEYS[1]) end

keeps_every_lease--behind_a_regular:
  edits: |
    - if now >= self.next_sweep:
    -     leases = self.leases.items()
    -     self.leases = {u: it for u, it in leases if now < it.ends}
    -     self.next_sweep = now + self.window
    + while self.leases and self.leases[first := next(iter(self.leases))].ends < now - 3 * self.window:
    +     del self.leases[first]
