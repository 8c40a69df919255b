class: SlidingWindowLog
arguments: 100, 60
call: it.try_acquire()
window: 60
traffic: random
reference: lessons._shared.models.SlidingLog
compare: true
