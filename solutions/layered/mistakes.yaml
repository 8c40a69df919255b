check_apart_from_take:
  feedback: |
    Another thread can get in between your look at the buckets and your taking from them, so both spend the last token.
    Keep the lock from the first look to the last take.
  base: mistakes/bucket_made_twice.py
  edits: |
    -     self.sweep(time.monotonic())
    - buckets = []
    - for key, limit in limits.items():
    -     bucket = self.buckets.get(key)
    -     if bucket is None:
    -         bucket = self.buckets[key] = Bucket(limit, time.monotonic())
    -     buckets.append(bucket)
    - with self.lock:
    =     now = time.monotonic()
    +     self.sweep(now)
    +     buckets = [self.buckets.setdefault(key, Bucket(limit, now)) for key, limit in limits.items()]

    =         return False
    + with self.lock:

delayed_refund:
  feedback: |
    A request that will be denied holds a token for a moment, and another thread is denied for want of it. Take and
    refund inside one lock, or look in every bucket before you take.
  base: mistakes/check_apart_from_take.py
  edits: |
    -     if any(bucket.refill(now) < 1 for bucket in buckets):
    -         return False
    +     for paid, bucket in enumerate(buckets):
    +         if bucket.refill(now) < 1:
    +             break
    +         bucket.tokens -= 1
    +     else:
    +         return True
    = with self.lock:
    -     for bucket in buckets:
    -         bucket.tokens -= 1
    -     return True
    +     for bucket in buckets[:paid]:
    +         bucket.tokens += 1
    + return False

dropped_while_in_use:
  feedback: |
    A sweep can drop a full bucket that another call is about to spend from, so that call pays nothing. Sweep, fetch and
    take without letting go of the lock in between.
  base: mistakes/check_apart_from_take.py
  edits: |
    =     buckets = [self.buckets.setdefault(key, Bucket(limit, now)) for key, limit in limits.items()]
    + with self.lock:
    +     now = time.monotonic()

    =         return False
    - with self.lock:

drops_without_lock:
  feedback: |
    Your sweep runs without the lock, so another thread can change the buckets while it goes through them. Sweep inside
    the same lock as the decision.
  base: mistakes/check_apart_from_take.py
  edits: |
    - self.calls += 1
    - if self.calls % 50 == 0:
    -     self.buckets = {key: b for key, b in self.buckets.items() if b.refill(now) < b.capacity}
    + self.buckets = {key: b for key, b in self.buckets.items() if b.refill(now) < b.capacity}

    +     self.calls += 1
    +     due = self.calls % 50 == 0
    + if due:
    +     self.sweep(time.monotonic())
    + with self.lock:
    =     now = time.monotonic()
    -     self.sweep(now)

    =         return False
    - with self.lock:

early_clock_reading:
  feedback: |
    A call can read the clock, wait for the lock, and then use a time older than the one a bucket has stored. Read the
    clock inside the lock, or use the later of your reading and the stored one.
  base: mistakes/check_apart_from_take.py
  edits: |
    + now = time.monotonic()
    = with self.lock:
    -     now = time.monotonic()

    =         return False
    - with self.lock:

forgets_idle_buckets:
  feedback: |
    A bucket that is idle but not yet full is forgotten, and comes back with tokens that it never earned. At a slow rate
    an hour is not enough: drop a bucket only when its refill has reached the capacity.
  base: mistakes/check_apart_from_take.py
  edits: |
    - self.buckets = {key: b for key, b in self.buckets.items() if b.refill(now) < b.capacity}
    + self.buckets = {key: b for key, b in self.buckets.items() if now - b.last_refill < 3600}

    =         return False
    - with self.lock:

forgets_zero_rate:
  feedback: |
    A used bucket with a rate of 0 is forgotten, and comes back full. It never refills, so it must be kept for ever:
    compare its tokens with its capacity.
  base: mistakes/forgets_idle_buckets.py
  edits: |
    - self.buckets = {key: b for key, b in self.buckets.items() if now - b.last_refill < 3600}
    + self.buckets = {key: b for key, b in self.buckets.items() if b.rate and b.refill(now) < b.capacity}

keeps_full_buckets:
  feedback: |
    Some full buckets are never forgotten. Check that denied calls count towards the sweep, that it covers users and
    addresses, that it refills each bucket first, and that it drops a full one even if its rate is 0.
  base: mistakes/forgets_idle_buckets.py
  edits: |
    - self.buckets = {key: b for key, b in self.buckets.items() if now - b.last_refill < 3600}
    + self.buckets = {key: b for key, b in self.buckets.items() if b.tokens < b.capacity}

