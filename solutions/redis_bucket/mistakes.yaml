bare_evalsha:
  feedback: |
    Once Redis has forgotten your script, your calls raise. Use `register_script`, which sends the text again, or catch
    `NoScriptError` and do that yourself.
  edits: |
    = ) -> None:
    +     self.client = client

    - self.take = client.register_script(TAKE)
    + self.sha = client.script_load(TAKE)

    - return bool(self.take(keys=[f"bucket:{user}"], args=args))
    + return bool(self.client.evalsha(self.sha, 1, f"bucket:{user}", *args))

denial_is_charged:
  feedback: |
    A denied request still takes its cost, so the bucket runs into debt. Subtract only when the request passes.
  edits: |
    - if tokens < cost then
    -   return 0
    - end

    - return 1
    + return tokens >= cost and 1 or 0

drops_fractions:
  feedback: |
    Your bucket loses the fraction of a token whenever a request passes. Do not round the refill or the saved count.
  edits: |
    - local earned = (now - tonumber(saved[2])) * rate
    + local earned = math.floor((now - tonumber(saved[2])) * rate)

expires_separately:
  feedback: |
    A server that dies after your write, but before the expiry is set, leaves a key for ever. Set the expiry in the same
    script or transaction as the write.
  edits: |
    + import math
    +
    = import redis

    - redis.call('EXPIRE', KEYS[1], math.ceil(capacity / rate))

    = ) -> None:
    +     self.client = client

    - return bool(self.take(keys=[f"bucket:{user}"], args=args))
    + key = f"bucket:{user}"
    + allowed = bool(self.take(keys=[key], args=args))
    + self.client.expire(key, math.ceil(self.capacity / self.refill_rate))
    + return allowed

expiry_rounded_down:
  feedback: |
    Your key can expire just before its bucket is full, and the user then gets a full one early. Round the seconds up:
    an expiry of 0 deletes the key at once.
  edits: |
    - redis.call('EXPIRE', KEYS[1], math.ceil(capacity / rate))
    + redis.call('EXPIRE', KEYS[1], math.floor(capacity / rate))

expiry_set_once:
  feedback: |
    Your key expires while its user is still busy, which hands them a full bucket. Renew the expiry at every write, not
    only the first.
  edits: |
    - redis.call('EXPIRE', KEYS[1], math.ceil(capacity / rate))
    + if not saved[1] then
    +   redis.call('EXPIRE', KEYS[1], math.ceil(capacity / rate))
    + end

fraction_is_enough:
  feedback: |
    Your bucket admits a request whenever it holds anything at all. Compare the tokens with the whole cost.
  edits: |
    - if tokens < cost then
    + if tokens <= 0 then

gives_up:
  feedback: |
    When another server gets in first, you deny a request that the bucket could pay for. After a `WatchError`, read the
    bucket again and retry until EXEC succeeds.
  base: watch_and_retry.py
  edits: |
    - continue
    + return False

keys_collide:
  feedback: |
    One user's key can also be a key of a user with another name. Keep both numbers in one hash, or give each kind of
    key its own prefix and put the name last.
  base: evalsha_two_keys.py
  edits: |
    - arguments = 2, f"{user}:level", f"{user}:last", *self._settings, cost, self._ttl
    + arguments = 2, f"bucket:{user}", f"bucket:{user}:last", *self._settings, cost, self._ttl

no_cap:
  feedback: |
    While its key lasts, your bucket can fill beyond its capacity. Cap each refill with `math.min`.
  edits: |
    - tokens = math.min(capacity, tonumber(saved[1]) + earned)
    + tokens = tonumber(saved[1]) + earned

no_expiry:
  feedback: |
    Your keys never expire, so Redis keeps every user who ever called. Set an expiry after each write. A plain SET
    clears the one that was there.
  edits: |
    - redis.call('EXPIRE', KEYS[1], math.ceil(capacity / rate))

