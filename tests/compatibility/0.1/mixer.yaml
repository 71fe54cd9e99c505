format: 1
name: Mixer
cycle: 100ms
enums:
  Phase: [idle, filling, mixing]
params:
  tanks: 2
  rates: [0.5, 1.25]
macros:
  DOSER:
    inputs: {open: BOOL, rate: REAL}
    blocks:
      total: {type: DELAY, INIT: REAL#0, IN: total + rate, EN: open}
    outputs:
      dosed: total
inputs:
  start: {type: BOOL, pulse: true}
  mix_time: {type: TIME, init: T#300ms, retain: true}
  trim: {type: REAL, grid: tanks}
blocks:
  phase:
    type: DELAY
    retain: true
    IN: >
      IF phase = Phase#idle AND start THEN Phase#filling
      ELSIF filled.Q THEN Phase#mixing
      ELSIF mixed.Q THEN Phase#idle
      ELSE phase
  filled: {type: TON, IN: phase = Phase#filling, PT: T#200ms, retain: true}
  mixed: {type: TON, IN: phase = Phase#mixing, PT: mix_time, retain: true}
  doser: {type: DOSER, grid: tanks, open: phase = Phase#filling, rate: "rates[index] + trim[index]", retain: true}
  batches: {type: CTU_DINT, CU: mixed.Q, retain: true}
  echo: {type: DELAY, grid: [2, 2], SCANS: 3, IN: batches.CV + index, retain: true}
  sample: {type: RANDOM, N: 1000, retain: true}
  shown: {type: MOVE, IN: batches.CV, EN: start, retain: true}
outputs:
  phase: phase
  dosed: doser.dosed
  made: batches.CV
  mixing_for: mixed.ET
  echo: echo
  drawn: sample.OUT
  shown: shown
always:
  nothing is undone: ALL(doser.dosed >= 0.0)
tests:
  one batch:
    steps:
      - set: {start: true}
      - wait: {until: batches.CV = 1, within: 2s}
      - expect: phase = Phase#mixing
    snapshot: true