keys_collide:
  feedback: |
    Some different names lead to the same bucket. Use a tuple as the key, with the layer and each name as separate
    parts, and keep the names as they are given.
  base: mistakes/check_apart_from_take.py
  edits: |
    - Key = tuple[str, ...]
    + Key = str

    - limits: dict[Key, Limit] = {("ip", ip): self.per_ip, ("overall",): self.overall}
    + limits: dict[Key, Limit] = {f"ip:{ip}": self.per_ip, "overall": self.overall}
    = if endpoint in self.per_endpoint:
    -     limits = {("user", user, endpoint): self.per_endpoint[endpoint], **limits}
    +     limits = {f"user:{user}:{endpoint}": self.per_endpoint[endpoint], **limits}

    =         return False
    - with self.lock:

lock_kept_on_denial:
  feedback: |
    After a denial your lock is still held, so the next call waits for ever. `with self.lock:` releases it on every way
    out.
  base: mistakes/any_thread_enters.py
  edits: |
    + import threading
    = import time

    = self.calls = 0
    + self.lock = threading.Lock()

    =     limits = {("user", user, endpoint): self.per_endpoint[endpoint], **limits}
    + self.lock.acquire()

    =     bucket.tokens -= 1
    + self.lock.release()

one_bucket_per_endpoint:
  feedback: |
    All users of an endpoint share one bucket, so one of them can lock the rest out. Put the user in that bucket's key,
    as well as the endpoint.
  base: mistakes/check_apart_from_take.py
  edits: |
    - limits = {("user", user, endpoint): self.per_endpoint[endpoint], **limits}
    + limits = {("endpoint", endpoint): self.per_endpoint[endpoint], **limits}

    =         return False
    - with self.lock:

one_bucket_per_user:
  feedback: |
    A user has one bucket for all endpoints, so posts use up likes. Put the endpoint in that bucket's key, as well as
    the user.
  base: mistakes/one_bucket_per_endpoint.py
  edits: |
    - limits = {("endpoint", endpoint): self.per_endpoint[endpoint], **limits}
    + limits = {("user", user): self.per_endpoint[endpoint], **limits}

others_pay_for_denial:
  feedback: |
    When one layer denies a request, another has already been charged for it. No order of asking mends that: look in
    every bucket first, and take only when all can pay.
  base: mistakes/check_apart_from_take.py
  edits: |
    -     if any(bucket.refill(now) < 1 for bucket in buckets):
    -         return False
    - with self.lock:
    -     for bucket in buckets:
    +     for bucket in reversed(buckets):
    +         if bucket.refill(now) < 1:
    +             return False

unlisted_is_unlimited:
  feedback: |
    A request to an endpoint that is not listed skips every limit. It has no bucket for the user, but its address and
    the overall limit still apply.
  base: mistakes/one_bucket_per_endpoint.py
  edits: |
    -     limits = {("endpoint", endpoint): self.per_endpoint[endpoint], **limits}
    +     limits = {("user", user, endpoint): self.per_endpoint[endpoint], **limits}
    + else:
    +     return True

user_pays_for_denial:
  feedback: |
    A user loses a token even when another layer denies the request. Look in every bucket first, and take from them only
    when all can pay.
  base: mistakes/others_pay_for_denial.py
  edits: |
    - for bucket in reversed(buckets):
    + for bucket in buckets:

names_cut_short:
  feedback: |
    Your keys hold only the start of a long name, so two callers whose names begin alike share a bucket. Keep the whole
    name in the key.
  edits: |
    - limits = {("overall",): self.overall, ("ip", ip): self.per_ip}
    + limits = {("overall",): self.overall, ("ip", ip[:4096]): self.per_ip}

no_lock_while_roomy:
  feedback: |
    You take a token outside the lock when the bucket has plenty. But two threads can still read the same level and
    store the same new one, so one request is never paid for. Lock every change of a bucket.
  edits: |
    -     for bucket in buckets:
    -         bucket.tokens -= 1
    -     return True
    +     roomy = [bucket for bucket in buckets if bucket.tokens > 300]
    +     for bucket in buckets:
    +         bucket.tokens -= bucket not in roomy
    + for bucket in roomy:
    +     bucket.tokens -= 1
    + return True

keeps_full_buckets--zero_rate:
  base: mistakes/forgets_idle_buckets.py
  edits: |
    - self.buckets = {key: b for key, b in self.buckets.items() if now - b.last_refill < 3600}
    + self.buckets = {key: b for key, b in self.buckets.items() if not b.rate or b.refill(now) < b.capacity}

