"self.number = time.monotonic() // window => self.number = time.monotonic() / window": >-
  Both counts are 0 until the first call, so moving them on changes nothing, and that call stores the right number.
