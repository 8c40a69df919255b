blocks_on_short_waits:
  feedback: |
    Your queue blocks the event loop for a short wait, and no other task can run meanwhile. Use `await asyncio.sleep`
    for every wait, however short.
  edits: |
    - per_second = max_jobs * 1000 / duration_ms
    - return per_second * 60, per_second
    + return max_jobs * 60_000 / duration_ms, max_jobs * 1000 / duration_ms

    - await asyncio.sleep(free_at - time.monotonic())
    + left = free_at - time.monotonic()
    + if 0 < left < 0.02:
    +     time.sleep(left)
    + else:
    +     await asyncio.sleep(left)

evenly_spaced:
  feedback: |
    Your queue spaces jobs evenly, like the leaky bucket of {{lesson:leaky_bucket}}. Here `max_jobs` may start at once:
    a job waits only while that many starts are in the window.
  base: semaphore.py
  edits: |
    = import asyncio
    + import time

    - self.window = duration_ms / 1000
    - self.permits = asyncio.Semaphore(max_jobs)
    + self.gap = duration_ms / 1000 / max_jobs
    + self.next_start = time.monotonic()

    -     await self.permits.acquire()
    - asyncio.get_running_loop().call_later(self.window, self.permits.release)
    +     await asyncio.sleep(self.next_start - time.monotonic())
    +     self.next_start = time.monotonic() + self.gap

failure_holds_up_others:
  feedback: |
    After a job fails, the jobs behind it start late or never. A failure is one start like any other: its place must
    come free `duration_ms` after it began, whatever the job does.
  base: semaphore.py
  edits: |
    - asyncio.get_running_loop().call_later(self.window, self.permits.release)
    - return await job()
    + timer = asyncio.get_running_loop().call_later(self.window, self.permits.release)
    + try:
    +     return await job()
    + except Exception:
    +     timer.cancel()
    +     raise

failure_is_free:
  feedback: |
    A failed job gives its place back, so the next one starts too soon. The other side counted that call all the same:
    keep its start in the log.
  edits: |
    - per_second = max_jobs * 1000 / duration_ms
    - return per_second * 60, per_second
    + return max_jobs * 60_000 / duration_ms, max_jobs * 1000 / duration_ms

    -     self.starts.append(time.monotonic())
    - return await job()
    +     start = time.monotonic()
    +     self.starts.append(start)
    + try:
    +     return await job()
    + except Exception:
    +     if start in self.starts:
    +         self.starts.remove(start)
    +     raise

freezes_loop:
  feedback: |
    While one job waits, nothing else can run. A blocking wait such as `time.sleep` stops the whole event loop: use
    `await asyncio.sleep`.
  edits: |
    - per_second = max_jobs * 1000 / duration_ms
    - return per_second * 60, per_second
    + return max_jobs * 60_000 / duration_ms, max_jobs * 1000 / duration_ms

    - await asyncio.sleep(free_at - time.monotonic())
    + time.sleep(max(free_at - time.monotonic(), 0))

logs_before_sleep:
  feedback: |
    A job that had to wait counts from before its wait, so its place comes free too soon. Read the clock again after the
    sleep, and log that time.
  edits: |
    - per_second = max_jobs * 1000 / duration_ms
    - return per_second * 60, per_second
    + return max_jobs * 60_000 / duration_ms, max_jobs * 1000 / duration_ms

    = async with self.line:
    +     now = time.monotonic()

    -     await asyncio.sleep(free_at - time.monotonic())
    - self.starts.append(time.monotonic())
    +     await asyncio.sleep(free_at - now)
    + self.starts.append(now)

milliseconds_as_seconds:
  feedback: |
    Your queue waits 1000 times too long. `duration_ms` is in milliseconds, but clocks and `asyncio.sleep` count
    seconds.
  edits: |
    - per_second = max_jobs * 1000 / duration_ms
    - return per_second * 60, per_second
    + return max_jobs * 60_000 / duration_ms, max_jobs * 1000 / duration_ms

    - self.window = duration_ms / 1000
    + self.window = duration_ms

needs_running_loop:
  feedback: |
    Your constructor raises when no event loop is running, as at the top of a file. Make tasks and ask for the loop in
    `submit`; an `asyncio.Lock` can be made anywhere.
  edits: |
    - import time

    - per_second = max_jobs * 1000 / duration_ms
    - return per_second * 60, per_second
    + return max_jobs * 60_000 / duration_ms, max_jobs * 1000 / duration_ms

    = self.line = asyncio.Lock()
    + self.loop = asyncio.get_running_loop()

    -     await asyncio.sleep(free_at - time.monotonic())
    - self.starts.append(time.monotonic())
    +     await asyncio.sleep(free_at - self.loop.time())
    + self.starts.append(self.loop.time())