own_clock:
  feedback: |
    Your servers disagree about the time, so one finds hours of refill that never happened. Use the clock that they
    share: call TIME in the script.
  edits: |
    + import time
    +
    = import redis

    - local clock = redis.call('TIME')
    - local now = tonumber(clock[1]) + tonumber(clock[2]) / 1000000
    + local now = tonumber(ARGV[4])

    - args = [self.capacity, self.refill_rate, cost]
    + args = [self.capacity, self.refill_rate, cost, time.time()]

returns_the_reply:
  feedback: |
    You return the script's 1 or 0 as it is. Lua cannot send Python a `bool`, so wrap the reply in `bool(...)`.
  edits: |
    - return bool(self.take(keys=[f"bucket:{user}"], args=args))
    + return self.take(keys=[f"bucket:{user}"], args=args)

stale_time:
  feedback: |
    Your call can use a time that is older than the one another server has just saved, so the refill runs backwards.
    Read TIME inside the script, or after WATCH.
  base: time_fetched_first.py
  edits: |
    - now = math.max(now, tonumber(saved[2]))

    - redis.call('EXPIRE', KEYS[1], 2 * math.ceil(capacity / rate))
    + redis.call('EXPIRE', KEYS[1], math.ceil(capacity / rate))

time_moves_back:
  feedback: |
    Your call can save a time that is older than the one another server has just saved, so those seconds are credited
    twice. Read TIME inside the script, or after WATCH.
  base: time_fetched_first.py
  edits: |
    - now = math.max(now, tonumber(saved[2]))
    - local earned = (now - tonumber(saved[2])) * rate
    + local earned = math.max(0, now - tonumber(saved[2])) * rate

    - redis.call('EXPIRE', KEYS[1], 2 * math.ceil(capacity / rate))
    + redis.call('EXPIRE', KEYS[1], math.ceil(capacity / rate))

whole_seconds:
  feedback: |
    Your bucket sees only whole seconds, so its tokens arrive in lumps. TIME has a second item, the microseconds: divide
    it by 1000000 and add it.
  edits: |
    - local now = tonumber(clock[1]) + tonumber(clock[2]) / 1000000
    + local now = tonumber(clock[1])

bare_evalsha--evalsha_two_keys:
  # Two keys, and no recovery.
  base: evalsha_two_keys.py
  edits: |
    - try:
    -     verdict = self._client.evalsha(self._sha, *arguments)
    - except redis.exceptions.NoScriptError:
    -     verdict = self._client.eval(SCRIPT, *arguments)
    + verdict = self._client.evalsha(self._sha, *arguments)

expiry_rounded_down--variant:
  # Works out the expiry in Python, with `int`.
  edits: |
    - redis.call('EXPIRE', KEYS[1], math.ceil(capacity / rate))
    + redis.call('PEXPIRE', KEYS[1], ARGV[4] * 1000)

    - args = [self.capacity, self.refill_rate, cost]
    + args = [self.capacity, self.refill_rate, cost, int(self.capacity / self.refill_rate)]

no_expiry--watch_and_retry:
  # WATCH, and a SET with no expiry.
  base: watch_and_retry.py
  edits: |
    - import math

    - pipe.set(key, json.dumps([level - cost, now]), ex=math.ceil(self.capacity / self.rate))
    + pipe.set(key, json.dumps([level - cost, now]))

own_clock--watch_and_retry:
  # WATCH, with the server's own wall clock.
  base: watch_and_retry.py
  edits: |
    = import math
    + import time

    - seconds, micros = pipe.time()
    - now = seconds + micros / 1e6
    + now = time.time()

whole_seconds--watch_and_retry:
  # WATCH, with the microseconds thrown away.
  base: watch_and_retry.py
  edits: |
    - seconds, micros = pipe.time()
    - now = seconds + micros / 1e6
    + now, _ = pipe.time()

