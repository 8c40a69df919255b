bucket_check_then_relock:
  feedback: |
    Your bucket lets go of the lock between the check and the change, and another thread can act in that gap. Take the
    lock once, and keep it for both.
  edits: |
    + with self.lock:
    =     self.tokens -= cost
    -     return True
    + return True

bucket_denies_when_busy:
  feedback: |
    Your bucket denies a request because another thread holds the lock, though there is room for both. Wait for the
    lock, as `with` does, and then decide.
  edits: |
    = def try_acquire(self, cost: int = 1) -> bool:
    -     with self.lock:
    +     if not self.lock.acquire(blocking=False):
    +         return False
    +     try:

    =     self.tokens -= cost
    =     return True
    + finally:
    +     self.lock.release()

bucket_fresh_lock:
  feedback: |
    Threads in your bucket each hold a different lock, so neither waits. Make one lock in `__init__`, and use that same
    lock in every call.
  edits: |
    = self.last_refill = time.monotonic()
    - self.lock = threading.Lock()

    = def try_acquire(self, cost: int = 1) -> bool:
    -     with self.lock:
    +     with threading.Lock():

bucket_not_released:
  feedback: |
    After a denial your bucket still holds its lock, so the next call waits for ever. Use `with`, which releases the
    lock on every way out.
  edits: |
    - with self.lock:
    -     now = time.monotonic()
    -     earned = (now - self.last_refill) * self.refill_rate
    -     self.tokens = min(self.capacity, self.tokens + earned)
    -     self.last_refill = now
    -     if self.tokens < cost:
    -         return False
    -     self.tokens -= cost
    -     return True
    + self.lock.acquire()
    + now = time.monotonic()
    + earned = (now - self.last_refill) * self.refill_rate
    + self.tokens = min(self.capacity, self.tokens + earned)
    + self.last_refill = now
    + if self.tokens < cost:
    +     return False
    + self.tokens -= cost
    + self.lock.release()
    + return True

bucket_refills_outside_lock:
  feedback: |
    Your bucket behaves like one that does part of its work outside the lock, so a thread can act on a count that
    another has just changed. Hold one lock from reading the clock to taking the tokens.
  edits: |
    + now = time.monotonic()
    + earned = (now - self.last_refill) * self.refill_rate
    + self.tokens = min(self.capacity, self.tokens + earned)
    + self.last_refill = now
    = with self.lock:
    -     now = time.monotonic()
    -     earned = (now - self.last_refill) * self.refill_rate
    -     self.tokens = min(self.capacity, self.tokens + earned)
    -     self.last_refill = now

bucket_unlocked:
  feedback: |
    Your `RateLimiter` is safe, but your bucket lets threads refill and spend at the same time. Give it a lock too, and
    hold it from reading the clock to taking the tokens.
  base: mistakes/bucket_not_released.py
  edits: |
    = self.last_refill = time.monotonic()
    - self.lock = threading.Lock()

    - self.lock.acquire()

    - self.lock.release()

check_outside_lock:
  feedback: |
    In both of your classes, the check or the change is outside the lock, so two threads can both see room before either
    takes it. Put both in the same `with` block.
  edits: |
    + if self.used >= self.max:
    +     return False
    = with self.lock:
    -     if self.used >= self.max:
    -         return False
    =     self.used += 1
    -     return True
    + return True

    -     if self.tokens < cost:
    -         return False
    + if self.tokens < cost:
    +     return False
    + with self.lock:
    =     self.tokens -= cost
    -     return True
    + return True

check_then_relock:
  feedback: |
    Your classes let go of the lock between the check and the change, and another thread can act in that gap. Take the
    lock once, and keep it for both.
  edits: |
    + with self.lock:
    =     self.used += 1
    -     return True
    + return True

    + with self.lock:
    =     self.tokens -= cost
    -     return True
    + return True

