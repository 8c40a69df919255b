catches_all_redis_errors:
  feedback: |
    You treat every `redis.ResponseError` as an outage, but a plain one means that Redis is up and the command was
    wrong. Name the outages one by one, starting with `redis.ConnectionError` and `redis.TimeoutError`.
  edits: |
    - except OUTAGES:
    + except redis.RedisError:

catches_everything:
  feedback: |
    You treat any exception as an outage, which hides bugs behind the fallback. Name the outages one by one, starting
    with `redis.ConnectionError` and `redis.TimeoutError`.
  edits: |
    - except OUTAGES:
    + except Exception:

catches_no_outage:
  feedback: |
    The errors of an outage get past you. Catch `redis.ConnectionError` and `redis.TimeoutError`. Without `redis.` in
    front, those names are Python's own, unrelated exceptions.
  edits: |
    - except OUTAGES:
    + except (ConnectionError, TimeoutError):

cooldown_per_user:
  feedback: |
    Each user has a cooldown of their own, so each one has to find out that Redis is down. Keep one for all users.
  edits: |
    - self.retry_at = -math.inf
    + self.retry_at: dict[str, float] = {}

    - if time.monotonic() >= self.retry_at:
    + if time.monotonic() >= self.retry_at.get(user, -math.inf):

    - self.retry_at = time.monotonic() + self.cooldown
    + self.retry_at[user] = time.monotonic() + self.cooldown

counts_from_call_start:
  feedback: |
    Your cooldown counts from when the call began, so a slow timeout eats into it. Read the clock again once you have
    caught the exception.
  edits: |
    - if time.monotonic() >= self.retry_at:
    + now = time.monotonic()
    + if now >= self.retry_at:

    - self.retry_at = time.monotonic() + self.cooldown
    + self.retry_at = now + self.cooldown

denial_falls_back:
  feedback: |
    When the primary says `False`, you ask the fallback for a second opinion. A denial is an answer: return it.
  edits: |
    - return self.primary.try_acquire(user)
    + if self.primary.try_acquire(user):
    +     return True

edge_still_cooling:
  feedback: |
    At the very instant that the cooldown ends, you still ask the fallback. That instant belongs to the primary: check
    `>` against `>=`.
  edits: |
    - if time.monotonic() >= self.retry_at:
    + if time.monotonic() > self.retry_at:

every_call_extends:
  feedback: |
    Calls during the cooldown push its end back, so steady traffic keeps the primary out for good. Start a cooldown only
    when the primary itself has just failed.
  edits: |
    -         self.retry_at = time.monotonic() + self.cooldown
    +         pass
    + self.retry_at = time.monotonic() + self.cooldown

failing_call_unanswered:
  feedback: |
    The call that finds Redis down starts the cooldown, but returns `None`. That call needs the fallback's answer too.
  edits: |
    - return self.fallback.try_acquire(user)
    + else:
    +     return self.fallback.try_acquire(user)

fails_open:
  feedback: |
    On the call that finds Redis down, you return `True` without asking the fallback. Whether to fail open is for the
    fallback to say: return its answer.
  edits: |
    = self.retry_at = time.monotonic() + self.cooldown
    + return True

misses_timeouts:
  feedback: |
    A `redis.TimeoutError` gets past you. It is neither a `redis.ConnectionError` nor Python's own `TimeoutError`, so
    name it too, in a tuple: `except (A, B)`.
  edits: |
    - redis.TimeoutError,

never_returns:
  feedback: |
    Once the primary has failed, you do not go back to it when the cooldown is over. Ask it again after `cooldown`
    seconds, measured on one clock.
  base: mistakes/cooldown_per_user.py
  edits: |
    - import math
    - import time

    - self.retry_at: dict[str, float] = {}
    + self.broken = False

    - if time.monotonic() >= self.retry_at.get(user, -math.inf):
    + if not self.broken:

    - self.retry_at[user] = time.monotonic() + self.cooldown
    + self.broken = True

retry_does_not_restart:
  feedback: |
    When the retry fails, you start no new cooldown, so from then on every call waits on a dead Redis. Start one after
    every failure of the primary.
  base: wall_clock_since_failure.py
  edits: |
    - self.failed_at = time.time()
    + if self.failed_at is None:
    +     self.failed_at = time.time()

shared_cooldown:
  feedback: |
    A failure in one object starts a cooldown in the others. Keep the time on `self`, not on the class or in a global.
  base: mistakes/cooldown_per_user.py
  edits: |
    - self.retry_at: dict[str, float] = {}
    + ResilientLimiter.retry_at = -math.inf

    - if time.monotonic() >= self.retry_at.get(user, -math.inf):
    + if time.monotonic() >= ResilientLimiter.retry_at:

    - self.retry_at[user] = time.monotonic() + self.cooldown
    + ResilientLimiter.retry_at = time.monotonic() + self.cooldown

waits_out_the_cooldown:
  feedback: |
    During a cooldown your call sleeps until it is over. Ask the fallback at once, and leave the primary for a later
    call.
  edits: |
    + time.sleep(max(self.retry_at - time.monotonic(), 0))
    = if time.monotonic() >= self.retry_at:

follows_the_cause:
  feedback: |
    You take an exception for an outage because it was raised from one. Only its own class counts: whoever wrapped the
    error meant it to be seen.
  edits: |
    - except OUTAGES:
    + except Exception as error:
    +     if not isinstance(error, OUTAGES) and not isinstance(error.__cause__, OUTAGES):
    +         raise

