class: Gcra
arguments: 100, 100 / 60
call: it.check(cost).allowed
window: 60
traffic: steady
reference: lessons._shared.models.Gcra