clock_outside_lock:
  feedback: |
    Your bucket can act on an old clock reading after another thread has stored a newer one, so its time runs backwards.
    Read the clock inside the lock, or use the later of your reading and the stored one.
  edits: |
    + now = time.monotonic()
    = with self.lock:
    -     now = time.monotonic()

clock_read_twice:
  feedback: |
    Your bucket behaves like one that reads the clock twice in a call, so the time between the readings is miscounted.
    Read it once, inside the lock, and use that for both the refill and the timestamp.
  edits: |
    - now = time.monotonic()
    - earned = (now - self.last_refill) * self.refill_rate
    + earned = (time.monotonic() - self.last_refill) * self.refill_rate
    = self.tokens = min(self.capacity, self.tokens + earned)
    - self.last_refill = now
    + self.last_refill = time.monotonic()

counter_check_outside_lock:
  feedback: |
    In your `RateLimiter`, the check or the change is outside the lock, so two threads can both see room. Put both in
    the same `with` block.
  edits: |
    + if self.used >= self.max:
    +     return False
    = with self.lock:
    -     if self.used >= self.max:
    -         return False
    =     self.used += 1
    -     return True
    + return True

counter_check_outside_lock_bucket_unlocked:
  feedback: |
    In your `RateLimiter`, the check or the change is outside the lock, so two threads can both see room. Put both in
    the same `with` block. Then make your bucket safe too.
  base: mistakes/bucket_unlocked.py
  edits: |
    + if self.used >= self.max:
    +     return False
    = with self.lock:
    -     if self.used >= self.max:
    -         return False
    =     self.used += 1
    -     return True
    + return True

counter_check_then_relock:
  feedback: |
    Your `RateLimiter` lets go of the lock between the check and the change, and another thread can act in that gap.
    Take the lock once, and keep it for both.
  edits: |
    + with self.lock:
    =     self.used += 1
    -     return True
    + return True

counter_denies_when_busy:
  feedback: |
    Your `RateLimiter` denies a request because another thread holds the lock, though there is room for both. Wait for
    the lock, as `with` does, and then decide.
  edits: |
    = def try_acquire(self) -> bool:
    -     with self.lock:
    +     if not self.lock.acquire(blocking=False):
    +         return False
    +     try:

    =     self.used += 1
    =     return True
    + finally:
    +     self.lock.release()

counter_fresh_lock:
  feedback: |
    Threads in your `RateLimiter` each hold a different lock, so neither waits. Make one lock in `__init__`, and use
    that same lock in every call.
  edits: |
    = self.used = 0
    - self.lock = threading.Lock()

    = def try_acquire(self) -> bool:
    -     with self.lock:
    +     with threading.Lock():

counter_fresh_lock_bucket_unlocked:
  feedback: |
    Threads in your `RateLimiter` each hold a different lock, so neither waits. Make one lock in `__init__`, and use
    that same lock in every call. Then make your bucket safe too.
  base: mistakes/bucket_unlocked.py
  edits: |
    - self.lock = threading.Lock()

    - with self.lock:
    + with threading.Lock():

counter_not_released:
  feedback: |
    After a denial your `RateLimiter` still holds its lock, so the next call waits for ever. Use `with`, which releases
    the lock on every way out.
  edits: |
    - with self.lock:
    -     if self.used >= self.max:
    -         return False
    -     self.used += 1
    -     return True
    + self.lock.acquire()
    + if self.used >= self.max:
    +     return False
    + self.used += 1
    + self.lock.release()
    + return True

counter_not_released_bucket_unlocked:
  feedback: |
    After a denial your `RateLimiter` still holds its lock, so the next call waits for ever. Use `with`, which releases
    the lock on every way out. Then make your bucket safe too.
  base: mistakes/counter_check_outside_lock_bucket_unlocked.py
  edits: |
    = def try_acquire(self) -> bool:
    +     self.lock.acquire()

    - with self.lock:
    -     self.used += 1
    + self.used += 1
    + self.lock.release()

