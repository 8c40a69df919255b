class: RateLimiter
arguments: 100
call: it.try_acquire()
window: 60
traffic: steady
reference: lessons._shared.models.Quota
