anything_is_enough:
  feedback: |
    Your bucket passes a request whenever it is not empty, even if it holds only a sliver of the cost. Compare the count
    with the cost, not with 0.
  edits: |
    - if self.tokens < cost:
    + if self.tokens <= 0:

caps_after_paying:
  feedback: |
    Your bucket behaves like one that lets a request pay out of the overflow, and applies the capacity only afterwards.
    Cap the count before you compare it with the cost.
  edits: |
    - self.tokens = min(self.capacity, self.tokens + earned)
    + tokens = self.tokens + earned
    + self.tokens = min(self.capacity, tokens)
    = self.last_refill = now
    - if self.tokens < cost:
    + if tokens < cost:
    =     return False
    - self.tokens -= cost
    + self.tokens = min(self.capacity, tokens - cost)

cost_cut_to_capacity:
  feedback: |
    A full bucket of yours passes a request that costs more than the capacity. Such a request can never be paid for, so
    deny it.
  edits: |
    = self.last_refill = now
    + cost = min(cost, self.capacity)

cost_ignored:
  feedback: |
    Your bucket treats every request as if it cost 1. Use the cost both when you compare and when you subtract.
  edits: |
    - if self.tokens < cost:
    + if self.tokens < 1:
    =     return False
    - self.tokens -= cost
    + self.tokens -= 1

cost_not_checked:
  feedback: |
    Your bucket takes the whole cost but checks for only one token, so a costly request passes and leaves a debt.
    Compare the count with the cost.
  edits: |
    - if self.tokens < cost:
    + if self.tokens < 1:

cost_not_taken:
  feedback: |
    Your bucket checks for the whole cost but then takes only one token. Subtract the cost.
  edits: |
    - self.tokens -= cost
    + self.tokens -= 1

credits_time_spent_full:
  feedback: |
    Your bucket behaves like one whose timestamp stands still while it is full, so that idle time is paid out after the
    next request. Move the timestamp even when there is no room for more tokens.
  edits: |
    - earned = (now - self.last_refill) * self.refill_rate
    - self.tokens = min(self.capacity, self.tokens + earned)
    - self.last_refill = now
    + if self.tokens < self.capacity:
    +     earned = (now - self.last_refill) * self.refill_rate
    +     self.tokens = min(self.capacity, self.tokens + earned)
    +     self.last_refill = now

denial_credits_twice:
  feedback: |
    Your bucket behaves like one that keeps the refill on a denial but leaves its timestamp behind, so the same seconds
    are credited again. Store the count and its time together.
  edits: |
    - self.last_refill = now

    = self.tokens -= cost
    + self.last_refill = now

denial_empties_bucket:
  feedback: |
    A denied request empties your bucket, so a cheaper or later one finds nothing. When the tokens do not cover the
    cost, leave them all there.
  edits: |
    = if self.tokens < cost:
    +     self.tokens = 0

denial_loses_refill:
  feedback: |
    Your bucket behaves like one that moves its timestamp on a denial but throws away the tokens earned up to then.
    Store the count and its time together, or store neither.
  edits: |
    - self.tokens = min(self.capacity, self.tokens + earned)
    + tokens = min(self.capacity, self.tokens + earned)
    = self.last_refill = now
    - if self.tokens < cost:
    + if tokens < cost:
    =     return False
    - self.tokens -= cost
    + self.tokens = tokens - cost

denial_returns_none:
  feedback: |
    A denied request gets `None` from your bucket, which is what a function gives when it ends without a value. Return
    `False`.
  edits: |
    - if self.tokens < cost:
    -     return False
    - self.tokens -= cost
    - return True
    + if self.tokens >= cost:
    +     self.tokens -= cost
    +     return True

denial_runs_up_debt:
  feedback: |
    Your bucket charges for requests that it denies, so a client that keeps asking sinks into debt. Subtract the cost
    only when the request passes.
  edits: |
    - if self.tokens < cost:
    -     return False
    = self.tokens -= cost
    - return True
    + return self.tokens >= 0

divides_by_zero_rate:
  feedback: |
    Your bucket divides by zero when the rate is 0, which is a valid rate: the tokens just never come back. Multiply the
    elapsed time by the rate, or treat 0 separately.
  edits: |
    - earned = (now - self.last_refill) * self.refill_rate
    + earned = (now - self.last_refill) / (1 / self.refill_rate)

drops_fractions:
  feedback: |
    Your bucket behaves like one that rounds the refill down whenever a request passes, so 1.5 tokens become 1 and the
    half is lost. Keep the count as a float, and do not round it.
  base: mistakes/denial_loses_refill.py
  edits: |
    - earned = (now - self.last_refill) * self.refill_rate
    + earned = int((now - self.last_refill) * self.refill_rate)
    = tokens = min(self.capacity, self.tokens + earned)
    - self.last_refill = now

    = self.tokens = tokens - cost
    + self.last_refill = now

drops_fractions_on_refill:
  feedback: |
    Your bucket behaves like one that waits until a whole token is due, then adds only whole tokens and restarts its
    clock. The part of a token left over is lost. Add the fractions too.
  edits: |
    - earned = (now - self.last_refill) * self.refill_rate
    - self.tokens = min(self.capacity, self.tokens + earned)
    - self.last_refill = now
    + earned = int((now - self.last_refill) * self.refill_rate)
    + if earned > 0:
    +     self.tokens = min(self.capacity, self.tokens + earned)
    +     self.last_refill = now

