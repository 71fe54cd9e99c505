name: Ten pumps
about: Each runs for some hours and rests for some, on two timers. Nothing else moves.
cycle: 100ms
macros:
  PUMP:
    inputs: {duty: TIME, rest: TIME}
    blocks:
      on: {type: DELAY, INIT: FALSE, IN: rested.Q OR (on AND NOT worked.Q)}
      worked: {type: TON, IN: on, PT: duty}
      rested: {type: TON, IN: NOT on, PT: rest}
      starts: {type: CTU, CU: on}
    outputs:
      running: on
      count: starts.CV
blocks:
  p0: {type: PUMP, duty: T#2h0m, rest: T#3h}
  p1: {type: PUMP, duty: T#3h7m, rest: T#4h}
  p2: {type: PUMP, duty: T#4h14m, rest: T#5h}
  p3: {type: PUMP, duty: T#2h21m, rest: T#6h}
  p4: {type: PUMP, duty: T#3h28m, rest: T#3h}
  p5: {type: PUMP, duty: T#4h35m, rest: T#4h}
  p6: {type: PUMP, duty: T#2h42m, rest: T#5h}
  p7: {type: PUMP, duty: T#3h49m, rest: T#6h}
  p8: {type: PUMP, duty: T#4h56m, rest: T#3h}
  p9: {type: PUMP, duty: T#2h3m, rest: T#4h}
outputs:
  running: TO_INT(p0.running) + TO_INT(p1.running) + TO_INT(p2.running) + TO_INT(p3.running) + TO_INT(p4.running) + TO_INT(p5.running) + TO_INT(p6.running) + TO_INT(p7.running) + TO_INT(p8.running) + TO_INT(p9.running)
  starts: p0.count + p1.count + p2.count + p3.count + p4.count + p5.count + p6.count + p7.count + p8.count + p9.count