counter_unlocked:
  feedback: |
    Your bucket is safe, but two threads can both use the same count in your `RateLimiter`. Even one line is several
    steps. Hold a lock from reading the count to storing it.
  edits: |
    = self.used = 0
    - self.lock = threading.Lock()

    - with self.lock:
    -     if self.used >= self.max:
    -         return False
    -     self.used += 1
    -     return True
    + if self.used >= self.max:
    +     return False
    + self.used += 1
    + return True

denies_after_timeout:
  feedback: |
    Your code gives up on the lock after a while, and denies a request that there is room for. A paused thread can
    outlast any timeout. Wait without one, or try again.
  base: spinning.py
  edits: |
    - while not self.lock.acquire(blocking=False):
    -     pass
    + if not self.lock.acquire(timeout=1):
    +     return False

    - while not self.lock.acquire(blocking=False):
    -     time.sleep(0)
    + if not self.lock.acquire(timeout=1):
    +     return False

denies_when_busy:
  feedback: |
    Your classes deny a request because another thread holds the lock, though there is room for both. Wait for the lock,
    as `with` does, and then decide.
  base: spinning.py
  edits: |
    - while not self.lock.acquire(blocking=False):
    -     pass
    + if not self.lock.acquire(blocking=False):
    +     return False

    - while not self.lock.acquire(blocking=False):
    -     time.sleep(0)
    + if not self.lock.acquire(blocking=False):
    +     return False

fresh_lock_each_call:
  feedback: |
    Your threads each hold a different lock, so neither waits for the other. Make one lock in `__init__`, and use that
    same lock in every call.
  base: mistakes/bucket_fresh_lock.py
  edits: |
    - self.lock = threading.Lock()

    - with self.lock:
    + with threading.Lock():

lock_made_lazily:
  feedback: |
    Your classes behave as if the first call makes the lock. Two first calls can then each make their own, and neither
    waits. Make the lock in `__init__`, before any thread can call.
  edits: |
    = self.used = 0
    - self.lock = threading.Lock()
    + self.lock: threading.Lock | None = None

    = def try_acquire(self) -> bool:
    +     if self.lock is None:
    +         self.lock = threading.Lock()

    = self.last_refill = time.monotonic()
    - self.lock = threading.Lock()
    + self.lock: threading.Lock | None = None

    = def try_acquire(self, cost: int = 1) -> bool:
    +     if self.lock is None:
    +         self.lock = threading.Lock()

not_released:
  feedback: |
    After a denial your lock is still held, so the next call waits for ever. Use `with`, which releases the lock on
    every way out.
  base: mistakes/counter_not_released_bucket_unlocked.py
  edits: |
    = self.last_refill = time.monotonic()
    + self.lock = threading.Lock()

    = def try_acquire(self, cost: int = 1) -> bool:
    +     self.lock.acquire()

    = self.tokens -= cost
    + self.lock.release()

opposite_orders:
  feedback: |
    Two threads in your bucket can each hold one lock and want the other, so neither ever finishes. One lock is enough.
    If you keep two, always take them in the same order.
  edits: |
    = self.last_refill = time.monotonic()
    - self.lock = threading.Lock()
    + self.count_lock = threading.Lock()
    + self.clock_lock = threading.Lock()

    = def try_acquire(self, cost: int = 1) -> bool:
    -     with self.lock:
    +     with self.clock_lock, self.count_lock:

    =     self.last_refill = now
    + with self.count_lock, self.clock_lock:

