no_jitter:
  feedback: |
    Your waits are always the whole ceiling, so clients that failed together come back together. Draw each wait at
    random, from 0 up to the ceiling.
  edits: |
    - wait = asked + random.uniform(0, ceiling)
    + wait = asked + ceiling

half_jitter:
  feedback: |
    Your waits are never in the lower half of the range. That is *equal jitter*, which packs a crowd into half the time.
    Draw from 0.
  edits: |
    - wait = asked + random.uniform(0, ceiling)
    + wait = asked + random.uniform(ceiling / 2, ceiling)

half_jitter--sum:
  edits: |
    - wait = asked + random.uniform(0, ceiling)
    + wait = asked + ceiling / 2 + random.random() * ceiling / 2

capped_after_the_draw:
  feedback: |
    Once the doubling passes the cap, your waits bunch up on the cap itself, and the crowd is in step again. Cap the
    ceiling first, and then draw.
  edits: |
    - ceiling = min(self.cap, self.base * 2 ** (attempt - 1))
    + ceiling = self.base * 2 ** (attempt - 1)
    - wait = asked + random.uniform(0, ceiling)
    + wait = asked + min(self.cap, random.uniform(0, ceiling))

doubles_too_soon:
  feedback: |
    Your ceilings run one step ahead. The first retry's ceiling is `base` itself, and the doubling starts after it.
  edits: |
    - ceiling = min(self.cap, self.base * 2 ** (attempt - 1))
    + ceiling = min(self.cap, self.base * 2**attempt)

no_cap:
  feedback: |
    Your ceiling goes on doubling past `cap`. Take the smaller of the two.
  edits: |
    - ceiling = min(self.cap, self.base * 2 ** (attempt - 1))
    + ceiling = self.base * 2 ** (attempt - 1)

grows_by_adding:
  feedback: |
    Your ceiling grows too slowly, as if by `base` each time: 1, 2, 3, 4. It should double: 1, 2, 4, 8.
  edits: |
    - ceiling = min(self.cap, self.base * 2 ** (attempt - 1))
    + ceiling = min(self.cap, self.base * attempt)

one_draw_for_a_call:
  feedback: |
    Each call of yours draws one random number, and scales it for every wait. A client that drew a small one hammers the
    server every time. Draw afresh.
  edits: |
    = attempt = 0
    + luck = random.random()

    - wait = asked + random.uniform(0, ceiling)
    + wait = asked + luck * ceiling

fixed_seed:
  feedback: |
    Every new Retrier of yours draws the same waits, as with a fixed seed. A thousand clients would then be in step.
    Leave the generator unseeded.
  edits: |
    = self.cap = cap
    + self.random = random.Random(42)

    - wait = asked + random.uniform(0, ceiling)
    + wait = asked + self.random.uniform(0, ceiling)

longer_of_header_and_jitter:
  feedback: |
    When the server sends `Retry-After`, you wait exactly that long, and so does everyone else who was told the same.
    Add the jitter to it.
  edits: |
    - wait = asked + random.uniform(0, ceiling)
    + wait = max(asked, random.uniform(0, ceiling))

longer_of_header_and_jitter--or:
  edits: |
    - wait = asked + random.uniform(0, ceiling)
    + wait = asked or random.uniform(0, ceiling)

header_capped:
  feedback: |
    You come back sooner than `Retry-After` allows, as if `cap` applied to it. The cap bounds only your own backoff.
  edits: |
    - wait = asked + random.uniform(0, ceiling)
    + wait = min(self.cap, asked + random.uniform(0, ceiling))

header_remembered:
  feedback: |
    After an exception, you still add the `Retry-After` of an earlier response. A header speaks only for the wait that
    follows it.
  edits: |
    - attempt = 0
    + attempt = asked = 0

    - outcome, asked = error, 0
    + outcome = error

past_date_negative:
  feedback: |
    For a date in the past, your `retry_after` gives a negative time, which `time.sleep` refuses. Return 0.
  edits: |
    - return max(0, date.timestamp() - time.time())
    + return date.timestamp() - time.time()

date_in_local_time:
  feedback: |
    You read a date with no zone as local time, so it is an hour or more out on most machines. Every HTTP date is in GMT.
  edits: |
    - if date.tzinfo is None:
    -     date = date.replace(tzinfo=UTC)

any_float:
  feedback: |
    Your `retry_after` believes whatever `float` can read, such as `-5`, `nan` and `inf`. Only digits are seconds.
  edits: |
    - if value.isascii() and value.isdigit():
    -     return float(value)
    + try:
    +     return float(value)
    + except ValueError:
    +     pass

