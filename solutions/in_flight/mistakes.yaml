slot_lost_on_failure:
  feedback: |
    A job that raises never gives its slot back, so each failure shrinks the limit for good. Release in a `finally`.
  edits: |
    - try:
    -     return job()
    - finally:
    -     self.slots.release()
    + result = job()
    + self.slots.release()
    + return result

slot_lost_on_interrupt:
  feedback: |
    Your slot comes back after an `Exception`, but not after something like `KeyboardInterrupt`, which is not one.
    `finally` covers both.
  edits: |
    - try:
    -     return job()
    - finally:
    -     self.slots.release()
    + try:
    +     result = job()
    + except Exception:
    +     self.slots.release()
    +     raise
    + self.slots.release()
    + return result

released_twice_on_failure:
  feedback: |
    A job that raises gives its slot back twice, so each failure raises the limit. A `finally` runs after an `except`
    too.
  edits: |
    =     return job()
    + except BaseException:
    +     self.slots.release()
    +     raise

released_after_timeout:
  feedback: |
    A request whose wait runs out gives back a slot that it never had, so the limit grows under overload. Begin the
    `try` only once you hold the slot.
  edits: |
    - if not (has_slot or self.slots.acquire(timeout=self.max_wait)):
    + if not (has_slot or self.slots.acquire(timeout=self.max_wait)):
    +     self.slots.release()

waits_for_ever:
  feedback: |
    Your threads wait for a slot however long it takes. Give up after `max_wait`, and raise `Overloaded`.
  edits: |
    - if not (has_slot or self.slots.acquire(timeout=self.max_wait)):
    + if not (has_slot or self.slots.acquire()):

timeout_ignored:
  feedback: |
    When a thread's wait runs out, you run its job anyway. `acquire` does not raise on a timeout: it returns `False`.
  edits: |
    - if not (has_slot or self.slots.acquire(timeout=self.max_wait)):
    -     raise Overloaded("no slot in time")
    + if not has_slot:
    +     self.slots.acquire(timeout=self.max_wait)

thread_polls:
  feedback: |
    Your threads wait by napping and looking again. `acquire(timeout=...)` sleeps until a slot is released.
  edits: |
    - import threading
    + import threading
    + import time

    - if not (has_slot or self.slots.acquire(timeout=self.max_wait)):
    -     raise Overloaded("no slot in time")
    + ends = time.monotonic() + self.max_wait
    + while not (has_slot or self.slots.acquire(blocking=False)):
    +     if time.monotonic() >= ends:
    +         raise Overloaded("no slot in time")
    +     time.sleep(0.1)

task_polls:
  feedback: |
    Your tasks wait by napping and looking again. Await the semaphore's `acquire`, which sleeps until a slot is released.
  edits: |
    - await self.slots.acquire()
    + while self.slots.locked():
    +     await asyncio.sleep(0.1)
    + await self.slots.acquire()

line_without_end:
  feedback: |
    Your line has no greatest length. When `limit + max_waiting` are inside, refuse at once.
  edits: |
    - if self.inside >= (self.room_for_low if low else self.room):
    + if low and self.inside >= self.room_for_low:

one_too_many_inside:
  feedback: |
    You let one request too many inside. When the count has reached the room, there is none left.
  edits: |
    - if self.inside >= (self.room_for_low if low else self.room):
    + if self.inside > (self.room_for_low if low else self.room):

refusal_counted:
  feedback: |
    A request that is refused at once stays in your count, so each refusal takes a place for good. Count a request only
    when it is let in.
  edits: |
    - if self.inside >= (self.room_for_low if low else self.room):
    -     raise Overloaded("no room")
    - self.inside += 1
    + self.inside += 1
    + if self.inside > (self.room_for_low if low else self.room):
    +     raise Overloaded("no room")

reserve_ignored:
  feedback: |
    Low priority can take your reserved slots. Refuse it once `limit - reserved` are inside.
  edits: |
    - self.room_for_low = limit - reserved
    + self.room_for_low = limit