spins_for_ever:
  feedback: |
    Two threads in your `RateLimiter` can keep retrying for ever, each waiting for the other to give way. One lock is
    enough: take it with `with`, and let it do the waiting.
  base: mistakes/counter_unlocked.py
  edits: |
    = self.used = 0
    + self.read_lock = threading.Lock()
    + self.write_lock = threading.Lock()

    - if self.used >= self.max:
    + with self.read_lock:
    +     while not self.write_lock.acquire(blocking=False):
    +         pass
    +     spent = self.used >= self.max
    +     self.write_lock.release()
    + if spent:
    =     return False
    - self.used += 1
    - return True
    + with self.write_lock:
    +     while not self.read_lock.acquire(blocking=False):
    +         pass
    +     try:
    +         if self.used >= self.max:
    +             return False
    +         self.used += 1
    +         return True
    +     finally:
    +         self.read_lock.release()

taken_twice:
  feedback: |
    Your bucket waits for a lock that its own thread already holds, as when a locked method calls a locked helper. Take
    the lock in one place only, or use an `RLock`.
  edits: |
    - now = time.monotonic()
    - earned = (now - self.last_refill) * self.refill_rate
    - self.tokens = min(self.capacity, self.tokens + earned)
    - self.last_refill = now
    + self.refill()

    =         self.tokens -= cost
    =         return True
    =
    + def refill(self) -> None:
    +     with self.lock:
    +         now = time.monotonic()
    +         earned = (now - self.last_refill) * self.refill_rate
    +         self.tokens = min(self.capacity, self.tokens + earned)
    +         self.last_refill = now
    +

gives_up_after_losing:
  feedback: |
    Your call tries again when another thread got in first, but only so many times, and then it denies. There may be
    plenty left. Keep trying, or hold the lock for the whole decision, so that there is nothing to lose.
  base: optimistic.py
  edits: |
    - while True:
    + for _ in range(64):

    =             return tokens >= cost
    + return False

no_lock_while_roomy:
  feedback: |
    You skip the lock while plenty of permits are left. But two threads can still read the same count and store the
    same new one. That permit is never paid for, so in the end too many calls pass. Lock every change of the count.
  edits: |
    = def try_acquire(self) -> bool:
    +     if self.max - self.used > 500:
    +         self.used += 1
    +         return True

bucket_fresh_lock--per_thread:
  edits: |
    = self.last_refill = time.monotonic()
    - self.lock = threading.Lock()
    + self.locks: dict[int, threading.Lock] = {}

    = def try_acquire(self, cost: int = 1) -> bool:
    -     with self.lock:
    +     with self.locks.setdefault(threading.get_ident(), threading.Lock()):

bucket_refills_outside_lock--check:
  edits: |
    -     if self.tokens < cost:
    -         return False
    + if self.tokens < cost:
    +     return False
    + with self.lock:
    =     self.tokens -= cost
    -     return True
    + return True

bucket_unlocked--imported:
  base: subclasses.py
  edits: |
    - def try_acquire(self, cost: int = 1) -> bool:
    -     with self.lock:
    -         return super().try_acquire(cost)
    -

counter_fresh_lock--per_thread:
  edits: |
    = self.used = 0
    - self.lock = threading.Lock()
    + self.locks: dict[int, threading.Lock] = {}

    = def try_acquire(self) -> bool:
    -     with self.lock:
    +     with self.locks.setdefault(threading.get_ident(), threading.Lock()):

counter_unlocked--closure:
  edits: |
    -     self.max = max
    -     self.used = 0
    -     self.lock = threading.Lock()
    +     left = max
    =
    - def try_acquire(self) -> bool:
    -     with self.lock:
    -         if self.used >= self.max:
    -             return False
    -         self.used += 1
    -         return True
    +     def try_acquire() -> bool:
    +         nonlocal left
    +         if left > 0:
    +             left -= 1
    +             return True
    +         return False
    +
    +     self.try_acquire = try_acquire

counter_unlocked--one_line:
  edits: |
    = self.used = 0
    - self.lock = threading.Lock()

    - with self.lock:
    -     if self.used >= self.max:
    -         return False
    -     self.used += 1
    -     return True
    + self.used += 1
    + return self.used <= self.max

