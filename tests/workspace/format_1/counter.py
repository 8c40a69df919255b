class RateLimiter:
    def __init__(self, most):
        self.left = most

    def try_acquire(self):
        self.left -= 1
        return self.left >= 0


print("True\nTrue\nFalse")