saves_14_digits:
  feedback: |
    Lua's `tostring` and `..` keep 14 digits of a number. In a large bucket that cuts off part of each refill, and the
    losses add up. Pass the number itself to `redis.call`, which keeps all 17.
  edits: |
    - redis.call('HSET', KEYS[1], 'tokens', tokens - cost, 'at', now)
    + redis.call('HSET', KEYS[1], 'tokens', (tokens - cost) .. '', 'at', now)

rounds_the_rate:
  feedback: |
    The rate loses some of its digits on the way to Redis. Over a long pause, that moves a token by more than the task
    allows. Pass the float itself in `args`, which keeps them all.
  edits: |
    - args = [self.capacity, self.refill_rate, cost]
    + args = [self.capacity, f"{self.refill_rate:.10g}", cost]

saves_nine_places:
  feedback: |
    You round the tokens to some decimal places when you save them. At a slow rate, what is cut off is a large part of
    what a call has earned, and the losses add up. Pass the number itself to `redis.call`.
  edits: |
    - redis.call('HSET', KEYS[1], 'tokens', tokens - cost, 'at', now)
    + redis.call('HSET', KEYS[1], 'tokens', string.format('%.9f', tokens - cost), 'at', now)

rounds_on_each_denial:
  feedback: |
    Each denial saves the tokens rounded to some decimal places. A user may be denied thousands of times, so even a tiny
    loss adds up. A denial need not write anything.
  edits: |
    = if tokens < cost then
    +   redis.call('HSET', KEYS[1], 'tokens', string.format('%.11f', tokens), 'at', now)
    +   redis.call('EXPIRE', KEYS[1], math.ceil(capacity / rate))

rounds_the_expiry:
  feedback: |
    A long expiry loses its last digits on the way to Redis, so the key can go before its bucket is full. Round it up
    to a whole number, and pass that as it is.
  edits: |
    - redis.call('EXPIRE', KEYS[1], math.ceil(capacity / rate))
    + redis.call('EXPIRE', KEYS[1], tonumber(string.format('%.8g', math.ceil(capacity / rate) + 1)))

skips_small_renewals:
  feedback: |
    You leave the expiry alone when it is nearly long enough. The key then goes before its bucket is full, and the user
    gets the missing tokens for nothing. Renew it on every write.
  edits: |
    - redis.call('EXPIRE', KEYS[1], math.ceil(capacity / rate))
    + local need = math.ceil((capacity - tokens + cost) / rate) + 1
    + if redis.call('TTL', KEYS[1]) < need * 0.9999 then
    +   redis.call('EXPIRE', KEYS[1], need)
    + end

expiry_ignores_fractions:
  feedback: |
    You work out the expiry from a rounded number of tokens. At a slow rate, part of a token takes days, and the key
    goes before its bucket is full. Round only the seconds, and round them up.
  edits: |
    - redis.call('EXPIRE', KEYS[1], math.ceil(capacity / rate))
    + local missing = math.ceil((capacity - tokens + cost) * 100 - 0.5) / 100
    + redis.call('EXPIRE', KEYS[1], math.ceil(missing / rate) + 30)

key_goes_during_a_stall:
  feedback: |
    You fetch the time in one command and use it in the next. If the key expires in between, a full bucket is saved with
    the old time, and earns the same tokens twice. Read TIME inside the script.
  base: time_fetched_first.py
  edits: |
    - redis.call('EXPIRE', KEYS[1], 2 * math.ceil(capacity / rate))
    + redis.call('EXPIRE', KEYS[1], math.ceil(capacity / rate) + 30)

short_gaps_earn_nothing:
  feedback: |
    You skip the refill after a very short gap, but still save the new time. A busy user then earns nothing at all.
    Refill for every gap, however short.
  edits: |
    = local earned = (now - tonumber(saved[2])) * rate
    + if now - tonumber(saved[2]) < 0.0002 then earned = 0 end
