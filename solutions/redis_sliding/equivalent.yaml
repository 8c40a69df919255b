"return 1 => return 2": Python's `bool` makes True of both.