float_tokens:
  feedback: |
    Your budget is a hair short of a token after `calls_per_retry` deposits, as a sum of floats would be. Count whole
    deposits instead.
  edits: |
    - self.price = calls_per_retry
    - self.most = capacity * calls_per_retry
    + self.price, self.step = 1, 1 / calls_per_retry
    + self.most = capacity

    - self.balance = min(self.most, self.balance + 1)
    + self.balance = min(self.most, self.balance + self.step)

budget_without_a_top:
  feedback: |
    Your budget saves up without limit, so a quiet week would pay for a storm. Never let it hold more than `capacity`.
  edits: |
    - self.balance = min(self.most, self.balance + 1)
    + self.balance += 1

deposit_unlocked:
  feedback: |
    A deposit can overwrite what another thread has just done to the budget. It reads and then writes, so it needs the
    lock too.
  edits: |
    - with self.lock:
    -     self.balance = min(self.most, self.balance + 1)
    + self.balance = min(self.most, self.balance + 1)

one_attempt_too_many:
  feedback: |
    You make `attempts` retries after the first attempt. The first one counts too.
  edits: |
    - attempt == self.attempts
    + attempt > self.attempts

post_after_timeout:
  feedback: |
    You repeat a POST after a timeout or a broken connection, when the server may already have acted on it. Of the
    exceptions, only a refused connection proves that it has not.
  edits: |
    - return untouched or method in IDEMPOTENT
    + return True

post_after_5xx:
  feedback: |
    You repeat a POST after a 502, 503 or 504. A proxy may send those after the server has acted, so they are only for
    idempotent methods.
  edits: |
    - return outcome.status in (502, 503, 504) and method in IDEMPOTENT
    + return outcome.status in (502, 503, 504)

every_5xx:
  feedback: |
    You retry every status from 500 up. A 500 or 501 usually means a fault that the same request would meet again. Keep
    to 502, 503 and 504.
  edits: |
    - return outcome.status in (502, 503, 504) and method in IDEMPOTENT
    + return outcome.status >= 500 and method in IDEMPOTENT

every_exception:
  feedback: |
    You retry exceptions that waiting cannot cure, such as a `ValueError`. Catch only `ConnectionError` and
    `TimeoutError`.
  edits: |
    - except (ConnectionError, TimeoutError) as error:
    + except Exception as error:

exception_returned:
  feedback: |
    When the last attempt raised, you return its exception as if it were a response. Raise it.
  edits: |
    - if isinstance(outcome, Exception):
    -     raise outcome

whole_timeout_each_time:
  feedback: |
    Each attempt of yours gets the whole of `deadline` as its timeout, so a call can run far past it. Pass the time that
    is left.
  edits: |
    - timeout = max(ends - time.monotonic(), 0.001)
    + timeout = self.deadline

deadline_ignores_the_wait:
  feedback: |
    You ask whether the deadline has passed, but not whether it will have passed after the wait. Add the wait before you
    compare.
  edits: |
    - or time.monotonic() + wait >= ends
    + or time.monotonic() >= ends

deadline_on_the_wall_clock:
  feedback: |
    Your deadline moves when the wall clock is reset. Use `time.monotonic()` for it, and `time.time()` only for dates.
  edits: |
    - ends = time.monotonic() + self.deadline
    + ends = time.time() + self.deadline

    - timeout = max(ends - time.monotonic(), 0.001)
    + timeout = max(ends - time.time(), 0.001)

    - or time.monotonic() + wait >= ends
    + or time.time() + wait >= ends

token_before_deadline:
  feedback: |
    You take a token, and then give up because of the deadline. That token is lost to other calls. Ask the budget last.
  edits: |
    - or time.monotonic() + wait >= ends
    = or not self.budget.try_withdraw()
    + or time.monotonic() + wait >= ends

budget_asked_after_the_wait:
  feedback: |
    You sleep first and ask the budget afterwards, so a call that gets no token fails late. Ask before you wait.
  edits: |
    - or not self.budget.try_withdraw()

    = time.sleep(wait)
    + if not self.budget.try_withdraw():
    +     break

retries_deposit_too:
  feedback: |
    Every attempt of yours pays into the budget, so retries earn more retries. Deposit once for each call.
  edits: |
    - self.budget.deposit()

    = attempt += 1
    + self.budget.deposit()

deadline_kept_on_the_object:
  feedback: |
    Calls that overlap share one deadline, as if it were kept on `self`. Keep what belongs to one call in local
    variables.
  edits: |
    - ends = time.monotonic() + self.deadline
    + self.ends = time.monotonic() + self.deadline

    - timeout = max(ends - time.monotonic(), 0.001)
    + timeout = max(self.ends - time.monotonic(), 0.001)

    - or time.monotonic() + wait >= ends
    + or time.monotonic() + wait >= self.ends