exact_cost_denied:
  feedback: |
    Your bucket denies a request when it holds exactly the cost, so the last token can never be spent. Having exactly
    enough is enough: check the edge of your comparison.
  edits: |
    - if self.tokens < cost:
    + if self.tokens <= cost:

fraction_is_enough:
  feedback: |
    Your bucket lets part of a token stand in for a whole one, so half a token pays for a request. Pass a request only
    when the unrounded count is at least the cost.
  edits: |
    - if self.tokens < cost:
    + if self.tokens <= cost - 1:

never_refills:
  feedback: |
    Tokens never come back to your bucket. On each call, read the clock and add the seconds since the last refill times
    the rate, before you move the timestamp.
  edits: |
    = now = time.monotonic()
    + self.last_refill = now

    = self.tokens = min(self.capacity, self.tokens + earned)
    - self.last_refill = now

no_cap:
  feedback: |
    Your bucket never overflows: the longer it is idle, the bigger the burst that it allows. After each refill, cut the
    count down to the capacity.
  edits: |
    - self.tokens = min(self.capacity, self.tokens + earned)
    + self.tokens += earned

keeps_the_overflow:
  feedback: |
    No one call can take more than the capacity, but after a pause many calls can. Your bucket behaves like one that
    hides its overflow and keeps it. Tokens that do not fit are lost: store the count after you have capped it.
  edits: |
    - self.tokens = min(self.capacity, self.tokens + earned)
    + self.tokens += earned

    - if self.tokens < cost:
    + if min(self.capacity, self.tokens) < cost:

prints_the_answer:
  feedback: |
    Your `try_acquire` gives `None` whether the request passes or not. Printing an answer does not hand it to the
    caller: `return` True or False.
  edits: |
    -     return False
    - self.tokens -= cost
    - return True
    +     print(False)
    + else:
    +     self.tokens -= cost
    +     print(True)

rate_as_interval:
  feedback: |
    Your bucket treats `refill_rate` as the seconds for each token. It is tokens a second, so multiply the elapsed time
    by it.
  edits: |
    - earned = (now - self.last_refill) * self.refill_rate
    + earned = (now - self.last_refill) / self.refill_rate

refills_on_ticks:
  feedback: |
    Your bucket behaves like one that adds whole tokens on a fixed beat, even while it is full. So a token can come back
    too soon after it is spent. Refill continuously, and let fractions overflow too.
  edits: |
    - earned = (now - self.last_refill) * self.refill_rate
    + earned = int((now - self.last_refill) * self.refill_rate)
    = self.tokens = min(self.capacity, self.tokens + earned)
    - self.last_refill = now
    + if earned:
    +     self.last_refill += earned / self.refill_rate

rounds_the_rate:
  feedback: |
    Your bucket behaves like one that rounds its rate to a whole number, so 0.25 a second becomes nothing and 1.67
    becomes 2. Use the rate as it is given.
  edits: |
    - self.refill_rate = refill_rate
    + self.refill_rate = round(refill_rate)

starts_empty:
  feedback: |
    Your bucket starts empty, so a new client must wait for its first token. Start it with `capacity` tokens.
  edits: |
    - self.tokens: float = capacity
    + self.tokens: float = 0

starves_pollers:
  feedback: |
    Your bucket behaves like one that rounds the refill down on every call. A client that calls often earns 0 each time,
    and starves. Keep the fractions of a token.
  edits: |
    - earned = (now - self.last_refill) * self.refill_rate
    + earned = int((now - self.last_refill) * self.refill_rate)

timestamp_never_moves:
  feedback: |
    Your bucket behaves like one that credits all the time since it was made, again on every call. When you add a
    refill, move the timestamp up to now.
  edits: |
    - self.last_refill = now

two_clocks:
  feedback: |
    Your bucket behaves like one that starts on one clock and goes on with another, so its first refill is hugely
    negative. Read `time.monotonic()` everywhere.
  edits: |
    - self.last_refill = time.monotonic()
    + self.last_refill = time.time()

whole_seconds:
  feedback: |
    Your bucket behaves like one that reads the clock in whole seconds, so tokens arrive in lumps. Keep the fraction of
    a second.
  edits: |
    - self.last_refill = time.monotonic()
    + self.last_refill = int(time.monotonic())

    - now = time.monotonic()
    + now = int(time.monotonic())

long_pause_cut_short:
  feedback: |
    After a very long pause, your bucket has too few tokens. A large, slow bucket may take years to fill, so put the cap
    on the tokens and never on the time.
  edits: |
    - earned = (now - self.last_refill) * self.refill_rate
    + earned = min(now - self.last_refill, 2e8) * self.refill_rate

relative_tolerance:
  feedback: |
    Your allowance for rounding grows with the cost. For a huge request it is worth a whole token, so a bucket that is
    one short still says yes. Compare the tokens with the cost directly.
  edits: |
    - if self.tokens < cost:
    + if cost > self.capacity or self.tokens < cost * (1 - 1e-12):
