"return None => dropped": A function that reaches its end returns None anyway.