keys_collide--layers:
  # A user's key on the endpoint `ip` is also an address's.
  base: mistakes/one_bucket_per_endpoint.py
  edits: |
    - limits = {("endpoint", endpoint): self.per_endpoint[endpoint], **limits}
    + limits = {(endpoint, user): self.per_endpoint[endpoint], **limits}

flood_stops_the_sweep:
  feedback: |
    While the overall bucket is empty, you forget nothing. Count the call and sweep before any early `return`: a flood
    is when memory matters most.
  edits: |
    = now = time.monotonic()
    + if overall := self.buckets.get(("overall",)):
    +     if not overall.rate and overall.tokens < 1:
    +         return False

forgets_nearly_full:
  feedback: |
    Your sweep forgets a bucket that is almost full, and so gives its last token early. At a slow rate, a tiny part of
    a token is seconds. Forget a bucket only when it is full.
  edits: |
    - if bucket.tokens >= bucket.capacity:
    + if bucket.tokens >= bucket.capacity - 1e-6:

rare_separator:
  feedback: |
    You join names with a character that you do not expect in one. A name may hold any character, so two pairs can
    still give the same text. Use a tuple as the key.
  edits: |
    - limits["user", user, endpoint] = self.per_endpoint[endpoint]
    + limits["user", user + "\x1e" + endpoint] = self.per_endpoint[endpoint]

sweeps_less_as_it_grows:
  feedback: |
    The more buckets you hold, the longer you wait between sweeps. That keeps the average cost low, but a full bucket
    must go within 1,000 calls however large the table is. Sweep after a fixed number of calls.
  edits: |
    - if self.calls % CALLS_PER_SWEEP == 0:
    + if self.calls >= max(CALLS_PER_SWEEP, len(self.buckets) // 2):
    +     self.calls = 0

forgets_after_years:
  feedback: |
    You forget a bucket because it has been idle for very long. A large, slow bucket may take longer still to fill, and
    its owner then finds a new, full one. Only the tokens can tell you that a bucket is safe to forget.
  edits: |
    - for key, bucket in list(self.buckets.items()):
    + for key, bucket in list(self.buckets.items()):
    +     if bucket.rate and now - bucket.last_refill > 100_000_000:
    +         bucket.tokens = bucket.capacity

sweeps_only_the_oldest:
  feedback: |
    Your sweep stops after so many buckets, and always starts with the same ones. If those never fill, it never reaches
    the full ones behind them. Look at every bucket.
  edits: |
    - for key, bucket in list(self.buckets.items()):
    + for key, bucket in list(self.buckets.items())[:4096]:

keeps_full_buckets--long_names:
  edits: |
    = self.calls = 0
    + self.long_names: set[str] = set()

    = self.calls += 1
    + if len(user) > 5000:
    +     self.long_names.add(user)

lists_offenders:
  feedback: |
    You note a visitor who is denied many times, and never forget them. That grows as visitors come and go. Once their
    buckets are full again, keep nothing about them.
  edits: |
    = self.calls = 0
    + self.streak, self.offenders = 0, set()

    - if any(bucket.tokens < 1 for bucket in buckets):
    + denied = any(bucket.tokens < 1 for bucket in buckets)
    + self.streak = self.streak + 1 if denied else 0
    + if self.streak == 300:
    +     self.offenders.add(ip)
    + if denied:

table_has_a_cap:
  feedback: |
    When your table is full you drop its oldest bucket, even one that is not full. So a large enough crowd gives
    everyone their tokens back. Forget only full buckets.
  edits: |
    = if key not in self.buckets:
    +     if len(self.buckets) >= 32_768:
    +         del self.buckets[next(it for it in self.buckets if len(it) > 1)]

skips_a_roomy_layer:
  feedback: |
    You leave out a layer whose limit is far larger than the user's. But many users share that bucket, and together they
    can empty it. Every layer applies to every request.
  edits: |
    = limits["user", user, endpoint] = self.per_endpoint[endpoint]
    + if self.per_endpoint[endpoint][0] * 1000 <= self.per_ip[0]:
    +     del limits["ip", ip]

rate_has_a_cap:
  feedback: |
    A fast bucket of yours refills more slowly than its rate says. Only the capacity limits a refill, however high the
    rate is.
  edits: |
    = self.capacity, self.rate = limit
    + self.rate = min(self.rate, 1000)
