"self.calls = 0 => self.calls = 1": It still sweeps once in every 1,000 calls.
"self.calls += 1 => self.calls -= 1": Counting down meets a multiple of 1,000 just as often.
"self.calls += 1 => self.calls += 2": It sweeps every 500 calls, and sooner is fine.
"self.calls += 1 => dropped": It sweeps on every call, and sooner is fine.
"if self.calls % CALLS_PER_SWEEP == 0 => if self.calls % CALLS_PER_SWEEP != 0": It sweeps on nearly every call, and sooner is fine.
"if self.calls % CALLS_PER_SWEEP == 0 => if self.calls % CALLS_PER_SWEEP == 1": It still sweeps once in every 1,000 calls.
