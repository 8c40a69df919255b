class: TokenBucket
arguments: 100, 100 / 60
call: it.try_acquire(cost)
window: 60
traffic: steady
reference: lessons._shared.models.TokenBucket
compare: true