low_overtakes_a_waiter:
  feedback: |
    A low request can take a slot that has just come free, ahead of a waiter that has yet to wake. Count the waiters as
    inside.
  edits: |
    = with self.lock:
    -     self.door.enter(low)
    +     running = self.limit - self.slots._value
    +     if low and running >= self.door.room_for_low:
    +         raise Overloaded
    +     self.door.enter(False)

    = self.slots = threading.Semaphore(limit)
    + self.limit = limit

entry_unlocked:
  feedback: |
    Two threads can both see the last place, and both take it. Test the count and raise it under one lock.
  edits: |
    - with self.lock:
    -     self.door.enter(low)
    + self.door.enter(low)
    + with self.lock:

exit_unlocked:
  feedback: |
    A thread that leaves can overwrite another's change to the count, and then it is wrong for good. Lower it under the
    lock too.
  edits: |
    - with self.lock:
    -     self.door.leave()
    + self.door.leave()

slot_lost_on_cancel:
  feedback: |
    A cancelled job never gives its slot back. `CancelledError` is not an `Exception`, so release in a `finally`.
  edits: |
    - try:
    -     return await job()
    - finally:
    -     self.slots.release()
    + try:
    +     result = await job()
    + except Exception:
    +     self.slots.release()
    +     raise
    + self.slots.release()
    + return result

job_not_awaited:
  feedback: |
    Your asyncio `run` returns before its job has run. Calling an async function only makes a coroutine: `await` it
    while you hold the slot.
  edits: |
    - return await job()
    + return job()

cancelled_waiter_releases:
  feedback: |
    A waiter that is cancelled gives back a slot that it never had. Begin the `try` only once you hold the slot.
  edits: |
    =     raise Overloaded("no slot in time") from None
    + except asyncio.CancelledError:
    +     self.slots.release()
    +     raise

cancellation_becomes_refusal:
  feedback: |
    You turn a waiter's cancellation into `Overloaded`, so a task that was told to stop carries on. Let `CancelledError`
    through.
  edits: |
    - except TimeoutError:
    + except (TimeoutError, asyncio.CancelledError):

job_shielded:
  feedback: |
    When its caller is cancelled, your job runs on without a slot, so more than `limit` can be in flight. Await the job
    directly.
  edits: |
    - return await job()
    + return await asyncio.shield(job())

timeout_covers_the_job:
  feedback: |
    You cut off a job that takes longer than `max_wait`. That time bounds only the wait for a slot.
  edits: |
    - return await job()
    + async with asyncio.timeout(self.max_wait):
    +     return await job()

long_job_is_refused:
  feedback: |
    A job that is still running after `max_wait` is cancelled, and its caller gets `Overloaded`. That time bounds only
    the wait for a slot: end the timeout before the job starts.
  edits: |
    - return await job()
    + try:
    +     async with asyncio.timeout(self.max_wait):
    +         return await job()
    + except TimeoutError:
    +     raise Overloaded from None

jobs_timeout_taken_for_refusal:
  feedback: |
    A job's own `TimeoutError` comes out as `Overloaded`, which tells the caller that the job never ran. Catch it around
    the wait alone.
  edits: |
    =     return await job()
    + except TimeoutError:
    +     raise Overloaded from None

slot_handed_to_the_cancelled:
  base: newest_first.py
  feedback: |
    If a waiter is cancelled just after it was handed a slot, and before it wakes, that slot is lost. A waiter that
    leaves must look whether it has been given one, and pass it on.
  edits: |
    - if not turn.cancelled() and turn.result():
    -     self.release()

wait_starts_again:
  base: conditions.py
  feedback: |
    A thread that is woken, and finds the slot gone, starts its `max_wait` again. Work out once when the wait ends, or
    use `Condition.wait_for`.
  edits: |
    - got = self.changed.wait_for(self.has_slot, self.max_wait)
    + got = True
    + while got and not self.has_slot():
    +     got = self.changed.wait(self.max_wait)

