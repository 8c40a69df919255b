class: LeakyBucket
arguments: 100, 100 / 60
call: it.reserve()
window: 60
traffic: boundary
reference: lessons._shared.models.LeakyBucket
compare: true