exact_class:
  feedback: |
    You retry an exception of a listed class, but not one of its subclasses, which is what HTTP libraries raise. Ask
    with `isinstance`, or let `except` do it.
  edits: |
    - untouched = isinstance(outcome, ConnectionRefusedError)
    + untouched = type(outcome) is ConnectionRefusedError

judged_by_its_cause:
  feedback: |
    You retry an exception because of the one that it was raised from. Something else went wrong after that one, and the
    server may have acted. Only the exception's own class counts.
  edits: |
    = untouched = isinstance(outcome, ConnectionRefusedError)
    + untouched |= isinstance(outcome.__cause__, ConnectionRefusedError)

false_response:
  feedback: |
    You take a response that is false in an `if` for no response at all. Compare with `is None` instead.
  edits: |
    = asked = retry_after(outcome.headers.get("Retry-After", ""))
    + asked = asked if outcome else 0

time_left_by_subtraction:
  feedback: |
    Your timeout leaves out the time that the budget took to answer, as it would a sleep that overran. Read the clock
    just before each attempt.
  edits: |
    - or not self.budget.try_withdraw()
    + or not (asked_at := time.monotonic(), self.budget.try_withdraw())[1]

    - time.sleep(wait)
    + ends += time.monotonic() - asked_at
    + time.sleep(wait)

date_in_local_time--no_summer_time:
  edits: |
    - date = date.replace(tzinfo=UTC)
    + return max(0, date.timestamp() - time.timezone - time.time())

room_checked_outside_the_lock:
  feedback: |
    Two deposits can both see room for one, and the budget then holds more than `capacity`. Look for room inside the
    lock.
  edits: |
    - with self.lock:
    -     self.balance = min(self.most, self.balance + 1)
    + if self.balance < self.most:
    +     with self.lock:
    +         self.balance += 1

wait_drawn_to_fit:
  feedback: |
    Near the deadline you draw from a shorter range, so calls hurry back when they should give up. Draw from the whole
    range, and then compare the wait with the time that is left.
  edits: |
    = ceiling = min(self.cap, self.base * 2 ** (attempt - 1))
    + ceiling = max(min(ceiling, ends - time.monotonic() - asked), 0)

deadline_for_each_thread:
  feedback: |
    A call that is made inside `send` replaces the deadline of the outer call, as if it were kept for each thread. Keep
    it in a local variable.
  edits: |
    = self.deadline = deadline
    + self.local = threading.local()

    = ends = time.monotonic() + self.deadline
    + self.local.ends = ends

    = attempt += 1
    + ends = self.local.ends

lock_around_the_budget:
  feedback: |
    While one call waits for the budget, you hold up the others. The budget has a lock of its own, so ask it with none
    held.
  edits: |
    = self.deadline = deadline
    + self.lock = threading.Lock()
    +
    + def withdraw():
    +     with self.lock:
    +         return budget.try_withdraw()
    +
    + self.withdraw = withdraw

    - or not self.budget.try_withdraw()
    + or not self.withdraw()

wall_clock_read_once:
  feedback: |
    You compare a date with a wall clock that you worked out earlier, and miss that it has been set since. Call
    `time.time()` for each date.
  edits: |
    = IDEMPOTENT = {"GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE"}
    + OFFSET = time.time() - time.monotonic()

    - return max(0, date.timestamp() - time.time())
    + return max(0, date.timestamp() - time.monotonic() - OFFSET)

wall_clock_read_once_a_call:
  feedback: |
    You compare a date with the wall clock as it stood when the call began, and miss that it has been set since. Call
    `time.time()` for each date.
  edits: |
    - def retry_after(value: str) -> float:
    + def retry_after(value: str, offset: float | None = None) -> float:

    - return max(0, date.timestamp() - time.time())
    + now = time.time() if offset is None else time.monotonic() + offset
    + return max(0, date.timestamp() - now)

    = ends = time.monotonic() + self.deadline
    + offset = time.time() - time.monotonic()

    - asked = retry_after(outcome.headers.get("Retry-After", ""))
    + asked = retry_after(outcome.headers.get("Retry-After", ""), offset)

deposit_rounded_up:
  feedback: |
    Your deposit is worth a little more than `1 / calls_per_retry`, and the excess adds up until a token comes early.
    Count whole deposits: a token is `calls_per_retry` of them.
  edits: |
    - self.price = calls_per_retry
    - self.most = capacity * calls_per_retry
    + self.price = 1_000_000
    + self.step = -(-self.price // calls_per_retry)
    + self.most = capacity * self.price

    - self.balance = min(self.most, self.balance + 1)
    + self.balance = min(self.most, self.balance + self.step)
