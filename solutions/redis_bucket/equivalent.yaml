"local now = tonumber(clock[1]) + tonumber(clock[2]) / 1000000 => local now = tonumber(clock[1]) + tonumber(clock[2]) / 1000001": >-
  The time is out by less than a microsecond, which is finer than TIME can tell, and the error never adds up.
"return 1 => return 2": Python's `bool` makes True of both.