never_waits:
  feedback: |
    Your queue never makes a job wait. Check that each start is logged, and that the sleep is awaited: `asyncio.sleep`
    does nothing without `await`.
  edits: |
    - per_second = max_jobs * 1000 / duration_ms
    - return per_second * 60, per_second
    + return max_jobs * 60_000 / duration_ms, max_jobs * 1000 / duration_ms

    - await asyncio.sleep(free_at - time.monotonic())
    + asyncio.sleep(free_at - time.monotonic())

no_return:
  feedback: |
    `submit` runs the job but returns None. Hand the job's result back, as in `return await job()`.
  edits: |
    - per_second = max_jobs * 1000 / duration_ms
    - return per_second * 60, per_second
    + return max_jobs * 60_000 / duration_ms, max_jobs * 1000 / duration_ms

    - return await job()
    + await job()

one_too_many:
  feedback: |
    Your queue lets one job more than `max_jobs` start in a window. A job must wait when `max_jobs` starts are already
    in it: look for `>` in place of `>=`.
  edits: |
    - per_second = max_jobs * 1000 / duration_ms
    - return per_second * 60, per_second
    + return max_jobs * 60_000 / duration_ms, max_jobs * 1000 / duration_ms

    - if len(self.starts) == self.max_jobs:
    + if len(self.starts) > self.max_jobs:

out_of_order:
  feedback: |
    Your jobs overtake each other. Sleepers due at one instant wake in no fixed order, and a newcomer may get there
    first. Make every job join one line, such as an `asyncio.Lock`, and let only the front one sleep.
  base: mistakes/freezes_loop.py
  edits: |
    - self.line = asyncio.Lock()

    - async with self.line:
    -     if len(self.starts) == self.max_jobs:
    -         free_at = self.starts.popleft() + self.window
    -         time.sleep(max(free_at - time.monotonic(), 0))
    -     self.starts.append(time.monotonic())
    + while True:
    +     now = time.monotonic()
    +     while self.starts and now - self.starts[0] >= self.window:
    +         self.starts.popleft()
    +     if len(self.starts) < self.max_jobs:
    +         break
    +     await asyncio.sleep(self.starts[0] + self.window - now)
    + self.starts.append(now)

shared_log:
  feedback: |
    One queue's starts count against another's limit. Make the log in `__init__`, on `self`: a list or deque on the
    class is shared by every queue.
  edits: |
    - per_second = max_jobs * 1000 / duration_ms
    - return per_second * 60, per_second
    + return max_jobs * 60_000 / duration_ms, max_jobs * 1000 / duration_ms

    = class ThrottledQueue:
    +     starts: deque[float] = deque()
    +

    - self.starts: deque[float] = deque()

stalls_after_idle:
  feedback: |
    Once your queue has run empty, it never starts another job. If a worker task ends when there is nothing to do, the
    next `submit` must start a new one.
  base: background_worker.py
  edits: |
    - if self.worker is None or self.worker.done():
    + if self.worker is None:

swallows_exceptions:
  feedback: |
    When a job fails, `submit` returns as if all were well, so the caller never finds out. Let the exception reach
    whoever awaits `submit`.
  edits: |
    - per_second = max_jobs * 1000 / duration_ms
    - return per_second * 60, per_second
    + return max_jobs * 60_000 / duration_ms, max_jobs * 1000 / duration_ms

    - return await job()
    + try:
    +     return await job()
    + except Exception as error:
    +     print(error)

waits_for_finish:
  feedback: |
    Your queue starts no job until the one before it has ended. The limit is on starts: leave the lock, or give the job
    its own task, before you await it.
  edits: |
    - per_second = max_jobs * 1000 / duration_ms
    - return per_second * 60, per_second
    + return max_jobs * 60_000 / duration_ms, max_jobs * 1000 / duration_ms

    - return await job()
    +     return await job()

wake_together:
  feedback: |
    Jobs that wait for the same place all wake and all take it. Let only the front of the line look at the log and
    sleep: hold an `asyncio.Lock` until its start is logged.
  base: mistakes/freezes_loop.py
  edits: |
    - self.starts: deque[float] = deque()
    - self.line = asyncio.Lock()
    + self.starts: deque[float] = deque(maxlen=max_jobs)

    - async with self.line:
    -     if len(self.starts) == self.max_jobs:
    -         free_at = self.starts.popleft() + self.window
    -         time.sleep(max(free_at - time.monotonic(), 0))
    -     self.starts.append(time.monotonic())
    + if len(self.starts) == self.max_jobs:
    +     await asyncio.sleep(self.starts[0] + self.window - time.monotonic())
    + self.starts.append(time.monotonic())

