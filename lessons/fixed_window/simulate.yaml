class: FixedWindowLimiter
arguments: 100, 60
call: it.try_acquire(user)
window: 60
traffic: boundary
reference: lessons._shared.models.FixedWindow
compare: true