fresh_lock_each_call--per_thread:
  edits: |
    = self.used = 0
    - self.lock = threading.Lock()
    + self.locks: dict[int, threading.Lock] = {}

    = def try_acquire(self) -> bool:
    -     with self.lock:
    +     with self.locks.setdefault(threading.get_ident(), threading.Lock()):

    - self.lock = threading.Lock()
    + self.locks: dict[int, threading.Lock] = {}

    - with self.lock:
    + with self.locks.setdefault(threading.get_ident(), threading.Lock()):

lock_made_lazily--hasattr:
  base: mistakes/fresh_lock_each_call.py
  edits: |
    = def try_acquire(self) -> bool:
    -     with threading.Lock():
    +     with self.guard():

    =         self.used += 1
    =         return True
    +
    + def guard(self) -> threading.Lock:
    +     if not hasattr(self, "mutex"):
    +         self.mutex = threading.Lock()
    +     return self.mutex

    - with threading.Lock():
    + with self.guard():

    =         self.tokens -= cost
    =         return True
    =
    + def guard(self) -> threading.Lock:
    +     if not hasattr(self, "mutex"):
    +         self.mutex = threading.Lock()
    +     return self.mutex
    +

no_lock_while_roomy--millions:
  # Too many are left for a check to use them up.
  edits: |
    = def try_acquire(self) -> bool:
    +     if self.max - self.used > 5_000_000:
    +         used = self.used
    +         self.used = used + 1
    +         return True

hopeless_cost_skips_the_lock:
  feedback: |
    A cost above the capacity is sure to be denied, so you skip the lock for it. But that path still writes the tokens,
    and can put back what another thread has just taken. Every write needs the lock, even in a call that says no.
  edits: |
    = def try_acquire(self, cost: int = 1) -> bool:
    +     if cost > self.capacity:
    +         held = self.tokens
    +         self.tokens = min(self.capacity, held)
    +         return False

turns_waiters_away:
  feedback: |
    When many threads are waiting, you deny the next one without a look at what is left. `False` must mean that the
    limit is reached, so let every thread wait for the lock.
  edits: |
    = self.used = 0
    + self.places = threading.Semaphore(8)

    = def try_acquire(self) -> bool:
    +     if not self.places.acquire(blocking=False):
    +         return False
    +     try:
    +         return self.decide()
    +     finally:
    +         self.places.release()
    +
    + def decide(self) -> bool:

permits_kept_by_a_thread:
  feedback: |
    A thread takes several permits at once, and keeps the spare ones for its own later calls. If it makes none, nobody
    gets them, and others are denied too soon. Take one permit for each call, from the count that all threads share.
  edits: |
    = self.used = 0
    + self.mine = threading.local()

    = def try_acquire(self) -> bool:
    +     if getattr(self.mine, "spare", 0):
    +         self.mine.spare -= 1
    +         return True

    = self.used += 1
    + if self.max - self.used > 12_000:
    +     self.used += 15
    +     self.mine.spare = 15

turns_waiters_away--after_spinning:
  edits: |
    = def try_acquire(self) -> bool:
    +     for _ in range(100_000):
    +         if self.lock.acquire(blocking=False):
    +             self.lock.release()
    +             break
    +     else:
    +         return False

version_wraps:
  feedback: |
    You compare versions to see whether another call got in first, but your version wraps round. While one thread is
    paused, others can bring it back to the same value, and their calls are then lost. Let it grow for ever, or hold the
    lock from the read to the write.
  edits: |
    - self.used = 0
    + self.used = self.version = 0

    = def try_acquire(self) -> bool:
    +     while True:
    +         with self.lock:
    +             used, version = self.used, self.version
    +         if used >= self.max:
    +             return False
    +         with self.lock:
    +             if version == self.version:
    +                 self.used, self.version = used + 1, (version + 1) & 0x7F
    +                 return True
    -     with self.lock:
    -         if self.used >= self.max:
    -             return False
    -         self.used += 1
    -         return True