logs_planned_start:
  feedback: |
    Your queue counts a start from when it was due. On a busy machine a sleep ends late, and the next job then follows
    too soon. Read the clock after the sleep, and log that.
  edits: |
    + start = time.monotonic()
    = if len(self.starts) == self.max_jobs:

    -     await asyncio.sleep(free_at - time.monotonic())
    - self.starts.append(time.monotonic())
    +     await asyncio.sleep(free_at - start)
    +     start = max(start, free_at)
    + self.starts.append(start)

caps_running_jobs:
  feedback: |
    Your queue holds a job back because many others are still running. The limit is on starts alone, so drop the pool or
    semaphore that counts running jobs.
  edits: |
    = self.line = asyncio.Lock()
    + self.running = asyncio.Semaphore(500)

    - return await job()
    + async with self.running:
    +     return await job()

times_jobs_out:
  feedback: |
    Your queue gives up on a job that takes long. How long to wait is for the caller to say: await the job with no
    timeout.
  edits: |
    - return await job()
    + return await asyncio.wait_for(job(), 3600)

short_log:
  feedback: |
    With a large `max_jobs`, your queue forgets starts that still count, so it never waits. The log needs room for
    `max_jobs` of them.
  edits: |
    - self.starts: deque[float] = deque()
    + self.starts: deque[float] = deque(maxlen=4096)

evenly_spaced--timer_callbacks:
  # One permit, which comes back after a share of the window.
  base: timer_callbacks.py
  edits: |
    - self.permits = max_jobs
    - self.window = duration_ms / 1000
    + self.permits = 1
    + self.window = duration_ms / 1000 / max_jobs