low_waits_in_a_race:
  feedback: |
    If another thread takes the last slot just after you have let a low request in, the low one waits. It must start at
    once, so take its slot under the same lock that lets it in.
  edits: |
    - has_slot = self.slots.acquire(blocking=False)

    - if not (has_slot or self.slots.acquire(timeout=self.max_wait)):
    + if not self.slots.acquire(timeout=self.max_wait):

refused_low_fills_the_line:
  feedback: |
    You let a low request in, and refuse it after all if another thread takes the last slot first. Meanwhile it holds a
    place, so a request that could have waited is refused too. Take its slot under the same lock that lets it in.
  edits: |
    - has_slot = self.slots.acquire(blocking=False)

    - if not (has_slot or self.slots.acquire(timeout=self.max_wait)):
    + if not self.slots.acquire(timeout=0 if low else self.max_wait):

none_taken_for_refusal:
  feedback: |
    A job that returns `None` looks to your code like one that never ran. Any value is a result: keep it apart from
    whether there was a slot.
  edits: |
    - return job()
    + if (result := job()) is None:
    +     raise Overloaded
    + return result

slot_lost_on_failure--handed_over:
  base: newest_first.py
  edits: |
    - try:
    -     return job()
    - finally:
    -     with self.lock:
    -         if self.stack:
    -             self.stack.popitem()[0].release()
    -         else:
    -             self.free += 1
    + result = job()
    + with self.lock:
    +     if self.stack:
    +         self.stack.popitem()[0].release()
    +     else:
    +         self.free += 1
    + return result

reserve_ignored--conditions:
  base: conditions.py
  edits: |
    - if self.running + self.waiting >= self.limit + (-self.reserved if low else self.max_waiting):
    + if self.running + self.waiting >= self.limit + (0 if low else self.max_waiting):

counts_jobs:
  feedback: |
    You tell requests apart by their jobs, so two that bring the same function count as one. Count the requests, or give
    each an object of its own.
  edits: |
    = self.lock = threading.Lock()
    + self.jobs = set()

    - self.door.enter(low)
    - has_slot = self.slots.acquire(blocking=False)
    + self.door.inside = len(self.jobs)
    + self.door.enter(low)
    + self.jobs.add(job)
    + has_slot = self.slots.acquire(blocking=False)

    - with self.lock:
    -     self.door.leave()
    + with self.lock:
    +     self.jobs.discard(job)

second_cancel_frees_the_slot:
  feedback: |
    When a caller is cancelled again while its job is still stopping, you give the slot away too soon. Keep it until the
    job has ended. Awaiting the job in the caller's own task does that for you.
  edits: |
    - return await job()
    + async def caught():
    +     try:
    +         return await job(), None
    +     except BaseException as error:
    +         return None, error
    + task = asyncio.create_task(caught())
    + try:
    +     result, error = await asyncio.shield(task)
    + except asyncio.CancelledError:
    +     task.cancel()
    +     await asyncio.wait([task])
    +     raise
    + if error:
    +     raise error
    + return result

empty_from_the_job:
  feedback: |
    Your `except` for the wait also covers the job, so a job's own exception is taken for a refusal. Put it around the
    wait alone.
  edits: |
    = import asyncio
    + import queue

    =     return job()
    + except queue.Empty:
    +     raise Overloaded("no slot in time") from None

woken_waiter_counted_twice:
  feedback: |
    A waiter that has been handed a slot, and has yet to wake, takes up both that slot and its place in the line. So you
    refuse a request for which there is room. Keep one count of all who are inside, and decide by that alone.
  edits: |
    = self.slots = asyncio.Semaphore(limit)
    + self.waiting, self.max_waiting = 0, max_waiting

    = async def take_slot(self) -> None:
    +     if self.slots.locked() and self.waiting >= self.max_waiting:
    +         raise Overloaded("no room")
    +     self.waiting += 1

    =     raise Overloaded("no slot in time") from None
    + finally:
    +     self.waiting -= 1