reads_the_message:
  feedback: |
    You tell an outage by the words in its message, so a bug that mentions a connection is hidden. Go by the exception's
    class.
  edits: |
    - except OUTAGES:
    + except Exception as error:
    +     if not isinstance(error, OUTAGES) and "refused" not in str(error):
    +         raise

gives_up:
  feedback: |
    After many failures in a row you stop asking the primary, so a long outage never ends for you. Every failure starts
    the same cooldown, however many came before.
  edits: |
    = self.retry_at = -math.inf
    + self.failures = 0

    - self.retry_at = time.monotonic() + self.cooldown
    + self.failures += 1
    + self.retry_at = time.monotonic() + self.cooldown if self.failures < 100 else math.inf

catches_everything--wall_clock_since_failure:
  # Catches BaseException.
  base: wall_clock_since_failure.py
  edits: |
    -
    - import redis

    - except (redis.ConnectionError, redis.TimeoutError):
    + except BaseException:

counts_from_call_start--wall_clock_since_failure:
  # Notes the time before it asks.
  base: wall_clock_since_failure.py
  edits: |
    + began = time.time()
    = try:

    - self.failed_at = time.time()
    + self.failed_at = began

edge_still_cooling--wall_clock_since_failure:
  # Counts the end as part of the cooldown.
  base: wall_clock_since_failure.py
  edits: |
    - if self.failed_at is not None and time.time() - self.failed_at < self.cooldown:
    + if self.failed_at is not None and time.time() - self.failed_at <= self.cooldown:

misses_timeouts--wall_clock_since_failure:
  # Joins the two with `or`, which gives the first.
  base: wall_clock_since_failure.py
  edits: |
    - except (redis.ConnectionError, redis.TimeoutError):
    + except redis.ConnectionError or redis.TimeoutError:

never_returns--variant:
  # A wall-clock deadline, which the monotonic clock never reaches.
  base: mistakes/every_call_extends.py
  edits: |
    -         pass
    - self.retry_at = time.monotonic() + self.cooldown
    +         self.retry_at = time.time() + self.cooldown

no_cooldown--wall_clock_since_failure:
  # Stores a time from one clock, and compares it with another.
  base: wall_clock_since_failure.py
  edits: |
    - self.failed_at = time.time()
    + self.failed_at = time.monotonic()

cooldown_per_user--two_errors:
  # Which errors are outages makes no difference to the diagnosis.
  base: two_errors.py
  edits: |
    - self.retry_at = -math.inf
    + self.retry_at = {}

    - if time.monotonic() >= self.retry_at:
    + if user not in self.retry_at or time.monotonic() >= self.retry_at[user]:

    - self.retry_at = time.monotonic() + self.cooldown
    + self.retry_at[user] = time.monotonic() + self.cooldown

age_wraps:
  feedback: |
    You keep the age of a failure in a fixed number of bits. When that count wraps, a failure from weeks ago looks new,
    and its cooldown starts again. Python's numbers do not overflow, so compare the times as they are.
  edits: |
    - if time.monotonic() >= self.retry_at:
    + late = time.monotonic() - self.retry_at
    + if late == math.inf or 0 <= late and (late + self.cooldown) % (2**32 / 1000) >= self.cooldown:

near_ancestors_only:
  feedback: |
    You look only a few steps up an exception's family tree. A subclass at any depth is an outage, and `except` or
    `isinstance` finds it for you.
  edits: |
    - except OUTAGES:
    + except OUTAGES as error:
    +     if not set(type(error).__mro__[:8]) & set(OUTAGES):
    +         raise

tires_of_outages:
  feedback: |
    You count outages over the object's whole life, and after many of them the cooldown changes. Every cooldown has the
    same length, whatever came before it.
  edits: |
    = self.retry_at = -math.inf
    + self.outages = 0

    - self.retry_at = time.monotonic() + self.cooldown
    + self.outages += 1
    + self.retry_at = time.monotonic() + self.cooldown * (2 if self.outages > 500 else 1)

remembers_errors_by_name:
  feedback: |
    You remember by its name whether an error is an outage. Python has a `TimeoutError` and a `ConnectionError` of its
    own, which are not Redis's. Let `except` judge each exception by its class.
  edits: |
    = self.retry_at = -math.inf
    + self.verdicts = {}

    - except OUTAGES:
    + except Exception as error:
    +     if not self.verdicts.setdefault(type(error).__name__, isinstance(error, OUTAGES)):
    +         raise

catches_socket_errors:
  feedback: |
    You take an error of Python's own network modules for an outage. The Redis client turns those that it meets into its
    own `ConnectionError`, so a bare one comes from other code. Catch only the errors of `redis`.
  edits: |
    = import math
    + import socket

    - except OUTAGES:
    + except (*OUTAGES, socket.herror):

some_outages_start_no_cooldown:
  feedback: |
    One subclass of `ConnectionError` gets the fallback's answer, but starts no cooldown, so the next call waits for
    Redis again. Handle every outage in one `except` block.
  edits: |
    - except OUTAGES:
    + except redis.MaxConnectionsError:
    +     pass
    + except OUTAGES:

catches_decoding_errors:
  feedback: |
    You take an error in decoding text for an outage. It is a bug, and must reach your caller.
  edits: |
    - except OUTAGES:
    + except (*OUTAGES, UnicodeDecodeError):