fixed_windows--variant:
  # The windows follow the clock.
  base: mistakes/fixed_windows.py
  edits: |
    - self.ends, self.used = now + self.window, 0
    + self.ends, self.used = (now // self.window + 1) * self.window, 0

logs_before_sleep--background_worker:
  # The worker logs a stale reading.
  base: background_worker.py
  edits: |
    + now = time.time()
    = if len(self.starts) == self.starts.maxlen:
    -     await asyncio.sleep(self.starts[0] + self.window - time.time())
    - self.starts.append(time.time())
    +     await asyncio.sleep(self.starts[0] + self.window - now)
    + self.starts.append(now)

milliseconds_as_seconds--semaphore:
  # A timer is given milliseconds.
  base: semaphore.py
  edits: |
    - self.window = duration_ms / 1000
    + self.window = duration_ms

needs_running_loop--background_worker:
  # The constructor starts the worker.
  base: background_worker.py
  edits: |
    - self.worker: asyncio.Task[None] | None = None
    + self.worker = asyncio.create_task(self.work())

never_waits--variant:
  # No start is logged.
  edits: |
    - per_second = max_jobs * 1000 / duration_ms
    - return per_second * 60, per_second
    + return max_jobs * 60_000 / duration_ms, max_jobs * 1000 / duration_ms

    - if len(self.starts) == self.max_jobs:
    -     free_at = self.starts.popleft() + self.window
    -     await asyncio.sleep(free_at - time.monotonic())
    - self.starts.append(time.monotonic())
    + while True:
    +     now = time.monotonic()
    +     while self.starts and now - self.starts[0] >= self.window:
    +         self.starts.popleft()
    +     if len(self.starts) < self.max_jobs:
    +         break
    +     await asyncio.sleep(self.starts[0] + self.window - now)

one_too_many--timer_callbacks:
  # A permit is handed out at zero.
  base: timer_callbacks.py
  edits: |
    - while self.permits and self.waiting:
    + while self.permits >= 0 and self.waiting:

out_of_order--variant:
  # Each job books a slot and sleeps until then.
  base: mistakes/wake_together.py
  edits: |
    - self.starts: deque[float] = deque(maxlen=max_jobs)
    + self.starts: deque[float] = deque()

    + now = start = time.monotonic()
    = if len(self.starts) == self.max_jobs:
    -     await asyncio.sleep(self.starts[0] + self.window - time.monotonic())
    - self.starts.append(time.monotonic())
    +     start = max(now, self.starts.popleft() + self.window)
    + self.starts.append(start)
    + await asyncio.sleep(start - now)

swallows_exceptions--background_worker:
  # The exception is handed over as a result.
  base: background_worker.py
  edits: |
    - answer.set_exception(error)
    + answer.set_result(error)

waits_for_finish--background_worker:
  # The worker awaits each job itself.
  base: background_worker.py
  edits: |
    - self.running: set[asyncio.Task[None]] = set()

    - task = asyncio.create_task(self.run(*self.waiting.popleft()))
    - self.running.add(task)
    - task.add_done_callback(self.running.discard)
    + await self.run(*self.waiting.popleft())

wake_together--variant:
  # The lock guards the log, but not the sleep.
  edits: |
    - per_second = max_jobs * 1000 / duration_ms
    - return per_second * 60, per_second
    + return max_jobs * 60_000 / duration_ms, max_jobs * 1000 / duration_ms

    -     if len(self.starts) == self.max_jobs:
    -         free_at = self.starts.popleft() + self.window
    -         await asyncio.sleep(free_at - time.monotonic())
    -     self.starts.append(time.monotonic())
    +     now = time.time()
    +     self.starts = deque(at for at in self.starts if now - at < self.window)
    +     wait = self.starts[-self.max_jobs] + self.window - now if len(self.starts) >= self.max_jobs else 0
    + if wait > 0:
    +     await asyncio.sleep(wait)
    + async with self.line:
    +     self.starts.append(time.time())

ignores_small_lateness:
  feedback: |
    When a job starts only a little late, you log the time at which it was due. The next one then starts less than a
    window after it. Log the time at which each job really starts.
  edits: |
    - if len(self.starts) == self.max_jobs:
    + free_at = float("-inf")
    + if len(self.starts) == self.max_jobs:

    - self.starts.append(time.monotonic())
    + now = time.monotonic()
    + self.starts.append(free_at if now - free_at < 0.005 else now)

awaits_a_future:
  feedback: |
    When a job's result is a future, you wait for that too, and return what it holds. A job may return any object, such
    as a task that it has started for its caller. Hand it back as it is.
  edits: |
    - return await job()
    + result = await job()
    + return await result if asyncio.isfuture(result) else result

trims_the_log:
  feedback: |
    After very many jobs you drop starts that still count, so a large limit is exceeded. Keep the last `max_jobs`
    starts, however many that is.
  edits: |
    = self.line = asyncio.Lock()
    + self.jobs = 0

    = self.starts.append(time.monotonic())
    + self.jobs += 1
    + while self.jobs == 12_000 and len(self.starts) > 512:
    +     self.starts.popleft()

tidies_in_whole_seconds:
  feedback: |
    Now and then you clear old starts out of the log by rounded times, and so drop one that still counts. A start counts
    for the whole of `duration_ms`.
  edits: |
    = self.line = asyncio.Lock()
    + self.jobs = 0

    = self.starts.append(time.monotonic())
    + self.jobs += 1
    + if self.jobs == 1500 and int(self.starts[0] + self.window) <= time.monotonic():
    +     self.starts.popleft()

skips_a_short_wait:
  feedback: |
    You skip a wait that is short beside `duration_ms`. When that is long, the job starts well before its turn. Sleep
    for whatever time is left.
  edits: |
    - await asyncio.sleep(free_at - time.monotonic())
    + if free_at - time.monotonic() > self.window / 10**7:
    +     await asyncio.sleep(free_at - time.monotonic())

logs_close_starts_as_one:
  feedback: |
    A start that comes soon after another is logged with the earlier time, so it leaves the window too soon. Log each
    start at the time when it happened.
  edits: |
    - self.starts.append(time.monotonic())
    + now = time.monotonic()
    + is_close = self.starts and now - self.starts[-1] < 0.003
    + self.starts.append(self.starts[-1] if is_close else now)

forgets_after_a_pause:
  feedback: |
    After a long pause you forget starts that still count. `duration_ms` may be a month, and only a start that is older
    than that can go.
  edits: |
    = async with self.line:
    +     if self.starts and time.monotonic() - self.starts[-1] > 1_000_000:
    +         self.starts.clear()

rests_after_failures:
  feedback: |
    After many failures you make the next job wait. A failed job counts as one start, and holds up no other.
  edits: |
    = self.line = asyncio.Lock()
    + self.failures = 0

    = async with self.line:
    +     if self.failures == 64:
    +         self.failures = 0
    +         await asyncio.sleep(self.window)

    - return await job()
    + self.failures += 1
    + result = await job()
    + self.failures = 0
    + return result

skips_the_line_when_idle:
  feedback: |
    When the log is old you take it that nobody waits. On a busy machine a job may have overslept, and the newcomer
    passes it. Send every job through the line.
  edits: |
    - async with self.line:
    + if self.starts and time.monotonic() - self.starts[-1] > 3 * self.window:
    +     self.starts = deque([time.monotonic()])
    +     return await job()
    + async with self.line:

nested_jobs_go_free:
  feedback: |
    A job that another job submits skips your limit. The API counts it like any other, so it must wait its turn.
  edits: |
    = self.line = asyncio.Lock()
    + self.running = set()

    - return await job()
    + self.running.add(asyncio.current_task())
    + try:
    +     return await job()
    + finally:
    +     self.running.remove(asyncio.current_task())

    - async with self.line:
    + if asyncio.current_task() in self.running:
    +     return await job()
    + async with self.line:
